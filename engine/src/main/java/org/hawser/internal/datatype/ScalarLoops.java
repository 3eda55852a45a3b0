package org.hawser.internal.datatype;

/**
 * The inner loops of the predefined operations. The three arrays of a loop share one index: the
 * compiler cannot tell that they are distinct, and with unlike indices it would not vectorise.
 */
final class ScalarLoops {
  private ScalarLoops() {}

  static void combine(
      PredefinedOp op, BasicType basic, Object a, Object b, Object out, int from, int to) {
    if (out instanceof double[] array) {
      if (op == PredefinedOp.PROD && basic.isComplex()) {
        multiplyComplex((double[]) a, (double[]) b, array, from, to);
      } else {
        combine(op, (double[]) a, (double[]) b, array, from, to);
      }
    } else if (out instanceof int[] array) {
      combine(op, (int[]) a, (int[]) b, array, from, to);
    } else if (out instanceof long[] array) {
      combine(op, (long[]) a, (long[]) b, array, from, to);
    } else if (out instanceof float[] array) {
      if (op == PredefinedOp.PROD && basic.isComplex()) {
        multiplyComplex((float[]) a, (float[]) b, array, from, to);
      } else {
        combine(op, (float[]) a, (float[]) b, array, from, to);
      }
    } else if (out instanceof byte[] array) {
      combine(op, (byte[]) a, (byte[]) b, array, from, to);
    } else if (out instanceof short[] array) {
      combine(op, (short[]) a, (short[]) b, array, from, to);
    } else if (out instanceof char[] array) {
      combine(op, (char[]) a, (char[]) b, array, from, to);
    } else {
      combine(op, (boolean[]) a, (boolean[]) b, (boolean[]) out, from, to);
    }
  }

