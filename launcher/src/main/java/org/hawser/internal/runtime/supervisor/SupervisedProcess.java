package org.hawser.internal.runtime.supervisor;

import java.util.List;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.wire.ControlMessage.Exiting;
import org.jspecify.annotations.Nullable;

/** What the supervisor knows of one process. */
final class SupervisedProcess {
  enum State {
    UNSTARTED,
    RUNNING,
    /** It has exited with 0, and so its rank has finished, unless it is on probation. */
    FINISHED,
    /** It has ended in any other way. */
    GONE
  }

  final int process;

  /** The replicas of its rank in the order in which they lead, itself included. */
  final List<SupervisedProcess> twins;

  State state = State.UNSTARTED;

  /** It has called {@code MPI.Init}. */
  boolean joined;

  /** It has joined, and its control socket is still open. */
  boolean connected;

  /** It has been through {@code Finalize}. */
  boolean reported;

  /** {@code Pcontrol} has taken it out of the job, though it may still run. */
  boolean retired;

  /** It starts from an image, and has yet to take its place in the view. */
  boolean isRestoring;

  /** That image is of a twin, and not a checkpoint's. */
  boolean isReplacement;

  boolean isInPool;

  /** It takes the place of a pool's worker, and has yet to reach the pool. */
  boolean isRestarting;

  /** Why it is {@link State#GONE}. */
  @Nullable Loss loss;

  /** When it told of a SIGTERM that a job with checkpoints holds back; -1 if it has not. */
  long terminatedMillis = -1;

  long pid;

  /** The cause of an end that is on its way. */
  @Nullable Loss pendingLoss;

  /** Known once it has ended, even after its job has. */
  int exitCode = Outcome.NO_CODE;

  long lastHeardMillis;

  /** For how long it has been silent while a twin was not. */
  long suspectMillis;

  final ReplicaPositions positions = new ReplicaPositions();

  /** What it said on its way out without {@code Finalize}. */
  @Nullable Exiting exiting;

  /** It has exited with 0 without {@code Finalize}, and a twin may yet get further. */
  boolean isOnProbation;

  long endMillis;

  /** Its program waits, outside MPI, for a twin. */
  boolean isWaitingForTwin;

  long waitingSinceMillis;

  SupervisedProcess(int process, List<SupervisedProcess> twins) {
    this.process = process;
    this.twins = twins;
  }

  long place() {
    return positions.place();
  }

  /** Whether it was started, and has not been seen to end. */
  boolean isRunning() {
    return state == State.RUNNING && exitCode == Outcome.NO_CODE;
  }

  boolean hasEnded() {
    return state == State.FINISHED || state == State.GONE;
  }

  /** Whether all that is left for it to do is to exit. */
  boolean isExiting() {
    return joined && !connected;
  }

  /** Whether its rank has finished or still may, thanks to this replica. */
  boolean runsRank() {
    return state != State.GONE && !retired;
  }

  boolean isRankRunning() {
    return twins.stream().anyMatch(SupervisedProcess::runsRank);
  }

  /** The others that carry its rank, and whose end is not on its way. */
  List<SupervisedProcess> healthyTwins() {
    return twins.stream()
        .filter(twin -> twin.process != process && twin.runsRank() && twin.pendingLoss == null)
        .toList();
  }

  /** The replicas of its rank that have not ended, their leader first. */
  List<SupervisedProcess> liveTwins() {
    return twins.stream().filter(twin -> !twin.hasEnded()).toList();
  }

  void forgetWhereNoTwinIs() {
    long hindmost = place();
    for (SupervisedProcess twin : twins) {
      hindmost = twin.hasEnded() ? hindmost : Math.min(hindmost, twin.place());
    }
    positions.forgetBefore(hindmost);
  }

  /** Kills it. Of several causes, the first is the one that the user is told. */
  void giveUp(Loss cause, JobHost host) {
    assert cause.process() == process;
    pendingLoss = pendingLoss == null ? cause : pendingLoss;
    host.kill(process);
  }
}
