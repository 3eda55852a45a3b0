package org.hawser.internal.datatype;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** MINLOC and MAXLOC on packed pairs. Of equal values, the one with the lower index wins. */
final class PairLoops {
  private PairLoops() {}

  static void combine(
      PredefinedOp op,
      BasicType pair,
      Object left,
      long leftAt,
      Object right,
      long rightAt,
      Object out,
      long outAt,
      long bytes) {
    MemorySegment a = Memory.segmentOf(left);
    MemorySegment b = Memory.segmentOf(right);
    MemorySegment result = Memory.segmentOf(out);
    Primitive index = Objects.requireNonNull(pair.index);
    int indexAt = pair.value.size();
    boolean lowest = op == PredefinedOp.MINLOC;
    for (long at = 0; at < bytes; at += pair.size) {
      long aAt = leftAt + at;
      long bAt = rightAt + at;
      int order = rank(pair.value, lowest, a, aAt, b, bAt);
      if (order == 0) {
        order = rank(index, true, a, aAt + indexAt, b, bAt + indexAt);
      }
      MemorySegment.copy(order <= 0 ? a : b, order <= 0 ? aAt : bAt, result, outAt + at, pair.size);
    }
  }

  /** Negative if {@code a} wins, positive if {@code b} does. A NaN beats every number. */
  private static int rank(
      Primitive kind, boolean lowest, MemorySegment a, long aAt, MemorySegment b, long bAt) {
    int order;
    if (kind == Primitive.LONG) {
      order = Long.compare(a.get(JAVA_LONG_UNALIGNED, aAt), b.get(JAVA_LONG_UNALIGNED, bAt));
    } else {
      double x = read(kind, a, aAt);
      double y = read(kind, b, bAt);
      if (Double.isNaN(x) || Double.isNaN(y)) {
        return Boolean.compare(Double.isNaN(y), Double.isNaN(x));
      }
      order = x == y ? 0 : Double.compare(x, y);
    }
    return lowest ? order : -order;
  }

  private static double read(Primitive kind, MemorySegment memory, long at) {
    return switch (kind) {
      case SHORT -> memory.get(JAVA_SHORT_UNALIGNED, at);
      case INT -> memory.get(JAVA_INT_UNALIGNED, at);
      case FLOAT -> memory.get(JAVA_FLOAT_UNALIGNED, at);
      default -> memory.get(JAVA_DOUBLE_UNALIGNED, at);
    };
  }
}
