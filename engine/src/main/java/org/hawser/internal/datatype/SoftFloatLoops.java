package org.hawser.internal.datatype;

/**
 * The operations on formats that Java lacks. Each step is exact and then rounded, as in IEEE 754.
 */
final class SoftFloatLoops {
  private SoftFloatLoops() {}

  /** Leaves the results in {@code b}. */
  static void combine(PredefinedOp op, Scalar kind, byte[] a, byte[] b, int bytes) {
    boolean multipliesComplex = op == PredefinedOp.PROD && kind.kind.isComplex();
    for (int at = 0; at < bytes; at += multipliesComplex ? 2 * kind.width : kind.width) {
      if (multipliesComplex) {
        multiplyComplex(kind, a, b, at);
      } else if (op == PredefinedOp.SUM || op == PredefinedOp.PROD) {
        Real x = kind.readReal(a, at);
        Real y = kind.readReal(b, at);
        kind.writeReal(kind.round(op == PredefinedOp.SUM ? x.plus(y) : x.times(y)), b, at);
      } else if (wins(kind, op == PredefinedOp.MIN, a, b, at)) {
        System.arraycopy(a, at, b, at, kind.width);
      }
    }
  }

  /** As in Java, the negative zero is the lower. */
  private static boolean wins(Scalar kind, boolean lowest, byte[] a, byte[] b, int at) {
    int order = PairLoops.rank(kind, lowest, a, b, at);
    return order == 0 ? kind.readReal(a, at).isNegative() == lowest : order < 0;
  }

  private static void multiplyComplex(Scalar kind, byte[] a, byte[] b, int at) {
    Real p = kind.readReal(a, at);
    Real q = kind.readReal(a, at + kind.width);
    Real r = kind.readReal(b, at);
    Real s = kind.readReal(b, at + kind.width);
    Real real = kind.round(p.times(r)).plus(kind.round(q.times(s)).negated());
    Real imaginary = kind.round(p.times(s)).plus(kind.round(q.times(r)));
    kind.writeReal(kind.round(real), b, at);
    kind.writeReal(kind.round(imaginary), b, at + kind.width);
  }
}
