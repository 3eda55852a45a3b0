package org.hawser.internal.collective;

import java.util.Arrays;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.Reduction;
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

  Reduction on(TypeMap type) {
    return this == SUM
        ? PredefinedOp.SUM
        : new UserOp() {
          @Override
          protected Object allocate(long bytes) {
            return Primitive.INT.newArray(bytes);
          }

          @Override
          protected void apply(Object in, Object inOut, long origin, long count) {
            int step = (int) type.extent() / 4;
            for (int i = 0; i < count * step; i += step) {
              ((int[]) inOut)[i] = IntOp.this.apply(((int[]) in)[i], ((int[]) inOut)[i]);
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
