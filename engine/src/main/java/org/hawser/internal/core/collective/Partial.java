package org.hawser.internal.core.collective;

import org.jspecify.annotations.Nullable;

/** A rank's result so far in a reduction. It starts as the input, which is never written. */
final class Partial {
  private final Schedule s;
  private final Combiner combiner;
  private Piece value;
  private @Nullable Piece result;
  private @Nullable Piece spare;

  /** Results go to {@code out}, which may be {@code in} itself, or else to a temporary. */
  Partial(Schedule s, Combiner combiner, Piece in, @Nullable Piece out) {
    this.s = s;
    this.combiner = combiner;
    this.value = in;
    this.result = out;
  }

  Piece value() {
    return value;
  }

  /** Like {@link #absorb}, while the value is being sent. */
  void absorbWhileSending(int source) {
    absorb(source, true);
  }

  /** Receives another rank's result, waits for all messages in flight, and combines the two. */
  void absorb(int source) {
    absorb(source, false);
  }

  private void absorb(int source, boolean isValueInFlight) {
    if (result == null) {
      result = value.temporary(s, combiner.kind);
    }
    boolean isLower = source < s.rank;
    // After a failover a piece may come again, and must find the value as it was.
    boolean mustKeepValue = isValueInFlight || s.team.workspace.engine.mayMeetReplicas();
    Span combined =
        s.combinesOnArrival() && !(mustKeepValue && value.equals(result))
            ? combiner.onArrival(value, isLower, result)
            : null;
    if (combined != null) {
      s.receiveAndAwait(source, combined);
      value = result;
      return;
    }
    Piece theirs = result; // while that is free, it saves a temporary
    if (value.equals(result)) {
      if (spare == null) {
        spare = value.temporary(s, combiner.kind);
      }
      theirs = spare;
    }
    s.receiveAndAwait(source, theirs);
    s.combine(combiner, isLower ? theirs : value, isLower ? value : theirs, result);
    value = result;
  }
}
