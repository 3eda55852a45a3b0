package org.hawser.internal.core.match;

/**
 * An operation that its owner completes, from a task's step or inside {@link Engine#exclusively}.
 */
public final class Latch extends Operation {
  public Latch() {
    super(false);
  }

  public void open() {
    complete();
  }
}
