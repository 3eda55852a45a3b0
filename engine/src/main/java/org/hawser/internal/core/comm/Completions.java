package org.hawser.internal.core.comm;

import java.util.Arrays;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** One call that waits for, or tests, several requests. Each method says which it completed. */
public final class Completions {
  private static final int[] NONE = {};

  private final Engine engine;
  private final RequestState[] requests;
  private final @Nullable Operation[] operations;
  private final MessageStatus[] receipts;
  private final boolean onlyPeeks;
  private boolean hasActive;
  private @Nullable MpiError @Nullable [] errors;
  private int failedIndex = SpecialRanks.UNDEFINED;

  public Completions(Engine engine, RequestState[] requests) {
    this(engine, requests, false);
  }

  /** One that {@code onlyPeeks} leaves the requests active. */
  public Completions(Engine engine, RequestState[] requests, boolean onlyPeeks) {
    this.onlyPeeks = onlyPeeks;
    this.engine = engine;
    this.requests = requests;
    this.operations = new Operation[requests.length];
    this.receipts = new MessageStatus[requests.length];
    Arrays.fill(receipts, MessageStatus.EMPTY);
    for (int i = 0; i < requests.length; i++) {
      operations[i] = requests[i].awaited();
      hasActive |= operations[i] != null;
    }
  }

  /** Whether any request was active when the call began. */
  public boolean hasActive() {
    return hasActive;
  }

  /** Completes all the requests, or none unless it {@code waits}. */
  public boolean all(boolean waits) {
    if (hasActive && waits) {
      engine.awaitAll(operations);
    } else if (hasActive && !engine.testAll(operations)) {
      return false;
    }
    for (int i = 0; i < requests.length; i++) {
      conclude(i);
    }
    return true;
  }

  /** Completes one request, and returns its index or {@link SpecialRanks#UNDEFINED}. */
  public int any(boolean waits) {
    if (!hasActive) {
      return SpecialRanks.UNDEFINED;
    }
    int index = waits ? engine.awaitAny(operations) : engine.testAny(operations, 0);
    if (index == Engine.NONE) {
      return SpecialRanks.UNDEFINED;
    }
    conclude(index);
    return index;
  }

  /** Completes every request that is ready, and returns their indices. */
  public int[] some(boolean waits) {
    // Programs expect all that has arrived, and the engine looks no further than a first answer.
    engine.yieldToTasks();
    int index = any(waits);
    if (index == SpecialRanks.UNDEFINED) {
      return NONE;
    }
    int[] indices = new int[requests.length - index];
    int count = 0;
    indices[count++] = index;
    while (index + 1 < requests.length
        && (index = engine.testAny(operations, index + 1)) != Engine.NONE) {
      conclude(index);
      indices[count++] = index;
    }
    return Arrays.copyOf(indices, count);
  }

  public MessageStatus receipt(int index) {
    return receipts[index];
  }

  /** Throws the error of the first request that failed. The others were completed all the same. */
  public void throwFirstError() {
    MpiError first = failedIndex == SpecialRanks.UNDEFINED ? null : error(failedIndex);
    if (first != null) {
      throw first.of("request " + failedIndex);
    }
  }

  public @Nullable MpiError error(int index) {
    return errors == null ? null : errors[index];
  }

  private void conclude(int index) {
    try {
      receipts[index] = onlyPeeks ? requests[index].inspect() : requests[index].conclude();
    } catch (MpiError e) {
      if (errors == null) {
        errors = new MpiError[requests.length];
        failedIndex = index;
      }
      errors[index] = e;
      receipts[index] = requests[index].receiptOfFailure();
    }
  }
}
