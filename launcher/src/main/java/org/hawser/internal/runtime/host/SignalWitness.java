package org.hawser.internal.runtime.host;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.job.Signal;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a signal has reached the ranks on this host directly, as one to a process group or
 * to a Slurm step does, so that it is not passed on to them a second time. The witness is a child
 * like them, which does nothing but die of it. Thread-safe.
 */
public final class SignalWitness {
  /** A signal is passed on this much later, by when the witness has had its share. */
  public static final long DELAY_MILLIS = 200;

  /** One signal may take this long to reach all hosts. */
  public static final long SPREAD_MILLIS = 2_000;

  private final Map<String, Long> seenNanos = new HashMap<>();
  private @Nullable Process child;
  private boolean isClosed;

  /** Null unless a process that ends with this code has died of a signal that is passed on. */
  public static @Nullable String signalOf(int exitCode) {
    Signal signal = Signal.ofExitCode(exitCode);
    return signal != null && Signal.WARNINGS.contains(signal) ? signal.name() : null;
  }

  /** Returns at once. Until then, and without a {@code cat}, it sees nothing. */
  public void start() {
    Thread.ofPlatform().daemon().name("hawser-witness").start(this::watch);
  }

  private void watch() {
    try {
      for (Process next = renew(); next != null; next = renew()) {
        int exitCode = next.waitFor();
        String name = signalOf(exitCode);
        if (exitCode <= Signal.SIGNALLED) {
          return;
        } else if (name != null) {
          synchronized (this) {
            seenNanos.put(name, System.nanoTime());
          }
        }
      }
    } catch (IOException | InterruptedException e) {
      // Ranks may then get a signal twice.
    }
  }

  private synchronized @Nullable Process renew() throws IOException {
    ProcessBuilder builder = new ProcessBuilder("/bin/cat");
    // An enclosing job that signals all its processes must not seem to have reached this one's.
    builder.environment().remove(Orphans.VARIABLE);
    builder.redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD);
    child = isClosed ? null : builder.start();
    return child;
  }

  /** When it saw that signal, if that was within {@link #SPREAD_MILLIS}. */
  synchronized @Nullable Long sighting(String name) {
    Long nanos = seenNanos.get(name);
    boolean isRecent =
        nanos != null && System.nanoTime() - nanos < TimeUnit.MILLISECONDS.toNanos(SPREAD_MILLIS);
    return isRecent ? nanos : null;
  }

  synchronized void close() {
    isClosed = true;
    if (child != null) {
      var _ = child.destroyForcibly().onExit().join();
    }
  }
}
