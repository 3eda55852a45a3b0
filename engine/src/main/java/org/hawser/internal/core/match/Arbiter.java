package org.hawser.internal.core.match;

import java.util.Arrays;
import java.util.function.Supplier;
import org.hawser.internal.replication.stream.CallTrace;
import org.hawser.internal.replication.stream.Decision;
import org.hawser.internal.replication.stream.Decisions;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.hawser.internal.replication.stream.Streams;
import org.jspecify.annotations.Nullable;

/**
 * Gives every twin the same answer to what depends on timing. The leader answers from what it sees
 * and logs that; a follower takes the logged answer and waits until it is true for itself too.
 *
 * <p>The steps of tasks are logged in the same way. That puts their sends in program order, so they
 * need no streams of their own. So while there are tasks, even a wait with only one outcome is a
 * decision. A rank without twins is a leader whose log takes nothing.
 */
final class Arbiter {
  static final long NO_VALUE = Long.MIN_VALUE;

  /** A poll looks at no more frames from one link than this, so that it ends under a flood. */
  private static final int PASSES_PER_POLL = 256;

  /** In place of an answer: this process has become a copy while it waited, and must follow. */
  private static final int STEPPED_DOWN = Integer.MIN_VALUE;

  private final Progress progress;
  private final Incidents incidents;
  private final Decisions decisions;
  private final CallTrace trace;
  private final EngineLock lock;
  private final Turns turns;

  Arbiter(Streams streams, Progress progress, Incidents incidents, EngineLock lock, Turns turns) {
    this.turns = turns;
    this.incidents = incidents;
    this.progress = progress;
    this.decisions = streams.decisions();
    this.trace = streams.trace();
    this.lock = lock;
  }

  /** Waits for a query that has only one possible answer. */
  int awaitCertain(TimingQuery query) {
    if (progress.logsEveryWait()) {
      return decide(query, true);
    }
    long idleState = EngineHost.BUSY;
    int answer = query.answer();
    for (; answer == TimingQuery.NO; answer = query.answer()) {
      idleState = progress.spin(idleState, query);
    }
    return answer;
  }

  /** Answers a query; unless it {@code waits}, the answer may be {@link TimingQuery#NO}. */
  int decide(TimingQuery query, boolean waits) {
    // Twins vote on one cancel at a time.
    boolean yields = waits && query.kind != Decision.CANCEL;
    int answer;
    do {
      Decision logged = follow(yields);
      if (logged != null) {
        return replay(logged, query, waits);
      }
      answer = waits ? awaitAnswer(query, yields) : pollAnswer(query);
    } while (answer == STEPPED_DOWN);
    if (answer == TimingQuery.NO) {
      decisions.recordFailedPoll();
    } else {
      log(query.kind, answer);
    }
    return answer;
  }

  /** Returns the leader's value, or {@link #NO_VALUE} if this replica must record its own. */
  long followValue() {
    Decision logged = follow(false);
    if (logged == null) {
      return NO_VALUE;
    }
    expect(logged, Decision.VALUE);
    decisions.onReplayed();
    return logged.value;
  }

  void recordValue(long value) {
    log(Decision.VALUE, value);
  }

  /** Runs {@code action} on the leader, and again on its heir if its result was lost with it. */
  byte[] once(Supplier<byte[]> action) {
    byte[] result = {};
    for (Decision piece = follow(true); piece != null; piece = follow(true)) {
      expect(piece, Decision.RESULT);
      decisions.onReplayed();
      int position = (int) (piece.value >>> 32);
      if (position == 0) {
        result = new byte[(int) piece.value];
      }
      System.arraycopy(piece.data, 0, result, position, piece.data.length);
      if (position + piece.data.length == result.length) {
        return result;
      }
    }
    lock.actions++;
    try {
      return runAndLog(action);
    } finally {
      lock.actions--;
    }
  }

  /** Takes one step without waiting, once the program has nothing more to ask. */
  boolean stepAfterEnd() {
    if (!progress.logsEveryWait() || decisions.mayDecide()) {
      return stepAndLog();
    }
    Decision next = decisions.next();
    if (next != null
        && next.kind == Decision.INCIDENT
        && next.call == trace.count()
        && incidents.isAtHand(next.value)) {
      replayIncident(next.value);
      return true;
    } else if (next == null
        || next.kind != Decision.STEP
        || next.call != trace.count()
        || !progress.isRunning(next.value)
        || !progress.isReady((int) next.value)) {
      return false;
    }
    replayStep((int) next.value);
    return true;
  }

  private byte[] runAndLog(Supplier<byte[]> action) {
    turns.release();
    progress.awaitCommit();
    byte[] result;
    int holds = lock.suspend();
    try {
      result = asOwnWork(action);
    } finally {
      lock.resume(holds);
    }
    int position = 0;
    do {
      awaitRoomInLog();
      turns.take();
      int end = position + Math.min(result.length - position, Decisions.MAX_DATA_BYTES);
      long place = (long) position << 32 | result.length;
      decisions.record(
          Decision.RESULT, trace.count(), place, Arrays.copyOfRange(result, position, end));
      position = end;
    } while (position < result.length);
    return result;
  }

