package org.hawser.internal.file;

import java.util.function.LongSupplier;
import org.hawser.internal.comm.Party;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * The collective steps of a file. Each is also a barrier, and fails on every rank if it fails on
 * one, so that a program that handles the error stays in step.
 */
record Agreement(Party party) {
  private static final int SUCCESS = 0;

  /** Runs {@code action} on every rank, and returns all their results. */
  long[] gather(LongSupplier action) {
    MpiError failure = null;
    long value = 0;
    try {
      value = action.getAsLong();
    } catch (MpiError e) {
      failure = e;
    }
    long[][] outcomes =
        party.gather(failure == null ? SUCCESS : failure.errorClass().code(), value);
    long[] values = new long[outcomes.length];
    for (int rank = 0; rank < values.length; rank++) {
      if (outcomes[rank][0] != SUCCESS) {
        String cause =
            party.broadcast(rank, failure == null ? "" : String.valueOf(failure.getMessage()));
        ErrorClass errorClass = ErrorClass.of(outcomes[rank][0]);
        throw failure != null
            ? failure
            : new MpiError(errorClass, "on rank " + rank + ", " + cause);
      }
      values[rank] = outcomes[rank][1];
    }
    return values;
  }

  void onAll(Runnable action) {
    gather(() -> {
      action.run();
      return 0;
    });
  }

  /** Runs {@code action} on the first rank, and returns its result on all. */
  long askFirst(LongSupplier action) {
    return gather(party.rank() == 0 ? action : () -> 0)[0];
  }

  void onFirst(Runnable action) {
    onAll(party.rank() == 0 ? action : () -> {});
  }

  /** Checks that {@code argument}, which may throw, is the same on every rank. */
  void checkSame(String what, LongSupplier argument) {
    long[] values = gather(argument);
    for (int rank = 1; rank < values.length; rank++) {
      if (values[rank] != values[0]) {
        throw new MpiError(
            ErrorClass.NOT_SAME, "ranks 0 and " + rank + " gave different values for " + what);
      }
    }
  }
}
