package org.hawser.internal.core.match;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action on the program's thread, within an MPI call that twins have agreed on: as soon as
 * that call waits, or else as it ends. Until they have agreed, the program ends no further call.
 */
final class Appointments {
  private static final long PAUSE_NANOS = 100_000;

  private record Appointment(long call, Runnable action) {}

  private final EngineLock lock;

  /**
   * In the order of their calls. The launcher makes the next only after another round of answers.
   */
  private final Queue<Appointment> due = new ArrayDeque<>();

  private volatile boolean isHeld;

  /** All that the program's calls look at, as a rule. */
  volatile boolean isActive;

  Appointments(EngineLock lock) {
    this.lock = lock;
  }

  synchronized void hold() {
    isHeld = true;
    isActive = true;
  }

  synchronized void make(long call, Runnable action) {
    due.add(new Appointment(call, action));
    isHeld = false;
    isActive = true;
  }

  /** Under the engine's lock, which it lets go of meanwhile. */
  void keep(long call, boolean hasEnded) {
    int holds = lock.suspend();
    try {
      while (true) {
        // Read first: whatever is made before the hold ends is then seen below.
        boolean mustWait = hasEnded && isHeld;
        Runnable action = take(call);
        if (action != null) {
          action.run();
        } else if (mustWait) {
          LockSupport.parkNanos(PAUSE_NANOS);
        } else {
          return;
        }
      }
    } finally {
      lock.resume(holds);
    }
  }

  private synchronized @Nullable Runnable take(long call) {
    Runnable action = !due.isEmpty() && due.element().call <= call ? due.remove().action : null;
    isActive = isHeld || !due.isEmpty();
    return action;
  }
}
