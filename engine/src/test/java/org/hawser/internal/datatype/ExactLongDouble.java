package org.hawser.internal.datatype;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/**
 * The reference for one machine's {@code long double}, which shares no code with the product. A
 * finite value is a whole number of units of 2^-{@value #POINT}.
 */
record ExactLongDouble(String machine, Kind kind, int width, ByteOrder order) {
  private static final int POINT = 16_500;

  enum Kind {
    DOUBLE(53, 11),
    X87(64, 15),
    QUAD(113, 15),
    PAIR(53, 11);

    final int precision;
    final int exponentBits;

    Kind(int precision, int exponentBits) {
      this.precision = precision;
      this.exponentBits = exponentBits;
    }

    int bias() {
      return (1 << (exponentBits - 1)) - 1;
    }

    int fieldBits() {
      return this == X87 ? precision : precision - 1;
    }
  }

  TypeMap type() {
    return Representation.parse(machine).type(BasicType.LONG_DOUBLE);
  }

  /** Null for an infinity or a NaN. */
  BigInteger valueOf(byte[] bytes) {
    if (kind != Kind.PAIR) {
      return valueOf(bitsOf(bytes, 0, width));
    }
    BigInteger high = valueOf(bitsOf(bytes, 0, 8));
    return high == null ? null : high.add(valueOf(bitsOf(bytes, 8, 8)));
  }

  boolean isNegative(byte[] bytes) {
    return bitsOf(bytes, 0, kind == Kind.PAIR ? 8 : width).testBit(signAt());
  }

  /** Null if it overflows. */
  BigInteger nearest(BigInteger value) {
    BigInteger high = nearestSingle(value);
    if (kind != Kind.PAIR || high == null) {
      return high;
    }
    BigInteger sum = high.add(nearestSingle(value.subtract(high)));
    return nearestSingle(sum) == null ? null : sum;
  }

  /** A finite value, often near where another format overflows, underflows or has a tie. */
  byte[] random(Random random) {
    int[] edges = {0, 0, 1023, -1022, -1074, -969, 16_383, -16_382};
    int exponent =
        edges[random.nextInt(edges.length)]
            + random.nextInt(-70, 70) / (random.nextBoolean() ? 1 : 35);
    int biased = Math.clamp((long) exponent + kind.bias(), 0, 2 * kind.bias());
    BigInteger field = new BigInteger(kind.precision - 1, random);
    int cut = new int[] {0, 10, 11, 48, 49, 59, 60, random.nextInt(112)}[random.nextInt(8)];
    field = random.nextInt(8) == 0 ? ONE.shiftLeft(kind.precision - 1).subtract(ONE) : field;
    field = field.shiftRight(cut).shiftLeft(cut);
    field = kind == Kind.X87 && biased > 0 ? field.setBit(63) : field;
    BigInteger bits = BigInteger.valueOf(biased).shiftLeft(kind.fieldBits()).or(field);
    bits = random.nextBoolean() ? bits.setBit(signAt()) : bits;
    if (kind == Kind.PAIR) {
      double high = Double.longBitsToDouble(bits.longValue());
      double low = Math.scalb(Math.ulp(high) * random.nextDouble(-0.2, 0.2), -cut * cut / 9);
      return ByteBuffer.allocate(16).order(order).putDouble(high).putDouble(low + 0.0).array();
    }
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[order.equals(ByteOrder.BIG_ENDIAN) ? width - 1 - i : i] =
          bits.shiftRight(8 * i).byteValue();
    }
    return bytes;
  }

  private BigInteger nearestSingle(BigInteger value) {
    BigInteger size = value.abs();
    int least = POINT + 1 - kind.bias() - (kind.precision - 1);
    BigInteger step = ONE.shiftLeft(Math.max(least, size.bitLength() - kind.precision));
    BigInteger[] steps = size.divideAndRemainder(step);
    int side = steps[1].shiftLeft(1).compareTo(step);
    boolean goesUp = side > 0 || (side == 0 && steps[0].testBit(0));
    BigInteger rounded = steps[0].add(goesUp ? ONE : ZERO).multiply(step);
    if (rounded.compareTo(ONE.shiftLeft(POINT + kind.bias() + 1)) >= 0) {
      return null;
    }
    return value.signum() < 0 ? rounded.negate() : rounded;
  }

  private BigInteger valueOf(BigInteger bits) {
    BigInteger[] parts =
        bits.clearBit(signAt()).divideAndRemainder(ONE.shiftLeft(kind.fieldBits()));
    int biased = parts[0].intValueExact();
    if (biased == 2 * kind.bias() + 1) {
      return null;
    }
    BigInteger digits =
        biased > 0 && kind != Kind.X87 ? parts[1].setBit(kind.fieldBits()) : parts[1];
    BigInteger size =
        digits.shiftLeft(POINT + Math.max(biased, 1) - kind.bias() - (kind.precision - 1));
    return bits.testBit(signAt()) ? size.negate() : size;
  }

  private int signAt() {
    return kind.fieldBits() + kind.exponentBits;
  }

  private BigInteger bitsOf(byte[] bytes, int start, int length) {
    BigInteger bits = ZERO;
    for (int i = 0; i < length; i++) {
      int at = start + (order.equals(ByteOrder.BIG_ENDIAN) ? i : length - 1 - i);
      bits = bits.shiftLeft(8).or(BigInteger.valueOf(bytes[at] & 0xff));
    }
    return bits;
  }
}
