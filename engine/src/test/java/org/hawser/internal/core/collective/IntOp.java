package org.hawser.internal.core.collective;

import java.util.Arrays;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.Reversed;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.UserOp;

/** An operation on ints, with its serial reference. */
enum IntOp {
  SUM,
  /** Composes maps x -> ax + b on 16 bits, which is associative and does not commute. */
  COMPOSE;

  private int apply(int left, int right) {
    if (this == SUM) {
      return left + right;
    }
    int factor = (left >>> 16) | 1;
    return (factor * ((right >>> 16) | 1)) << 16 | ((factor * right + left) & 0xffff);
  }

  ReductionOp on(TypeMap type) {
    return this == SUM
        ? PredefinedOp.SUM
        : new UserOp() {
          @Override
          protected Object allocate(long bytes) {
            return Memory.inOrder(
                Primitive.INT.newArray(bytes), Integer.BYTES, type.representation().order());
          }

          @Override
          protected void apply(Object in, Object inOut, long origin, long count) {
            int[] left = (int[]) Reversed.unwrap(in);
            int[] right = (int[]) Reversed.unwrap(inOut);
            int step = (int) type.extent() / 4;
            for (int i = 0; i < count * step; i += step) {
              right[i] = IntOp.this.apply(left[i], right[i]);
            }
          }
        };
  }

  /** The reduction of the data of the first {@code ranks}, from left to right. */
  int[] serially(int ranks, int count) {
    int[] result = Trial.data(0, 0, count);
    for (int rank = 1; rank < ranks; rank++) {
      int[] next = Trial.data(rank, 0, count);
      Arrays.setAll(result, i -> apply(result[i], next[i]));
    }
    return result;
  }
}
