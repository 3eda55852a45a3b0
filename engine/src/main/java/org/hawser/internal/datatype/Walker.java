package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/** Is shown the blocks of a type in packed order, evenly spaced ones in one call. */
abstract class Walker {
  /** Whether it wants runs of one kind of leaf, and not the places where they lie. */
  final boolean typed;

  Walker(boolean typed) {
    this.typed = typed;
  }

  /** Visits {@code count} blocks of {@code length} bytes, which start {@code stride} apart. */
  abstract void blocks(@Nullable Scalar leaf, long offset, long length, long count, long stride);
}
