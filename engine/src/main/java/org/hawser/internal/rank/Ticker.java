package org.hawser.internal.rank;

import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.match.Services;

/**
 * The progress thread of a process with replicas in its job, or with sockets. Without it,
 * acknowledgements, connections and recovery would wait for the program's next MPI call.
 */
final class Ticker extends Thread {
  private static final long SHORTEST_PAUSE_NANOS = 100_000;
  private static final long LONGEST_PAUSE_NANOS = 12_800_000;

  private final Services engine;
  private volatile boolean isDozing;

  Ticker(Services engine) {
    super("hawser-progress");
    this.engine = engine;
    setDaemon(true);
  }

  /** Asks for a tick soon. It is cheap while ticks are frequent already. */
  void hurry() {
    if (isDozing) {
      isDozing = false;
      LockSupport.unpark(this);
    }
  }

  @Override
  public void run() {
    long pauseNanos = LONGEST_PAUSE_NANOS;
    while (true) {
      boolean dozes = pauseNanos == LONGEST_PAUSE_NANOS;
      isDozing = dozes;
      LockSupport.parkNanos(pauseNanos);
      if (dozes && !isDozing) {
        // The program has only just left, and usually comes back before this is needed.
        pauseNanos = SHORTEST_PAUSE_NANOS;
        LockSupport.parkNanos(pauseNanos);
      }
      pauseNanos =
          engine.tick()
              ? Math.min(pauseNanos * 2, 8 * SHORTEST_PAUSE_NANOS)
              : Math.min(pauseNanos * 2, LONGEST_PAUSE_NANOS);
    }
  }
}
