package org.hawser.internal.core.match;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.replication.stream.Streams;
import org.jspecify.annotations.Nullable;

/** Moves frames and runs tasks on behalf of whichever thread holds the engine's lock. */
final class Progress {
  static final int NO_TASK = -1;

  private final Streams streams;
  private final Matcher matcher;
  private final Departures departures;
  private final Incidents incidents;
  private final Callers callers;
  private final EngineLock lock;
  private final EngineHost host;
  private final boolean hasTwins;

  /** Running tasks, by number. */
  private final LongMap<Task> tasks = new LongMap<>();

  /** Those that can step, which they do in turn. */
  private final ArrayDeque<Task> ready = new ArrayDeque<>();

  private int tasksStarted;
  private boolean isStepping;
  private int waiters;

  /** Work from other threads: one item for each control message, and one tick. */
  private final ConcurrentLinkedQueue<Runnable> errands = new ConcurrentLinkedQueue<>();

  private volatile boolean hasErrands;

  /** For the threads that wait to answer; nearly always null. */
  volatile @Nullable WaiterQuery waiterQuery;

  volatile WaiterQuery.@Nullable ContextNames names;
  private long waitsBegun;

  Progress(
      Streams streams,
      Matcher matcher,
      Departures departures,
      Incidents incidents,
      Callers callers,
      EngineLock lock,
      EngineHost host) {
    this.callers = callers;
    this.departures = departures;
    this.incidents = incidents;
    this.streams = streams;
    this.matcher = matcher;
    this.lock = lock;
    this.host = host;
    this.hasTwins = streams.hasTwins();
  }

  /** From any thread: runs {@code errand} under the lock at the next {@link #poll}. */
  void submit(Runnable errand) {
    errands.add(errand);
    hasErrands = true;
  }

  /** Does a little work without waiting, and returns whether there was any. */
  boolean poll() {
    assert lock.isHeld();
    if (hasErrands) {
      runErrands();
    }
    boolean moved = streams.progress();
    if (hasTwins) {
      moved |= matcher.takeOverIfDue();
    } else if (incidents.next() != Incidents.NONE && !isStepping) {
      do {
        incidents.apply(incidents.next());
      } while (incidents.next() != Incidents.NONE);
      return true;
    } else if (!ready.isEmpty() && !isStepping) {
      // Without twins nobody needs to agree on when a task steps.
      step(ready.remove());
      return true;
    }
    return moved;
  }

  /**
   * One turn of a wait. Pass {@link EngineHost#BUSY} at first, and then what the last turn
   * returned.
   */
  long spin(long idleState) {
    return poll() ? EngineHost.BUSY : rest(idleState, null);
  }

  /** Like {@link #spin(long)}, in a wait that the program asked for. */
  long spin(long idleState, Awaited awaited) {
    return poll() ? EngineHost.BUSY : idle(idleState, awaited);
  }

  long idle(long idleState, Awaited awaited) {
    departures.check(awaited);
    return rest(idleState, awaited);
  }

  private long rest(long idleState, @Nullable Awaited awaited) {
    if (isStepping && callers.turns.isFree()) {
      throw new MpiError(ErrorClass.OTHER, "a user's operation or callback must not wait for MPI");
    }
    streams.decisions().closeFailedPolls();
    if (hasTwins) {
      callers.onWait();
    }
    waitsBegun += idleState == EngineHost.BUSY ? 1 : 0;
    WaiterQuery asked = waiterQuery;
    if (asked != null) {
      asked.answer(awaited, waitsBegun, streams, matcher, names);
    }
    if (host.hasCoreToItself() && streams.prepare()) {
      return idleState;
    }
    waiters++;
    int holds = lock.suspend();
    try {
      return host.idle(idleState);
    } finally {
      lock.resume(holds);
      waiters--;
    }
  }

  /** Waits until the twins hold every decision so far, so that its consequences may be seen. */
  void awaitCommit() {
    long stamp = streams.decisions().stamp();
    for (long idleState = EngineHost.BUSY; !streams.decisions().isCommitted(stamp); ) {
      idleState = spin(idleState);
    }
  }

  /** Whether a thread has let go of the lock only between two turns of a wait. */
  boolean hasWaiter() {
    return waiters > 0;
  }

  boolean hasTasks() {
    return !tasks.isEmpty();
  }

  /**
   * Whether twins must agree on when each wait ends, because tasks, incidents or other threads may
   * act meanwhile.
   */
  boolean logsEveryWait() {
    return hasTwins && (hasTasks() || incidents.survivesRanks() || callers.turns.areTaken);
  }

  /**
   * One turn of a follower's wait for what its leader has seen, which may have been a failed rank's
   * last message.
   */
  long spinBehindLeader(long idleState, Awaited awaited) {
    int missing = streams.lostCount() == 0 ? Membership.NOBODY : awaited.missingRank(departures);
    if (missing != Membership.NOBODY && streams.isLost(missing)) {
      throw incidents.cannotFollow(missing);
    }
    return spin(idleState);
  }

  Task task(int number) {
    return requireNonNull(tasks.get(number));
  }

  /** Whether nothing is due, and no thread is in the middle of a wait or a step. */
  boolean isAtRest() {
    return ready.isEmpty()
        && incidents.next() == Incidents.NONE
        && !incidents.isAny()
        && !hasErrands
        && waiters == 0
        && !isStepping;
  }

  boolean hasReadyTask() {
    return !ready.isEmpty();
  }

  void start(Task task) {
    advance(task);
    if (!task.isComplete) {
      do {
        task.number = tasksStarted++ & Integer.MAX_VALUE;
      } while (tasks.containsKey(task.number));
      task.readyQueue = ready;
      tasks.put(task.number, task);
      task.watch();
    }
  }

  /** The number of the task whose turn it is to step, or {@link #NO_TASK}. */
  int readyTask() {
    return ready.isEmpty() ? NO_TASK : ready.element().number;
  }

  boolean isRunning(long number) {
    return tasks.containsKey(number);
  }

  boolean isReady(int number) {
    return requireNonNull(tasks.get(number)).isReady();
  }

  void step(int number) {
    Task task = requireNonNull(tasks.get(number));
    ready.remove(task);
    step(task);
  }

  private void step(Task task) {
    assert task.isReady();
    advance(task);
    if (task.isComplete) {
      tasks.remove(task.number);
    } else {
      task.watch();
    }
  }

  private void advance(Task task) {
    boolean wasStepping = isStepping;
    isStepping = true;
    try {
      task.advance();
    } finally {
      isStepping = wasStepping;
    }
  }

  private void runErrands() {
    hasErrands = false;
    for (Runnable errand = errands.poll(); errand != null; errand = errands.poll()) {
      errand.run();
    }
  }
}
