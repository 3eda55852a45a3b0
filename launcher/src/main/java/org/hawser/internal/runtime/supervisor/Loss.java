package org.hawser.internal.runtime.supervisor;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.hawser.internal.runtime.Seconds;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.host.SignalWitness;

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

  static final int KILLED = JobHost.SIGNALLED + 9;
  private static final int LAST_SIGNAL = 31;

  /** Those of faults, of abort, of a broken pipe and of the program's limits. */
  private static final Set<Integer> OWN_SIGNALS = Set.of(4, 5, 6, 7, 8, 11, 13, 24, 25, 31);

  private static final int MAX_HEADLINE_CHARS = 200;

  /** The signals that have the same number on Linux and macOS. */
  private static final Map<Integer, String> SIGNAL_NAMES =
      Map.ofEntries(
          Map.entry(1, "SIGHUP"),
          Map.entry(2, "SIGINT"),
          Map.entry(3, "SIGQUIT"),
          Map.entry(4, "SIGILL"),
          Map.entry(6, "SIGABRT"),
          Map.entry(8, "SIGFPE"),
          Map.entry(9, "SIGKILL"),
          Map.entry(11, "SIGSEGV"),
          Map.entry(13, "SIGPIPE"),
          Map.entry(15, "SIGTERM"),
          Map.entry(24, "SIGXCPU, at its limit of processor time (ulimit -t)"),
          Map.entry(25, "SIGXFSZ, at the limit of a file's size (ulimit -f)"));

  static Loss exit(int process, int exitCode) {
    int signal = exitCode - JobHost.SIGNALLED;
    if (signal < 1 || signal > LAST_SIGNAL) {
      return new Loss(
          process, Kind.FAULT, Blame.PROGRAM, exitCode, "exited with code " + exitCode, "");
    }
    Kind kind = isInterrupt(exitCode) ? Kind.INTERRUPT : Kind.KILL;
    String passedOn = SignalWitness.signalOf(exitCode);
    String name =
        SIGNAL_NAMES.getOrDefault(signal, passedOn == null ? "signal " + signal : "SIG" + passedOn);
    return new Loss(
        process,
        kind,
        OWN_SIGNALS.contains(signal) ? Blame.PROGRAM : Blame.CHANCE,
        exitCode,
        "was killed by " + name,
        "");
  }

  static boolean isInterrupt(int exitCode) {
    int signal = exitCode - JobHost.SIGNALLED;
    return signal == 1 || signal == 2 || signal == 15;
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
