package org.hawser.internal.launcher.group;

import org.jspecify.annotations.Nullable;

/** What the supervisor knows of one process. */
final class Member {
  enum State {
    UNSTARTED,
    RUNNING,
    /** It has exited with 0, and so its rank has finished. */
    FINISHED,
    /** It has ended in any other way. */
    GONE
  }

  final int process;
  State state = State.UNSTARTED;

  /** It has called {@code MPI.Init}. */
  boolean joined;

  /** It has joined, and its control socket is still open. */
  boolean connected;

  /** It has been through {@code Finalize}. */
  boolean reported;

  /** {@code Pcontrol} has taken it out of the job, though it may still run. */
  boolean retired;

  /** The cause of an end that is on its way. */
  @Nullable Loss doom;

  /** Known once it has ended, even after its job has. */
  int exitCode = Outcome.NO_CODE;

  long lastHeardMillis;

  /** For how long it has been silent while a twin was not. */
  long suspectMillis;

  Member(int process) {
    this.process = process;
  }

  boolean hasEnded() {
    return state == State.FINISHED || state == State.GONE;
  }

  /** Whether its rank has finished or still may, thanks to this replica. */
  boolean carriesRank() {
    return state != State.GONE && !retired;
  }
}