  private byte[] asOwnWork(Supplier<byte[]> action) {
    EngineJournalCarrier journal = decisions.journal();
    if (journal == null) {
      return action.get();
    }
    byte[][] result = new byte[1][];
    journal
        .library()
        .runAsOwnWork(
            new Runnable() {
              @Override
              public void run() {
                result[0] = action.get();
              }
            });
    return result[0];
  }

  /**
   * Replays steps up to the next answer and returns that, or null if this replica must decide. A
   * call that {@code yields} lets other threads have their turns meanwhile.
   */
  private @Nullable Decision follow(boolean yields) {
    long idleState = EngineHost.BUSY;
    while (!decisions.mayDecide() || decisions.isTooFarAhead()) {
      if (yields) {
        turns.release();
      }
      Decision next = turns.tryResume() ? decisions.next() : null;
      if (decisions.mayDecide()) {
        idleState = progress.spin(idleState);
      } else if (next == null) {
        idleState = awaitDecision(idleState, yields);
      } else if (next.call != trace.count()) {
        throw diverged();
      } else if (next.kind == Decision.STEP) {
        replayStep((int) next.value);
        idleState = EngineHost.BUSY;
      } else if (next.kind == Decision.INCIDENT) {
        replayIncident(next.value);
        idleState = EngineHost.BUSY;
      } else {
        return next;
      }
    }
    return null;
  }

  private long awaitDecision(long idleState, boolean yields) {
    // A twin's digest comes after its decisions, so it passed this point without asking.
    if (decisions.next() == null ? trace.isOvertaken() && turns.isFree() : !yields) {
      throw diverged();
    }
    return progress.spin(idleState);
  }

  private void replayStep(int task) {
    if (!progress.isRunning(task)) {
      throw diverged();
    }
    for (long idleState = EngineHost.BUSY; !progress.isReady(task); ) {
      idleState = progress.spinBehindLeader(idleState, progress.task(task));
    }
    progress.step(task);
    decisions.onReplayed();
  }

  private void replayIncident(long incident) {
    for (long idleState = EngineHost.BUSY; !incidents.isAtHand(incident); ) {
      idleState = progress.spin(idleState);
    }
    incidents.apply(incident);
    decisions.onReplayed();
  }

  /** Comes before each answer, since a send to a rank completes as soon as that is lost. */
  private boolean applyAndLogIncidents() {
    boolean isAny = false;
    while (progress.logsEveryWait() && incidents.next() != Incidents.NONE) {
      long incident = incidents.next();
      log(Decision.INCIDENT, incident);
      incidents.apply(incident);
      isAny = true;
    }
    return isAny;
  }

  private int replay(Decision logged, TimingQuery query, boolean waits) {
    int answer = TimingQuery.NO;
    if (logged.kind != Decision.FAILED_POLLS || waits) {
      expect(logged, query.kind);
      answer = (int) logged.value;
      for (long idleState = EngineHost.BUSY; !query.holds(answer); ) {
        idleState = progress.spinBehindLeader(idleState, query.partFor(answer));
      }
    }
    decisions.onReplayed();
    return answer;
  }

  private int awaitAnswer(TimingQuery query, boolean yields) {
    long idleState = EngineHost.BUSY;
    while (decisions.mayDecide()) {
      if (!turns.isFree()) {
        idleState = progress.spin(idleState);
        continue;
      }
      boolean stepped = stepAndLog();
      int answer = decisions.mayDecide() ? query.answer() : STEPPED_DOWN;
      if (answer != TimingQuery.NO) {
        return answer;
      } else if (yields) {
        turns.release();
      }
      idleState = progress.poll() || stepped ? EngineHost.BUSY : progress.idle(idleState, query);
    }
    return STEPPED_DOWN;
  }

  private int pollAnswer(TimingQuery query) {
    boolean _ = applyAndLogIncidents();
    int answer = query.answer();
    boolean moved = true;
    for (int pass = 0; answer == TimingQuery.NO && moved && pass < PASSES_PER_POLL; pass++) {
      moved = progress.poll();
      moved |= stepAndLog();
      answer = decisions.mayDecide() ? query.answer() : STEPPED_DOWN;
    }
    return answer;
  }

  private boolean stepAndLog() {
    boolean hadIncident = applyAndLogIncidents();
    int task =
        progress.logsEveryWait() && !decisions.isTooFarAhead()
            ? progress.readyTask()
            : Progress.NO_TASK;
    if (task == Progress.NO_TASK) {
      return hadIncident;
    }
    log(Decision.STEP, task);
    progress.step(task);
    return true;
  }

  private void awaitRoomInLog() {
    for (long idleState = EngineHost.BUSY; decisions.isTooFarAhead() || !turns.isFree(); ) {
      idleState = progress.spin(idleState);
    }
  }

  private void log(int kind, long value) {
    turns.take();
    decisions.record(kind, trace.count(), value);
  }

  private void expect(Decision logged, int kind) {
    if (logged.kind != kind) {
      throw diverged();
    }
  }

  private RuntimeException diverged() {
    return trace.diverged("polled, waited or read the clock at different points");
  }
}
