package org.hawser.internal.wire;

import java.util.List;
import org.hawser.internal.inspect.CallExcerpt;
import org.hawser.internal.inspect.DivergenceNotice;
import org.hawser.internal.inspect.Snapshot;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.SpawnedProgram;
import org.jspecify.annotations.Nullable;

/**
 * A message between a process and its launcher. An orderly life is:
 *
 * <pre>
 * process   Hello           Finished           Quiet           Report
 * launcher         Welcome            Quiesce         Release
 * </pre>
 *
 * One that leaves while its twins go on says {@link Retire} in place of {@link Finished} and is
 * released once the others have applied its verdict. The largest message is a {@link Report} on a
 * job of the largest size.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared or hashed.
@GenerateCodec(name = "a control message", maxBodyBytes = 2 << 20, maxTextChars = 64 << 10)
public sealed interface ControlMessage {
  /** The variable that gives a process the path of its launcher's Unix-domain socket. */
  String SOCKET_VARIABLE = "HAWSER_CONTROL";

  /** The variable that gives a process its rank. */
  String RANK_VARIABLE = "HAWSER_RANK";

  /** The variable that gives a process its replica number. */
  String REPLICA_VARIABLE = "HAWSER_REPLICA";

  /** The variable that gives a process its job's secret, in hexadecimal, if the job uses TCP. */
  String SECRET_VARIABLE = "HAWSER_SECRET";

  /**
   * The files of libfabric's shm provider are named by the folder of the job's control socket,
   * this, and more. The launcher removes those that are left.
   */
  String FABRIC_FILE_INFIX = ".ofi.";

  /** The variable that gives a process the user's key, where it cannot read the launcher's file. */
  String USER_KEY_VARIABLE = "HAWSER_USER_KEY";

  /**
   * The variable that gives a process its {@code --repr}. It is empty where only others have one.
   */
  String REPRESENTATION_VARIABLE = "HAWSER_REPR";

  /** The first message of a process, sent from {@code MPI.Init}. */
  record Hello(int rank, int replica) implements ControlMessage {}

  /**
   * The answer to {@link Hello}.
   *
   * @param program which of the job's programs the process runs, from 0
   * @param sharedMemory a path that opens the job's shared memory, on each line
   * @param seed the job's random seed
   * @param heartbeatMillis how often to send a {@link Heartbeat}; 0 for never
   * @param redundant whether {@code Pcontrol} kills
   * @param checkTwins whether twins also compare payloads
   * @param maxEvents how many events to record; 0 to count only, and negative to do neither
   */
  record Welcome(
      JobShape shape,
      Wiring wiring,
      int program,
      String sharedMemory,
      long seed,
      int heartbeatMillis,
      boolean redundant,
      boolean checkTwins,
      int maxEvents)
      implements ControlMessage {}

  /** The process is not stopped. */
  record Heartbeat() implements ControlMessage {}

  /**
   * The heartbeat of a process with twins.
   *
   * @param place twice the count of its program's calls, less one while it is in the last
   * @param isWaitingForTwin whether it waits outside MPI for a twin to get as far
   */
  record Position(long place, boolean isWaitingForTwin) implements ControlMessage {}

  /** A twin has exited at {@code place}: send a {@link Position} at once on getting beyond it. */
  record Outlive(long place) implements ControlMessage {}

  /**
   * The sender, which has twins, exits without {@code Finalize}.
   *
   * @param digest as in {@link Finished}, with the count of calls in its high half
   * @param isOutrun whether a twin has sent messages that it never did
   */
  record Exiting(long place, long digest, boolean isOutrun, CallExcerpt lastCalls)
      implements ControlMessage {}

  /**
   * The sender, which has twins, has held back the program's handler for that many such signals.
   */
  record Caught(int signal, int count) implements ControlMessage {}

  /** Answer with {@link Holding}, and get no further than that until {@link Deliver}. */
  record Hold() implements ControlMessage {}

  /** The sender is in its call of that number, or makes it next. */
  record Holding(long call) implements ControlMessage {}

  /** Run the handler within that call, for the first {@code count} such signals. */
  record Deliver(int signal, int count, long call) implements ControlMessage {}

  /** Twins have diverged. The sender waits to be killed. */
  record Diverged(DivergenceNotice complaint) implements ControlMessage {}

  /** Stop the program, and recall its calls {@code first}, {@code first + step} and so on. */
  record Recall(long first, int step) implements ControlMessage {}

  record Recalled(CallExcerpt calls) implements ControlMessage {}

  /**
   * {@code process} has left the job. Verdicts are numbered from 1 and applied in order.
   *
   * @param isRetiring whether it still takes the frames that are on their way to it. Another
   *     verdict follows when it no longer does
   */
  record Verdict(int number, int process, boolean isRetiring) implements ControlMessage {}

  /** The sender has applied the verdicts up to {@code number}, and sends their victims nothing. */
  record Applied(int number) implements ControlMessage {}

  /** The program has called {@code Finalize}. Twins that agree have the same {@code digest}. */
  record Finished(long digest) implements ControlMessage {}

  /**
   * The sender exits with buffered sends under way. Passed on to all: take frames outside MPI too.
   */
  record Serve() implements ControlMessage {}

  /** Every live process has finished: send no more frames. */
  record Quiesce() implements ControlMessage {}

  /** The sender sends no more frames, and those that it sent wait at their receivers. */
  record Quiet() implements ControlMessage {}

  /**
   * The sender leaves the job in good order while its twins go on: it is quiet and asks for its own
   * verdict.
   */
  record Retire() implements ControlMessage {}

  /** No frame will be sent to the receiver any more: it may drain its links and leave. */
  record Release() implements ControlMessage {}

  /** The last message of a process: its frames by the process number of the other end. */
  record Report(long[] framesSent, long[] framesReceived) implements ControlMessage {}

  /** To a leader that is to be copied: stop the program's use of MPI, files and clocks. */
  record Halt(int cut) implements ControlMessage {}

  record Halted(int cut) implements ControlMessage {}

  /** To all: keep the program out of MPI, and let the links fall quiet. */
  record Drain(int cut) implements ControlMessage {}

  /** Once the latest balances of all add up to 0, no frame is on its way, and none will be. */
  record Drained(int cut, long frameBalance) implements ControlMessage {}

  /** The sender is on its way out, or is {@link Connecting}, so the cut cannot be made. */
  record Leaving(int cut) implements ControlMessage {}

  /** The cut is called off. */
  record GoOn() implements ControlMessage {}

  /** To all: close the links, and take an image if there is an order for one. */
  record Unplug(@Nullable ImageOrder order) implements ControlMessage {}

  /** {@code image} is null if none was ordered. */
  record Unplugged(@Nullable ImageReport image) implements ControlMessage {}

  /**
   * Go on in the next view. A copy gets this after its {@link Welcome}.
   *
   * @param sharedMemory as in {@link Welcome}; each host fills in its own
   * @param undoEpoch under which the program's changes to files are kept from now on
   */
  record Rejoin(JobView view, Wiring wiring, String sharedMemory, int undoEpoch)
      implements ControlMessage {}

  record Rejoined() implements ControlMessage {}

  /** A checkpoint's image is on disk, unless there is a {@code failure}. */
  record Written(String name, String failure) implements ControlMessage {}

  /** The sender takes TCP connections at this encoded endpoint. */
  record Listening(byte[] endpoint) implements ControlMessage {}

  /** Asks where {@code process} listens. The answer comes once that is known. */
  record Locate(int process) implements ControlMessage {}

  record Located(int process, byte[] endpoint) implements ControlMessage {}

  /**
   * Asks a private process to call a public one, which cannot call it. {@code process} is the other
   * end: on the way to the launcher the private one, and from there the one that asks.
   */
  record CallMe(int process, long purpose) implements ControlMessage {}

  /** The sender, in a job with replicas, is about to deal with other jobs. It listens already. */
  record Connecting() implements ControlMessage {}

  /** The answer, once every live replica of the rank has said so: where each of them listens. */
  record Twins(List<byte[]> endpoints) implements ControlMessage {}

  /**
   * Asks for a job that is to connect to {@code port}. Each twin asks, and the first one counts.
   *
   * @param directory the sender's working directory
   */
  record Spawn(String port, List<SpawnedProgram> programs, String directory)
      implements ControlMessage {}

  /** To every twin. */
  record SpawnEnded(String port, int exitCode) implements ControlMessage {}

  /**
   * The sender enters or leaves a pool of ranks, in which the job goes on without a worker.
   *
   * @param isWholeProgram whether it uses MPI for nothing else
   */
  record Pooled(boolean isInside, boolean isWholeProgram) implements ControlMessage {}

  /** From rank 0 of a pool: start that lost worker again. It comes back if that is refused. */
  record Restart(int process) implements ControlMessage {}

  /** What the sender has sent over TCP. It follows its {@link Report}. */
  record Traffic(List<LinkCounts> links) implements ControlMessage {}

  /** A line for the user, which is shown once however many processes send it. */
  record Warning(String text) implements ControlMessage {}

  /** The sender's machine word. It has opened the shared memory by then. */
  record Machine(int word) implements ControlMessage {}

  /** Asks for a rank's machine word. The answer comes once all ranks have given theirs. */
  record WhichMachine(int rank) implements ControlMessage {}

  /** The ranks from {@code first} up to {@code end} have this word; 0 if they left without one. */
  record Machines(int first, int end, int word) implements ControlMessage {}

  /** The sender could not connect to {@code process} within its patience, and goes on trying. */
  record Unreachable(int process, String cause) implements ControlMessage {}

  /** The sender has waited for a second or more, with no frame moving. */
  record LongWait() implements ControlMessage {}

  /** Asks for a snapshot. */
  record Inspect(int round) implements ControlMessage {}

  record Inspected(int round, Snapshot snapshot) implements ControlMessage {}

  /** What the sender has recorded since its last, and its totals unless more follows at once. */
  record Recorded(byte[] events, byte[] totals) implements ControlMessage {}

  /** Asks for a {@link Recorded} now. */
  record Flush() implements ControlMessage {}

  /** Asks for the time, and is the answer too. */
  record Clock(long launcherNanos, long processNanos) implements ControlMessage {}

  /** End the whole job with {@code exitCode}. The sender waits to be killed. */
  record Abort(int exitCode, String reason) implements ControlMessage {}

  /** An exception ended the program's main thread. The sender exits with 1. */
  record Crash(String stackTrace) implements ControlMessage {}

  /** Like {@link Abort} for some ranks of a job that survives that. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  record AbortRanks(int[] ranks, int exitCode, String reason) implements ControlMessage {}

  /** The sender cannot follow its leader any further, and waits to be killed. */
  record Withdrawal(String reason) implements ControlMessage {}
}
