package org.hawser.internal.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.job.JavaSignals;
import org.hawser.internal.job.Signal;
import org.hawser.internal.runtime.group.JobRuntime;
import org.hawser.internal.runtime.host.SignalWitness;
import org.hawser.internal.runtime.placement.RuntimeHosts;

/**
 * A command's runtime, and what signals do to it. SIGINT, SIGTERM and SIGHUP end its jobs after
 * their grace period, and a second one at once. SIGUSR1 and SIGUSR2 are passed on to them.
 */
final class SignalGuard implements AutoCloseable {
  /** After a second signal and this, the launcher leaves the rest of its jobs to the janitor. */
  private static final long PATIENCE_NANOS = 20_000_000_000L;

  final JobRuntime runtime;
  private int exitCode;
  private long signalledNanos;

  SignalGuard(RuntimeHosts hosts) throws IOException {
    runtime = new JobRuntime(hosts);
    for (Signal signal : List.of(Signal.HUP, Signal.INT, Signal.TERM)) {
      JavaSignals.handle(signal.name(), () -> end(signal));
    }
    JavaSignals.handle("USR1", () -> runtime.passOn("USR1"));
    JavaSignals.handle("USR2", () -> runtime.passOn("USR2"));
    runtime.watchSignals();
  }

  private void end(Signal signal) {
    boolean isFirst;
    synchronized (this) {
      isFirst = exitCode == 0;
      if (isFirst) {
        exitCode = signal.exitCode();
        signalledNanos = System.nanoTime();
      } else if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - signalledNanos)
          < SignalWitness.DELAY_MILLIS) {
        return; // One signal, to this process and to its group.
      }
    }
    Duration grace = runtime.stopAll(isFirst, signal == Signal.TERM);
    long dueNanos = System.nanoTime() + grace.toNanos() + PATIENCE_NANOS;
    while (dueNanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(dueNanos - System.nanoTime());
    }
    Runtime.getRuntime().halt(exitCode(0));
  }

  /** 128 + the signal that has ended the jobs, or else {@code otherwise}. */
  synchronized int exitCode(int otherwise) {
    return exitCode == 0 ? otherwise : exitCode;
  }

  @Override
  public void close() {
    runtime.close();
  }
}
