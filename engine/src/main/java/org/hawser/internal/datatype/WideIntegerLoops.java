package org.hawser.internal.datatype;

import java.math.BigInteger;

/** The operations on integers and flags of 128 bits. */
final class WideIntegerLoops {
  private WideIntegerLoops() {}

  /** Leaves the results in {@code b}. */
  static void combine(PredefinedOp op, Scalar kind, byte[] a, byte[] b, int bytes) {
    for (int at = 0; at < bytes; at += kind.width) {
      BigInteger result = apply(op, read(kind, a, at), read(kind, b, at));
      for (int i = 0; i < kind.width; i++) {
        b[at + (kind.isBigEndian ? kind.width - 1 - i : i)] =
            result.shiftRight(Byte.SIZE * i).byteValue();
      }
    }
  }

  private static BigInteger apply(PredefinedOp op, BigInteger x, BigInteger y) {
    return switch (op) {
      case MAX -> x.max(y);
      case MIN -> x.min(y);
      case SUM -> x.add(y);
      case PROD -> x.multiply(y);
      case BAND -> x.and(y);
      case BOR -> x.or(y);
      case BXOR -> x.xor(y);
      case LAND -> truthOf(x).and(truthOf(y));
      case LOR -> truthOf(x).or(truthOf(y));
      case LXOR -> truthOf(x).xor(truthOf(y));
      default -> throw new IllegalArgumentException(op + " is not defined on integers");
    };
  }

  private static BigInteger truthOf(BigInteger value) {
    return value.signum() == 0 ? BigInteger.ZERO : BigInteger.ONE;
  }

  private static BigInteger read(Scalar kind, byte[] bytes, int at) {
    byte[] ordered = new byte[kind.width];
    for (int i = 0; i < kind.width; i++) {
      ordered[i] = bytes[at + (kind.isBigEndian ? i : kind.width - 1 - i)];
    }
    return new BigInteger(ordered);
  }
}
