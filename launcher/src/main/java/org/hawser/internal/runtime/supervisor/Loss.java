package org.hawser.internal.runtime.supervisor;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.hawser.internal.job.Signal;
import org.hawser.internal.runtime.Seconds;

/**
 * Why a process did not finish.
 *
 * @param cause continues a sentence that starts with the process's name
 * @param stackTrace empty unless an exception was the cause
 */
record Loss(int process, Kind kind, Blame blame, int exitCode, String cause, String stackTrace) {
  enum Kind {
    /** By the program's own doing, so its twins are likely to follow. */
    FAULT,
    /** By a signal that a terminal or a scheduler sends to the launcher as well. */
    INTERRUPT,
    KILL
  }

  /** Whether another try could end otherwise. */
  enum Blame {
    PROGRAM,
    CHANCE,
    /** On another host it could. */
    HOST
  }

  static final int KILLED = Signal.KILL.exitCode();
  private static final int LAST_SIGNAL = 31;

  /** Those of faults, of abort, of a broken pipe and of the program's limits. */
  private static final Set<Signal> OWN_SIGNALS =
      EnumSet.of(
          Signal.ILL,
          Signal.TRAP,
          Signal.ABRT,
          Signal.BUS,
          Signal.FPE,
          Signal.SEGV,
          Signal.PIPE,
          Signal.XCPU,
          Signal.XFSZ,
          Signal.SYS);

  private static final int MAX_HEADLINE_CHARS = 200;

  static Loss exit(int process, int exitCode) {
    int number = exitCode - Signal.SIGNALLED;
    if (number < 1 || number > LAST_SIGNAL) {
      return new Loss(
          process, Kind.FAULT, Blame.PROGRAM, exitCode, "exited with code " + exitCode, "");
    }
    Kind kind = isInterrupt(exitCode) ? Kind.INTERRUPT : Kind.KILL;
    Signal signal = Signal.numbered(number);
    return new Loss(
        process,
        kind,
        OWN_SIGNALS.contains(signal) ? Blame.PROGRAM : Blame.CHANCE,
        exitCode,
        "was killed by " + (signal == null ? "signal " + number : name(signal)),
        "");
  }

  private static String name(Signal signal) {
    return switch (signal) {
      case XCPU -> "SIGXCPU, at its limit of processor time (ulimit -t)";
      case XFSZ -> "SIGXFSZ, at the limit of a file's size (ulimit -f)";
      default -> "SIG" + signal;
    };
  }

  static boolean isInterrupt(int exitCode) {
    Signal signal = Signal.ofExitCode(exitCode);
    return signal == Signal.HUP || signal == Signal.INT || signal == Signal.TERM;
  }

  static Loss crash(int process, String stackTrace) {
    return new Loss(process, Kind.FAULT, Blame.PROGRAM, 1, "threw an exception", stackTrace);
  }

  static Loss silence(int process, Duration silence) {
    String cause = "was silent for " + Seconds.of(silence) + " and was given up";
    return new Loss(process, Kind.KILL, Blame.CHANCE, KILLED, cause, "");
  }

  static Loss stuck(int process, Duration behind) {
    String cause = "was stuck outside MPI, " + Seconds.of(behind) + " behind its twin,";
    return new Loss(process, Kind.KILL, Blame.CHANCE, KILLED, cause + " and was given up", "");
  }

  static Loss earlyExit(int process) {
    return new Loss(
        process, Kind.KILL, Blame.PROGRAM, 1, "exited with 0 while its twin worked on", "");
  }

  /** For a replica that cannot, or did not, keep up with what its twin does outside MPI. */
  static Loss givenUp(int process, String reason) {
    return new Loss(process, Kind.KILL, Blame.PROGRAM, 1, reason, "");
  }

  static Loss aborted(int process, int code, String reason) {
    int exitCode = Outcome.aborted(code, reason).exitCode();
    return new Loss(
        process, Kind.FAULT, Blame.PROGRAM, exitCode, "was aborted (" + reason + ")", "");
  }

  static Loss withdrawal(int process, String reason) {
    return new Loss(process, Kind.KILL, Blame.CHANCE, KILLED, reason, "");
  }

  /** {@code cause} continues "the host ...". */
  static Loss withHost(int process, String host, String cause) {
    return new Loss(process, Kind.KILL, Blame.HOST, 1, "was lost: host " + host + " " + cause, "");
  }

  static Loss partition(int process, String other, String routesTried) {
    String cause = "had no route to " + other + " and was given up (" + routesTried + ")";
    return new Loss(process, Kind.KILL, Blame.HOST, 1, cause, "");
  }

  /** The cause on one line, with the exception's own first line. */
  String headline() {
    if (stackTrace.isEmpty()) {
      return cause;
    }
    String first = stackTrace.lines().findFirst().orElse("");
    return cause + " (" + first.substring(0, Math.min(first.length(), MAX_HEADLINE_CHARS)) + ")";
  }
}
