package org.hawser.internal.datatype;

import java.util.Arrays;

/** MINLOC and MAXLOC on packed pairs. Of equal values, the one with the lower index wins. */
final class PairLoops {
  private PairLoops() {}

  /** Leaves the winners in {@code b}. */
  static void combine(PredefinedOp op, Pair pair, byte[] a, byte[] b, int bytes) {
    int size = (int) pair.size();
    for (int at = 0; at < bytes; at += size) {
      int order = rank(pair.value, op == PredefinedOp.MINLOC, a, b, at);
      if (order == 0) {
        order = rank(pair.index, true, a, b, at + pair.value.width);
      }
      if (order == 0) {
        // Zeros of unlike sign: whichever wins, the order of the ranks must not decide.
        order = Arrays.compare(a, at, at + size, b, at, at + size);
      }
      if (order < 0) {
        System.arraycopy(a, at, b, at, size);
      }
    }
  }

  /** Negative if {@code a} wins, positive if {@code b} does. A NaN beats every number. */
  static int rank(Scalar kind, boolean lowest, byte[] a, byte[] b, int at) {
    int order;
    if (kind.family != BasicType.Family.FLOATING) {
      order = Long.compare(kind.readBits(a, at), kind.readBits(b, at));
    } else if (kind.isSoftFloat()) {
      Real x = kind.readReal(a, at);
      Real y = kind.readReal(b, at);
      if (x.isNaN() || y.isNaN()) {
        return Boolean.compare(y.isNaN(), x.isNaN());
      }
      order = x.compareWith(y);
    } else {
      double x = read(kind, a, at);
      double y = read(kind, b, at);
      if (Double.isNaN(x) || Double.isNaN(y)) {
        return Boolean.compare(Double.isNaN(y), Double.isNaN(x));
      }
      order = x == y ? 0 : Double.compare(x, y);
    }
    return lowest ? order : -order;
  }

  private static double read(Scalar kind, byte[] bytes, int at) {
    long bits = kind.readBits(bytes, at);
    return kind.width == 4 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }
}
