package org.hawser.internal.core.match;

import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.inspect.CallExcerpt;
import org.hawser.internal.inspect.PendingMessage;
import org.hawser.internal.replication.stream.CallHistory;
import org.hawser.internal.replication.stream.CallTrace;
import org.hawser.internal.replication.stream.DivergenceListener;

/** What any thread may learn, for the launcher, of how far a replica's program has come. */
public final class ProgramPosition {
  private final CallTrace trace;
  private final Callers callers;
  private final Progress progress;

  ProgramPosition(CallTrace trace, Callers callers, Progress progress) {
    this.trace = trace;
    this.callers = callers;
    this.progress = progress;
  }

  public void reportTo(DivergenceListener listener) {
    trace.reportTo(listener);
  }

  /**
   * Twice the count of the program's calls, less one while it is in the last. Twins count alike.
   */
  public long place() {
    return callers.place();
  }

  /** {@code listener} runs once, on any thread, as soon as the program is beyond that place. */
  public void whenBeyond(long place, Runnable listener) {
    callers.whenBeyond(place, listener);
  }

  /** Returns the number of a call that the program does not get beyond until {@link #runIn}. */
  public long hold() {
    callers.appointments.hold();
    return callers.place() / 2 + 1;
  }

  /** Ends the hold. {@code action} runs on the program's thread, within the call of that number. */
  public void runIn(long call, Runnable action) {
    callers.appointments.make(call, action);
  }

  /** In a rank with twins, the thread that is in MPI or was there last. */
  public Thread latestCaller() {
    return callers.latest();
  }

  /** Stops the program at its next call, for good. */
  public void halt() {
    trace.halt();
  }

  /** Those that are still known of the calls {@code first}, {@code first + step} and so on. */
  public CallExcerpt recall(long first, int step, int most) {
    CallHistory history = trace.history();
    long count = history.count();
    long number = first + Math.max(0, Math.ceilDiv(history.oldest() - first, step)) * step;
    List<CallExcerpt.Call> calls = new ArrayList<>();
    for (; number <= count && calls.size() < most; number += step) {
      CallHistory.Entry entry = history.get(number);
      String text = step == 1 ? describe(entry) : "";
      calls.add(new CallExcerpt.Call(number, entry.hash(), entry.time(), text));
    }
    return new CallExcerpt(calls);
  }

  public CallExcerpt lastCalls() {
    return recall(trace.count() - CallExcerpt.MAX_CALLS + 1, 1, CallExcerpt.MAX_CALLS);
  }

  private String describe(CallHistory.Entry entry) {
    String peer = entry.peer() < 0 ? "any rank" : "rank " + entry.peer();
    String size = entry.size() < 0 ? "objects" : entry.size() + " bytes";
    return switch (entry.call()) {
      case SEND -> "a send of " + size + " to " + peer + envelope(entry);
      case RECEIVE -> "a receive from " + peer + envelope(entry);
      case PROBE -> "a probe for " + peer + envelope(entry);
      case CANCEL -> "a cancel";
      case END -> "Finalize";
    };
  }

  private String envelope(CallHistory.Entry entry) {
    WaiterQuery.ContextNames names = progress.names;
    if (names == null) {
      return new PendingMessage(PendingMessage.Role.SEND, entry.peer(), entry.tag(), "").envelope();
    }
    PendingMessage transfer =
        names.describe(PendingMessage.Role.SEND, entry.context(), entry.peer(), entry.tag());
    if (transfer.communicator().isEmpty()) {
      return " for a window, a file or a freed communicator";
    } else if (transfer.tag() != PendingMessage.HIDDEN) {
      return transfer.envelope();
    }
    return " in " + names.collectiveOf(entry.tag()) + transfer.envelope();
  }
}
