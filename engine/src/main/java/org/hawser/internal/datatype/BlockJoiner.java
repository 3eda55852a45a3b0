package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/** Hands a walk's blocks to a visitor one by one, joining those that touch. */
final class BlockJoiner extends Walker {
  private final TypeMap.BlockVisitor visitor;
  private long start;
  private long end;

  BlockJoiner(TypeMap.BlockVisitor visitor) {
    super(false);
    this.visitor = visitor;
  }

  @Override
  void blocks(@Nullable Scalar leaf, long offset, long length, long count, long stride) {
    for (long i = 0; i < count; i++) {
      long at = offset + i * stride;
      if (at != end) {
        flush();
        start = at;
      }
      end = at + length;
    }
  }

  void flush() {
    if (end != start) {
      visitor.block(start, end - start);
    }
  }
}
