package org.hawser.internal.collection;

import org.jspecify.annotations.Nullable;

/** Spare objects for reuse, at most {@value #CAPACITY}; the collector gets the rest. */
public final class Pool<T> {
  private static final int CAPACITY = 256;

  private final @Nullable Object[] spares = new Object[CAPACITY];
  private int size;

  @SuppressWarnings("unchecked") // Only give stores objects.
  public @Nullable T take() {
    if (size == 0) {
      return null;
    }
    T spare = (T) spares[--size];
    spares[size] = null;
    return spare;
  }

  /** Returns whether there was room for it. */
  public boolean give(T spare) {
    if (size == CAPACITY) {
      return false;
    }
    spares[size++] = spare;
    return true;
  }
}
