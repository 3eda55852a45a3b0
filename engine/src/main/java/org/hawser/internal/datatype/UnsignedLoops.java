package org.hawser.internal.datatype;

/** The maximum and the minimum of unsigned integers. The other operations ignore the sign. */
final class UnsignedLoops {
  private UnsignedLoops() {}

  static void combine(boolean highest, Object a, Object b, Object out, int from, int to) {
    if (a instanceof byte[] x && b instanceof byte[] y && out instanceof byte[] z) {
      for (int i = from; i < to; i++) {
        z[i] = (Byte.compareUnsigned(x[i], y[i]) > 0) == highest ? x[i] : y[i];
      }
    } else if (a instanceof short[] x && b instanceof short[] y && out instanceof short[] z) {
      for (int i = from; i < to; i++) {
        z[i] = (Short.compareUnsigned(x[i], y[i]) > 0) == highest ? x[i] : y[i];
      }
    } else if (a instanceof int[] x && b instanceof int[] y && out instanceof int[] z) {
      for (int i = from; i < to; i++) {
        z[i] = (Integer.compareUnsigned(x[i], y[i]) > 0) == highest ? x[i] : y[i];
      }
    } else {
      long[] x = (long[]) a;
      long[] y = (long[]) b;
      long[] z = (long[]) out;
      for (int i = from; i < to; i++) {
        z[i] = (Long.compareUnsigned(x[i], y[i]) > 0) == highest ? x[i] : y[i];
      }
    }
  }
}
