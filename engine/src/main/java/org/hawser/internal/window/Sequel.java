package org.hawser.internal.window;

import org.hawser.internal.match.Operation;
import org.hawser.internal.match.Task;

/** Waits for some operations, then runs an action and completes. */
final class Sequel extends Task {
  private final Operation[] operations;
  private final Runnable action;
  private boolean hasWaited;

  Sequel(Operation[] operations, Runnable action) {
    this.operations = operations;
    this.action = action;
  }

  @Override
  protected void step() {
    if (hasWaited) {
      action.run();
      finish();
      return;
    }
    hasWaited = true;
    for (Operation operation : operations) {
      after(operation);
    }
  }
}
