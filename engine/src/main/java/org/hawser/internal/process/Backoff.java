package org.hawser.internal.process;

import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.core.match.EngineHost;
import org.jspecify.annotations.Nullable;

/**
 * How a thread waits: it spins, then yields, then sleeps for a small part of what it has waited. A
 * wait so ends at most a few percent late, and a long one leaves the core idle.
 */
@SuppressWarnings("ThreadPriorityCheck") // With more processes than cores, nothing beats a yield.
final class Backoff {
  private static final int EAGER_LOOKS = 128;
  private static final int SPINS = 256;
  private static final long YIELDING_NANOS = 5_000_000;
  private static final long SHORTEST_SLEEP_NANOS = 10_000;
  private static final long LONGEST_SLEEP_NANOS = 8_000_000;
  private static final int WAITED_PER_SLEEP = 32;

  private static final long LONG_WAIT_NANOS = 1_000_000_000;

  private final long epochNanos = System.nanoTime() - 1;

  private final CoreSharing coreSharing = new CoreSharing();

  /** It changes only at a cut, and a wait may see that late. */
  boolean isOversubscribed;

  /** Runs on a thread that has waited for a second, once a second. */
  volatile @Nullable Runnable onLongWait;

  private volatile long toldNanos;

  /** A host {@code isOversubscribed} if the job has more processes there than cores. */
  Backoff(boolean isOversubscribed) {
    this.isOversubscribed = isOversubscribed;
  }

  /**
   * See {@link EngineHost#idle}. The state counts spins below zero, then holds when yielding began.
   */
  long idle(long state) {
    if (state <= EngineHost.BUSY && state > -SPINS && !sharesCore()) {
      Thread.onSpinWait();
      return state - 1;
    }
    long now = System.nanoTime() - epochNanos;
    long since = state <= EngineHost.BUSY ? now : state;
    if (now - since < YIELDING_NANOS && isOversubscribed && Thread.currentThread().isVirtual()) {
      sleep(SHORTEST_SLEEP_NANOS); // Its yield would leave the core to its own process.
    } else if (now - since < YIELDING_NANOS) {
      Thread.yield();
      if (!isOversubscribed) {
        coreSharing.onYielded(System.nanoTime() - epochNanos - now);
      }
    } else {
      reportIfLong(now, since);
      sleep(Math.min((now - since) / WAITED_PER_SLEEP, LONGEST_SLEEP_NANOS));
    }
    return since;
  }

  int eagerLooks() {
    return sharesCore() ? 1 : EAGER_LOOKS;
  }

  void onFailedPoll() {
    if (isOversubscribed) {
      Thread.yield();
    }
  }

  private boolean sharesCore() {
    return isOversubscribed || coreSharing.isCoreShared();
  }

  private void reportIfLong(long now, long since) {
    Runnable listener = onLongWait;
    if (listener != null && now - Math.max(since, toldNanos) > LONG_WAIT_NANOS) {
      toldNanos = now;
      listener.run();
    }
  }

  /** MPI calls cannot be interrupted, but a pending interrupt must not turn sleep into spinning. */
  private static void sleep(long nanos) {
    boolean wasInterrupted = Thread.interrupted();
    LockSupport.parkNanos(nanos);
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
