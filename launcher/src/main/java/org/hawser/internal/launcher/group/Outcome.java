package org.hawser.internal.launcher.group;

import java.time.Duration;
import org.hawser.internal.launcher.program.Seconds;

/**
 * How a job ended.
 *
 * @param report what to tell the user; empty when there is nothing to say
 */
public record Outcome(Kind kind, int exitCode, String report) {
  /** Who ended the job. */
  public enum Kind {
    FINISHED,
    FAILED,
    /** The user or the clock did, while nothing was wrong with the processes. */
    CANCELLED
  }

  static final Outcome SUCCESS = new Outcome(Kind.FINISHED, 0, "");
  static final Outcome INTERRUPTED = new Outcome(Kind.CANCELLED, 130, "");

  /** The code of a program that SIGPIPE has ended, which shells pass over in silence. */
  static final Outcome READER_GONE = new Outcome(Kind.FAILED, 141, "");

  static Outcome failure(String report) {
    return new Outcome(Kind.FAILED, 1, report);
  }

  /** A code whose low byte is 0, such as 256, must not read as success. */
  static Outcome aborted(int code, String report) {
    return new Outcome(Kind.FAILED, code != 0 && (code & 0xFF) == 0 ? 1 : code & 0xFF, report);
  }

  static Outcome timedOut(Duration timeout) {
    return new Outcome(Kind.CANCELLED, 124, "the job ran out of time after " + Seconds.of(timeout));
  }
}
