package org.hawser.internal.core.match;

import org.hawser.internal.error.JobFailure;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.hawser.internal.replication.stream.Streams;
import org.jspecify.annotations.Nullable;

/**
 * The program's way through the engine of a rank with twins. Any thread may call. Calls may overlap
 * only once there are {@link Turns}, by which twins repeat their order.
 *
 * <p>The <em>place</em> is twice the count of calls, less one while any goes on, and means the same
 * on every twin.
 */
final class Callers {
  private final Streams streams;
  private final EngineLock lock;
  private final EngineHost host;
  final Appointments appointments;
  final Turns turns;
  private volatile Thread latest = Thread.currentThread();
  private volatile long place;
  private volatile long milestone = Long.MAX_VALUE;
  private volatile @Nullable Runnable onMilestone;
  private int depth;

  /** Once there are turns, how many threads are within a call. */
  private int inside;

  Callers(Streams streams, EngineLock lock, EngineHost host) {
    this.streams = streams;
    this.lock = lock;
    this.host = host;
    appointments = new Appointments(lock);
    turns = new Turns(streams.decisions(), streams.trace());
  }

  /** Takes the lock. {@code progress} serves while the thread waits for its turn. */
  void enter(Progress progress) {
    if (turns.areDue() && enterInTurn(progress)) {
      return;
    }
    Thread caller = Thread.currentThread();
    if (!caller.equals(latest)) {
      admit(caller);
    }
    lock.lock();
    if (!caller.equals(latest)) {
      lock.unlock();
      throw overlap(caller);
    }
    if (depth++ == 0 && advance() > milestone) {
      passMilestone();
    }
  }

  /** Leaves the lock to the caller. */
  void leave() {
    if (turns.areTaken) {
      leaveTurn();
    } else if (--depth == 0) {
      advance();
      keepAppointments();
    }
  }

  /** Returns false, without the lock, within a call that began before there were threads. */
  private boolean enterInTurn(Progress progress) {
    lock.lock();
    if (depth > 0 && Thread.currentThread().equals(latest)) {
      lock.unlock();
      return false;
    }
    Turns.Caller caller = turns.current();
    boolean hasTurn = false;
    try {
      for (long idleState = EngineHost.BUSY; depth > 0 || !beginTurns().tryEnter(caller); ) {
        idleState = progress.spin(idleState);
      }
      hasTurn = true;
    } finally {
      if (!hasTurn) {
        lock.unlock();
      }
    }
    if (caller.depth++ == 0) {
      latest = Thread.currentThread();
      inside++;
      moveTo((place + 1) | 1);
    }
    return true;
  }

  private Turns beginTurns() {
    if (!turns.areTaken) {
      turns.areTaken = true;
      onOtherThread();
    }
    return turns;
  }

  private void leaveTurn() {
    if (--turns.current().depth == 0) {
      turns.release();
      if (--inside == 0) {
        moveTo((place + 1) & ~1);
      }
      keepAppointments();
    }
  }

  /** A replica that waits for a thread to call is as good as outside MPI, and may be stuck. */
  void onWait() {
    if (turns.areTaken && turns.isFree() && streams.decisions().awaitsEntry()) {
      moveTo((place + 1) & ~1);
    }
    if (Thread.currentThread().equals(latest)) {
      keepAppointments();
    }
  }

  private void moveTo(long next) {
    place = next;
    if (next > milestone) {
      passMilestone();
    }
  }

  /** At the end of a call, or while it waits. */
  private void keepAppointments() {
    if (appointments.isActive) {
      appointments.keep((place + 1) / 2, place % 2 == 0);
    }
  }

  long place() {
    return place;
  }

  Thread latest() {
    return latest;
  }

  /** From any thread: {@code listener} runs once the program is beyond {@code limit}. */
  void whenBeyond(long limit, Runnable listener) {
    onMilestone = listener;
    milestone = Math.min(milestone, limit);
    if (place > limit) {
      passMilestone();
    }
  }

  private void admit(Thread caller) {
    // First without the lock, which a call that never waits would keep until it is over.
    if (place % 2 == 0) {
      lock.lock();
      latest = depth == 0 ? caller : latest;
      lock.unlock();
    }
    if (!caller.equals(latest)) {
      throw overlap(caller);
    }
    onOtherThread();
  }

  private void onOtherThread() {
    EngineJournalCarrier journal = streams.decisions().journal();
    if (journal != null) {
      journal.onOtherThread();
    }
  }

  /** An exception would end one thread, and leave the others waiting for it. */
  private JobFailure overlap(Thread caller) {
    return host.fail(
        ("rank " + streams.rank() + " called MPI from the threads \"" + latest.getName())
            + ("\" and \"" + caller.getName() + "\" at once. With replicas, that needs")
            + " THREAD_MULTIPLE, and a thread that the main one has started");
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes.
  private long advance() {
    return ++place;
  }

  private void passMilestone() {
    milestone = Long.MAX_VALUE;
    Runnable listener = onMilestone;
    if (listener != null) {
      listener.run();
    }
  }
}
