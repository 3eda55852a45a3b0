package org.hawser.internal.core.match;

import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Something that completes later. Only the {@link Engine} says whether it has, because the answer
 * depends on timing and twins must get the same one.
 */
public class Operation extends Awaited {
  /** An operation that was complete from the start. */
  public static final Operation COMPLETE = new Operation(true);

  boolean isComplete;
  @Nullable MpiError error;

  /** The others follow by {@link Task#nextWaiter}. */
  @Nullable Task firstWaiter;

  Operation(boolean isComplete) {
    this.isComplete = isComplete;
  }

  /** Wakes the tasks that wait for this. */
  final void complete() {
    isComplete = true;
    while (firstWaiter != null) {
      Task woken = firstWaiter;
      firstWaiter = woken.nextWaiter;
      woken.nextWaiter = null;
      woken.watch();
    }
  }

  /** See {@link Engine#expose}. */
  void expose() {
    // Only a receive has a buffer to write to.
  }

  /** Why a complete operation failed, if it did. */
  public final @Nullable MpiError error() {
    return error;
  }
}
