package org.hawser.internal.core.match;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that is biased towards its first thread until a second one comes. That costs a
 * call one fence, on the way in. A real lock has another on the way out, which waits for the frame
 * just written to reach the other core, and two more in each turn of a wait.
 *
 * <p>The first thread sets {@code firstIsInside} and then reads {@code isBiased}; another clears
 * {@code isBiased} and then reads {@code firstIsInside}. All four accesses are volatile, so one of
 * the threads sees the other's write (JLS 17.4.4). From then on all use the real lock.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding only speeds up a handover.
final class EngineLock {
  /** Whom a {@link Cut} lets in. */
  enum Gate {
    OPEN,
    /** Only the thread that has an action to see through. */
    AJAR,
    SHUT
  }

  /** Only a holder changes it, and only in a lock without a bias. */
  Gate gate = Gate.OPEN;

  /**
   * How many of a leader's threads are between the start of an action and the logging of its
   * result.
   */
  int actions;

  private final EngineHost host;
  private final Thread first = Thread.currentThread();
  private final ReentrantLock shared = new ReentrantLock();

  /** 0 or 1. An {@code AtomicBoolean} would link a {@code VarHandle} during {@code Init}. */
  private final AtomicInteger firstIsInside = new AtomicInteger();

  private volatile boolean isBiased;

  /** Only the first thread uses it. */
  private int biasedHolds;

  private @Nullable Runnable prelude;

  EngineLock(boolean isBiased, EngineHost host) {
    this.host = host;
    this.isBiased = isBiased;
  }

  boolean isFirstThread() {
    return Thread.currentThread() == first;
  }

  boolean isHeld() {
    return holdsByBias() || shared.isHeldByCurrentThread();
  }

  void lock() {
    if (isFirstThread() && (biasedHolds > 0 || entersByBias())) {
      biasedHolds++;
    } else {
      while (!revokeBias()) {
        Thread.yield();
      }
      shared.lock();
      if (gate != Gate.OPEN) {
        awaitGate();
      }
    }
    if (prelude != null) {
      runPrelude(prelude);
    }
  }

  private void awaitGate() {
    for (long idleState = EngineHost.BUSY; isShutOut(); shared.lock()) {
      shared.unlock();
      idleState = host.idle(idleState);
    }
  }

  private boolean isShutOut() {
    return shared.getHoldCount() == 1 && (gate == Gate.SHUT || (gate == Gate.AJAR && actions == 0));
  }

  /** For the work of a cut. */
  void lockPastGate() {
    shared.lock();
  }

  /**
   * For the holder: whoever next takes the lock, this thread included, first runs {@code action}.
   */
  void beforeNextHolder(Runnable action) {
    prelude = action;
  }

  private void runPrelude(Runnable action) {
    prelude = null;
    action.run();
  }

  /** Not for a thread that holds the lock. It passes the gate. */
  boolean tryLock() {
    if (!revokeBias() || !shared.tryLock()) {
      return false;
    } else if (prelude != null) {
      runPrelude(prelude);
    }
    return true;
  }

  void unlock() {
    if (!holdsByBias()) {
      shared.unlock();
    } else if (--biasedHolds == 0) {
      firstIsInside.setRelease(0);
    }
  }

  /** Lets other threads in during a wait. Returns the holds to {@link #resume} with. */
  int suspend() {
    if (isBiased) {
      return 0;
    }
    int holds = holdsByBias() ? biasedHolds : shared.getHoldCount();
    for (int i = 0; i < holds; i++) {
      unlock();
    }
    if (shared.hasQueuedThreads()) {
      Thread.yield();
    }
    return holds;
  }

  void resume(int holds) {
    for (int i = 0; i < holds; i++) {
      lock();
    }
  }

  private boolean holdsByBias() {
    return isFirstThread() && biasedHolds > 0;
  }

  private boolean entersByBias() {
    if (isBiased) {
      firstIsInside.set(1);
      if (isBiased) {
        return true;
      }
      firstIsInside.set(0);
    }
    return false;
  }

  /** Returns whether the first thread has given up the holds that it had by its bias. */
  private boolean revokeBias() {
    if (isBiased) {
      isBiased = false;
    }
    return firstIsInside.get() == 0;
  }
}
