package org.hawser.internal.runtime.supervisor;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.List;
import org.hawser.internal.job.ProcessLimits;
import org.hawser.internal.job.Signal;
import org.hawser.internal.runtime.Seconds;
import org.hawser.internal.runtime.UsageException;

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

  /** In place of the exit code of a process that has none. */
  public static final int NO_CODE = -1;

  /** Starts the notice of a loss that the job survives. */
  public static final String LOST_REPLICA = "lost a replica: ";

  private static final int REFUSED = 2;

  /** The code that {@code sysexits.h} has for a failure that invites another try. */
  private static final int STOPPED = 75;

  private static final int TIMED_OUT = 124;
  private static final int TERMINATED = Signal.TERM.exitCode();

  public static final Outcome SUCCESS = new Outcome(Kind.FINISHED, 0, "");
  public static final Outcome INTERRUPTED = new Outcome(Kind.CANCELLED, 130, "");

  /** The code of a program that SIGPIPE has ended, which shells pass over in silence. */
  public static final Outcome READER_GONE = new Outcome(Kind.FAILED, 141, "");

  boolean isInterruption() {
    return kind == Kind.CANCELLED && !isTimeOut();
  }

  public static Outcome terminated(String host) {
    return new Outcome(Kind.CANCELLED, TERMINATED, "the job was sent SIGTERM on host " + host);
  }

  /** It has ended with a checkpoint, at a SIGTERM or else on request. */
  public static Outcome stopped(boolean isTerminated, String report) {
    return new Outcome(Kind.CANCELLED, isTerminated ? TERMINATED : STOPPED, report);
  }

  public static Outcome failure(String report) {
    return new Outcome(Kind.FAILED, 1, ProcessLimits.explain(report));
  }

  public static Outcome of(Throwable cause) {
    if (cause instanceof UsageException || cause instanceof InvalidPathException) {
      return new Outcome(Kind.FAILED, REFUSED, "" + cause.getMessage());
    }
    // The message of a subclass of IOException is often no more than a file's name.
    return failure(cause.getClass() == IOException.class ? "" + cause.getMessage() : "" + cause);
  }

  /** A code whose low byte is 0, such as 256, must not read as success. */
  static Outcome aborted(int code, String report) {
    return new Outcome(Kind.FAILED, code != 0 && (code & 0xFF) == 0 ? 1 : code & 0xFF, report);
  }

  public static Outcome timedOut(Duration timeout) {
    return new Outcome(
        Kind.CANCELLED, TIMED_OUT, "the job ran out of time after " + Seconds.of(timeout));
  }

  Outcome withDetails(List<String> lines) {
    return new Outcome(kind, exitCode, report + "\n  " + String.join("\n  ", lines));
  }

  /** Whether a process died of a signal that the launcher may be about to get as well. */
  public boolean mayBeInterruption() {
    return Loss.isInterrupt(exitCode);
  }

  public boolean isTimeOut() {
    return kind == Kind.CANCELLED && exitCode == TIMED_OUT;
  }

  /** The report of a loss after which the job does {@code otherwise} than end. */
  public String reportWith(String otherwise) {
    return report.replace(Losses.ENDING, "; the job " + otherwise);
  }

  /** The report of a job of one process, for the plain group in which that is {@code rank}. */
  public String reportOf(int rank) {
    return report.replaceFirst("rank 0", "rank " + rank).replace(Losses.ENDING, "");
  }
}
