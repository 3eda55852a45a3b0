package org.hawser.internal.core.match;

import org.hawser.internal.error.JobFailure;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.hawser.internal.replication.stream.Streams;
import org.jspecify.annotations.Nullable;

/**
 * The program's way through the engine of a rank with twins. Any thread may call, but one at a
 * time: twins could not repeat the order of calls that overlap.
 *
 * <p>The <em>place</em> counts entries and exits, so it is odd during a call, and means the same on
 * every twin.
 */
final class Callers {
  private final Streams streams;
  private final EngineLock lock;
  private final EngineHost host;
  final Appointments appointments;
  private volatile Thread latest = Thread.currentThread();
  private volatile long place;
  private volatile long milestone = Long.MAX_VALUE;
  private volatile @Nullable Runnable onMilestone;
  private int depth;

  Callers(Streams streams, EngineLock lock, EngineHost host) {
    this.streams = streams;
    this.lock = lock;
    this.host = host;
    appointments = new Appointments(lock);
  }

  /** Takes the lock. */
  void enter() {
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
    if (--depth == 0) {
      advance();
      keepAppointments();
    }
  }

  /** At the end of a call, or while it waits. */
  void keepAppointments() {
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
    EngineJournalCarrier journal = streams.decisions().journal();
    if (journal != null) {
      journal.onOtherThread();
    }
  }

  /** An exception would end one thread, and leave the others waiting for it. */
  private JobFailure overlap(Thread caller) {
    return host.fail(
        ("rank " + streams.rank() + " called MPI from the threads \"" + latest.getName())
            + ("\" and \"" + caller.getName() + "\" at once. A rank with replicas has")
            + " THREAD_SERIALIZED: let its threads take turns, or run it without replicas");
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