  private static void combine(PredefinedOp op, byte[] a, byte[] b, byte[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) out[i] = (byte) Math.max(a[i], b[i]);
      }
      case MIN -> {
        for (int i = from; i < to; i++) out[i] = (byte) Math.min(a[i], b[i]);
      }
      case SUM -> {
        for (int i = from; i < to; i++) out[i] = (byte) (a[i] + b[i]);
      }
      case PROD -> {
        for (int i = from; i < to; i++) out[i] = (byte) (a[i] * b[i]);
      }
      case BAND -> {
        for (int i = from; i < to; i++) out[i] = (byte) (a[i] & b[i]);
      }
      case BOR -> {
        for (int i = from; i < to; i++) out[i] = (byte) (a[i] | b[i]);
      }
      case BXOR -> {
        for (int i = from; i < to; i++) out[i] = (byte) (a[i] ^ b[i]);
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) out[i] = (byte) truth(op, a[i] != 0, b[i] != 0);
      }
      default -> throw undefined(op);
    }
  }

  private static void combine(PredefinedOp op, char[] a, char[] b, char[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) out[i] = (char) Math.max(a[i], b[i]);
      }
      case MIN -> {
        for (int i = from; i < to; i++) out[i] = (char) Math.min(a[i], b[i]);
      }
      case SUM -> {
        for (int i = from; i < to; i++) out[i] = (char) (a[i] + b[i]);
      }
      case PROD -> {
        for (int i = from; i < to; i++) out[i] = (char) (a[i] * b[i]);
      }
      case BAND -> {
        for (int i = from; i < to; i++) out[i] = (char) (a[i] & b[i]);
      }
      case BOR -> {
        for (int i = from; i < to; i++) out[i] = (char) (a[i] | b[i]);
      }
      case BXOR -> {
        for (int i = from; i < to; i++) out[i] = (char) (a[i] ^ b[i]);
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) out[i] = (char) truth(op, a[i] != 0, b[i] != 0);
      }
      default -> throw undefined(op);
    }
  }

  private static void combine(
      PredefinedOp op, short[] a, short[] b, short[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) out[i] = (short) Math.max(a[i], b[i]);
      }
      case MIN -> {
        for (int i = from; i < to; i++) out[i] = (short) Math.min(a[i], b[i]);
      }
      case SUM -> {
        for (int i = from; i < to; i++) out[i] = (short) (a[i] + b[i]);
      }
      case PROD -> {
        for (int i = from; i < to; i++) out[i] = (short) (a[i] * b[i]);
      }
      case BAND -> {
        for (int i = from; i < to; i++) out[i] = (short) (a[i] & b[i]);
      }
      case BOR -> {
        for (int i = from; i < to; i++) out[i] = (short) (a[i] | b[i]);
      }
      case BXOR -> {
        for (int i = from; i < to; i++) out[i] = (short) (a[i] ^ b[i]);
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) out[i] = (short) truth(op, a[i] != 0, b[i] != 0);
      }
      default -> throw undefined(op);
    }
  }

  private static void combine(PredefinedOp op, int[] a, int[] b, int[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) out[i] = Math.max(a[i], b[i]);
      }
      case MIN -> {
        for (int i = from; i < to; i++) out[i] = Math.min(a[i], b[i]);
      }
      case SUM -> {
        for (int i = from; i < to; i++) out[i] = a[i] + b[i];
      }
      case PROD -> {
        for (int i = from; i < to; i++) out[i] = a[i] * b[i];
      }
      case BAND -> {
        for (int i = from; i < to; i++) out[i] = a[i] & b[i];
      }
      case BOR -> {
        for (int i = from; i < to; i++) out[i] = a[i] | b[i];
      }
      case BXOR -> {
        for (int i = from; i < to; i++) out[i] = a[i] ^ b[i];
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) out[i] = truth(op, a[i] != 0, b[i] != 0);
      }
      default -> throw undefined(op);
    }
  }

  private static void combine(PredefinedOp op, long[] a, long[] b, long[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) out[i] = Math.max(a[i], b[i]);
      }
      case MIN -> {
        for (int i = from; i < to; i++) out[i] = Math.min(a[i], b[i]);
      }
      case SUM -> {
        for (int i = from; i < to; i++) out[i] = a[i] + b[i];
      }
      case PROD -> {
        for (int i = from; i < to; i++) out[i] = a[i] * b[i];
      }
      case BAND -> {
        for (int i = from; i < to; i++) out[i] = a[i] & b[i];
      }
      case BOR -> {
        for (int i = from; i < to; i++) out[i] = a[i] | b[i];
      }
      case BXOR -> {
        for (int i = from; i < to; i++) out[i] = a[i] ^ b[i];
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) out[i] = truth(op, a[i] != 0, b[i] != 0);
      }
      default -> throw undefined(op);
    }
  }

  private static void combine(
      PredefinedOp op, float[] a, float[] b, float[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) out[i] = Math.max(a[i], b[i]);
      }
      case MIN -> {
        for (int i = from; i < to; i++) out[i] = Math.min(a[i], b[i]);
      }
      case SUM -> {
        for (int i = from; i < to; i++) out[i] = a[i] + b[i];
      }
      case PROD -> {
        for (int i = from; i < to; i++) out[i] = a[i] * b[i];
      }
      default -> throw undefined(op);
    }
  }

  private static void combine(
      PredefinedOp op, double[] a, double[] b, double[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) out[i] = Math.max(a[i], b[i]);
      }
      case MIN -> {
        for (int i = from; i < to; i++) out[i] = Math.min(a[i], b[i]);
      }
      case SUM -> {
        for (int i = from; i < to; i++) out[i] = a[i] + b[i];
      }
      case PROD -> {
        for (int i = from; i < to; i++) out[i] = a[i] * b[i];
      }
      default -> throw undefined(op);
    }
  }

  private static void combine(
      PredefinedOp op, boolean[] a, boolean[] b, boolean[] out, int from, int to) {
    switch (op) {
      case LAND, BAND -> {
        for (int i = from; i < to; i++) out[i] = a[i] && b[i];
      }
      case LOR, BOR -> {
        for (int i = from; i < to; i++) out[i] = a[i] || b[i];
      }
      case LXOR, BXOR -> {
        for (int i = from; i < to; i++) out[i] = a[i] != b[i];
      }
      default -> throw undefined(op);
    }
  }

  private static void multiplyComplex(float[] a, float[] b, float[] out, int from, int to) {
    for (int i = from; i < to; i += 2) {
      float real = a[i] * b[i] - a[i + 1] * b[i + 1];
      out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
      out[i] = real;
    }
  }

  private static void multiplyComplex(double[] a, double[] b, double[] out, int from, int to) {
    for (int i = from; i < to; i += 2) {
      double real = a[i] * b[i] - a[i + 1] * b[i + 1];
      out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
      out[i] = real;
    }
  }

  private static int truth(PredefinedOp op, boolean a, boolean b) {
    boolean result = op == PredefinedOp.LAND ? a && b : op == PredefinedOp.LOR ? a || b : a != b;
    return result ? 1 : 0;
  }

  private static IllegalArgumentException undefined(PredefinedOp op) {
    return new IllegalArgumentException(op + " was not checked against its type");
  }
}
