package org.hawser.internal.datatype;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** How a floating-point number lies in bytes. Rounding is to nearest, and ties go to even. */
enum FloatFormat {
  HALF(5, 11, false),
  BFLOAT16(8, 8, false),
  SINGLE(8, 24, false),
  DOUBLE(11, 53, false),
  /** 80 bits, with padding on the most significant side. */
  X87(15, 64, true),
  QUAD(15, 113, false),
  /** The sum of two doubles. The larger comes first in either byte order. */
  DOUBLE_DOUBLE(DOUBLE),
  /** No machine's: it holds every value of the others, which no real format does. */
  DOUBLE_QUAD(QUAD);

  private final int exponentBits;
  private final int precision;
  private final int storedBits;
  private final @Nullable FloatFormat half;

  FloatFormat(int exponentBits, int precision, boolean storesLeadingBit) {
    this.exponentBits = exponentBits;
    this.precision = precision;
    this.storedBits = storesLeadingBit ? precision : precision - 1;
    this.half = null;
  }

  FloatFormat(FloatFormat half) {
    this.exponentBits = half.exponentBits;
    this.precision = half.precision;
    this.storedBits = half.storedBits;
    this.half = half;
  }

  /** The nearest value of this format; an infinity for one that is too large. */
  Real round(Real value) {
    if (!value.isFinite() || value.isZero()) {
      return value;
    } else if (half != null) {
      Real high = half.round(value);
      Real sum = high.isFinite() ? high.plus(half.round(value.plus(high.negated()))) : high;
      return high.isZero() ? high : half.round(sum).isFinite() ? sum : half.round(sum);
    }
    Real rounded = value.roundedTo(unitOf(value));
    return rounded.ceiling() > bias() + 1 ? Real.infinity(value.isNegative()) : rounded;
  }

  Real read(byte[] bytes, int at, int width, boolean isBigEndian) {
    if (half != null) {
      Real high = half.read(bytes, at, width / 2, isBigEndian);
      Real low = half.read(bytes, at + width / 2, width / 2, isBigEndian);
      return low.isZero() || !high.isFinite() ? high : high.plus(low);
    }
    byte[] ordered = new byte[width];
    for (int i = 0; i < width; i++) {
      ordered[i] = bytes[at + (isBigEndian ? i : width - 1 - i)];
    }
    return decode(new BigInteger(1, ordered));
  }

  /** Writes a value that {@link #round} has returned, with zeros for padding. */
  void write(Real value, byte[] bytes, int at, int width, boolean isBigEndian) {
    if (half != null) {
      Real high = half.round(value);
      Real low = value.isFinite() ? value.plus(high.negated()) : Real.ZERO;
      half.write(high, bytes, at, width / 2, isBigEndian);
      half.write(low, bytes, at + width / 2, width / 2, isBigEndian);
      return;
    }
    byte[] bits = encode(value).toByteArray();
    for (int i = 0; i < width; i++) {
      bytes[at + (isBigEndian ? width - 1 - i : i)] =
          i < bits.length ? bits[bits.length - 1 - i] : 0;
    }
  }

  private Real decode(BigInteger bits) {
    boolean isNegative = bits.testBit(storedBits + exponentBits);
    int biased = bits.shiftRight(storedBits).intValue() & topExponent();
    if (biased == topExponent()) {
      BigInteger payload = lowest(bits, precision - 1);
      return payload.signum() == 0
          ? Real.infinity(isNegative)
          : new Real(Real.Kind.NAN, isNegative, payload, 1 - precision);
    }
    BigInteger magnitude = lowest(bits, storedBits);
    if (biased > 0 && storedBits < precision) {
      magnitude = magnitude.setBit(storedBits);
    }
    return new Real(Real.Kind.FINITE, isNegative, magnitude, leastUnit() + Math.max(biased - 1, 0));
  }

  private BigInteger encode(Real value) {
    int biased = 0;
    BigInteger magnitude = BigInteger.ZERO;
    if (!value.isFinite()) {
      biased = topExponent();
      magnitude = value.magnitude().shiftLeft(value.exponent() + precision - 1);
      // A NaN is made quiet, which also keeps a shortened payload from becoming an infinity.
      magnitude =
          (value.isNaN() ? magnitude.setBit(precision - 2) : magnitude).setBit(precision - 1);
    } else if (!value.isZero()) {
      int unit = unitOf(value);
      magnitude = value.roundedTo(unit).magnitude();
      biased = magnitude.bitLength() < precision ? 0 : unit - leastUnit() + 1;
    }
    long top = (value.isNegative() ? 1L << exponentBits : 0) | biased;
    return BigInteger.valueOf(top).shiftLeft(storedBits).or(lowest(magnitude, storedBits));
  }

  /** The exponent of the last place of numbers as large as {@code value}. */
  private int unitOf(Real value) {
    return Math.max(value.ceiling() - precision, leastUnit());
  }

  private int leastUnit() {
    return 2 - bias() - precision;
  }

  private int bias() {
    return topExponent() / 2;
  }

  private int topExponent() {
    return (1 << exponentBits) - 1;
  }

  private static BigInteger lowest(BigInteger bits, int count) {
    return bits.subtract(bits.shiftRight(count).shiftLeft(count));
  }
}
