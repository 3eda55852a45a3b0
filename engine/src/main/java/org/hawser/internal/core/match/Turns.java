package org.hawser.internal.core.match;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.replication.stream.CallTrace;
import org.hawser.internal.replication.stream.Decision;
import org.hawser.internal.replication.stream.Decisions;
import org.jspecify.annotations.Nullable;

/**
 * Puts the calls of several threads in one order on all twins. A thread has the <em>turn</em> from
 * its entry until it leaves or waits. The leader logs who takes it, and every other decision
 * belongs to the thread that was named last.
 *
 * <p>Turns keep a follower behind its leader, so they begin only when the program starts a thread.
 * They could not begin when a second thread calls: a twin may by then have sent what it would have
 * had to hold back, and have died.
 */
final class Turns {
  /** One thread. */
  static final class Caller {
    final long name;
    int depth;

    private Caller(long name) {
      this.name = name;
    }
  }

  private final Decisions decisions;
  private final CallTrace trace;

  @SuppressWarnings("ThreadLocalUsage") // An engine has no static state, and a process only one.
  private final ThreadLocal<Caller> callers = new ThreadLocal<>();

  private volatile @Nullable ProgramThreads threads;

  /** Whether they have begun. Like all below, it changes under the engine's lock. */
  volatile boolean areTaken;

  private @Nullable Caller owner;
  private @Nullable Caller lastNamed;

  Turns(Decisions decisions, CallTrace trace) {
    this.decisions = decisions;
    this.trace = trace;
  }

  void allow(ProgramThreads known) {
    threads = known;
  }

  /** Whether they have begun, or begin with the next call. */
  boolean areDue() {
    ProgramThreads known = threads;
    return known != null && (areTaken || known.areStarted());
  }

  ProgramThreads threads() {
    return requireNonNull(threads);
  }

  Caller current() {
    Caller caller = callers.get();
    if (caller == null) {
      caller = new Caller(threads().nameOfCurrent());
      callers.set(caller);
    }
    return caller;
  }

  /** Whether no other thread has the turn. */
  boolean isFree() {
    return owner == null || owner.equals(current());
  }

  /** Takes the turn for a new call, if the log lets it. */
  boolean tryEnter(Caller caller) {
    if (caller.equals(owner)) {
      return true;
    } else if (owner != null) {
      return false;
    } else if (!decisions.mayDecide()) {
      return tryFollow(caller, Decision.ENTRY);
    } else if (decisions.isTooFarAhead()) {
      return false;
    }
    decisions.record(Decision.ENTRY, trace.count(), caller.name);
    giveTo(caller);
    return true;
  }

  /** A leader's thread takes the turn, which {@link #isFree}, before it decides anything. */
  void take() {
    if (areTaken) {
      Caller caller = current();
      assert isFree();
      if (!caller.equals(lastNamed)) {
        decisions.record(Decision.RETURN, trace.count(), caller.name);
      }
      giveTo(caller);
    }
  }

  /** A follower's thread, within a call, takes the turn if the next decision is its own. */
  boolean tryResume() {
    if (!areTaken) {
      return true;
    }
    Caller caller = current();
    Decision next = decisions.next();
    if (!isFree() || next == null) {
      return false;
    } else if (next.isTurn()) {
      return tryFollow(caller, Decision.RETURN) && tryResume();
    } else if (caller.equals(lastNamed)) {
      owner = caller;
    }
    return caller.equals(owner);
  }

  /** The calling thread lets others have it. */
  void release() {
    if (owner != null && isFree()) {
      owner = null;
    }
  }

  private boolean tryFollow(Caller caller, int kind) {
    Decision next = decisions.next();
    if (next == null ? trace.isOvertaken() : isAmiss(next)) {
      throw trace.diverged("made different MPI calls from their threads");
    } else if (next == null || next.kind != kind || next.value != caller.name) {
      return false;
    }
    decisions.onReplayed();
    giveTo(caller);
    return true;
  }

  /** Whether no thread can ever follow that decision. */
  private boolean isAmiss(Decision next) {
    return next.isTurn() ? next.call != trace.count() : lastNamed == null || lastNamed.depth == 0;
  }

  private void giveTo(Caller caller) {
    owner = caller;
    lastNamed = caller;
  }
}
