package org.hawser.internal.datatype;

/**
 * The usual reductions of a few numbers. The compiler shapes a loop by the lengths that it has
 * seen, so if these went through {@link ScalarLoops}, it would not vectorise that for long vectors.
 */
final class ShortLoops {
  private static final int MOST_ELEMENTS = 16;

  private ShortLoops() {}

  /** Like {@link ScalarLoops#combine}, but returns false for what it leaves to that. */
  static boolean combine(PredefinedOp op, Object a, Object b, Object out, int from, int to) {
    boolean adds = op == PredefinedOp.SUM;
    boolean isMax = op == PredefinedOp.MAX;
    if (to - from > MOST_ELEMENTS || !(adds || isMax || op == PredefinedOp.MIN)) {
      return false;
    } else if (out instanceof double[] z && a instanceof double[] x && b instanceof double[] y) {
      for (int i = from; i < to; i++) {
        z[i] = adds ? x[i] + y[i] : isMax ? Math.max(x[i], y[i]) : Math.min(x[i], y[i]);
      }
    } else if (out instanceof float[] z && a instanceof float[] x && b instanceof float[] y) {
      for (int i = from; i < to; i++) {
        z[i] = adds ? x[i] + y[i] : isMax ? Math.max(x[i], y[i]) : Math.min(x[i], y[i]);
      }
    } else if (out instanceof int[] z && a instanceof int[] x && b instanceof int[] y) {
      for (int i = from; i < to; i++) {
        z[i] = adds ? x[i] + y[i] : isMax ? Math.max(x[i], y[i]) : Math.min(x[i], y[i]);
      }
    } else if (out instanceof long[] z && a instanceof long[] x && b instanceof long[] y) {
      for (int i = from; i < to; i++) {
        z[i] = adds ? x[i] + y[i] : isMax ? Math.max(x[i], y[i]) : Math.min(x[i], y[i]);
      }
    } else {
      return false;
    }
    return true;
  }
}
