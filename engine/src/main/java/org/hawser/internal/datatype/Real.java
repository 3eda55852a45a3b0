package org.hawser.internal.datatype;

import java.math.BigInteger;

/**
 * A floating-point value of any format, with exact arithmetic. A finite one is {@code magnitude *
 * 2^exponent}. A NaN keeps its payload there, as a fraction below 1.
 */
record Real(Kind kind, boolean isNegative, BigInteger magnitude, int exponent) {
  enum Kind {
    FINITE,
    INFINITE,
    NAN
  }

  static final Real ZERO = new Real(Kind.FINITE, false, BigInteger.ZERO, 0);
  private static final Real NAN = new Real(Kind.NAN, false, BigInteger.ZERO, 0);

  static Real infinity(boolean isNegative) {
    return new Real(Kind.INFINITE, isNegative, BigInteger.ZERO, 0);
  }

  boolean isFinite() {
    return kind == Kind.FINITE;
  }

  boolean isNaN() {
    return kind == Kind.NAN;
  }

  boolean isZero() {
    return isFinite() && magnitude.signum() == 0;
  }

  Real negated() {
    return new Real(kind, !isNegative, magnitude, exponent);
  }

  Real plus(Real other) {
    if (isNaN() || other.isNaN()) {
      return isNaN() ? this : other;
    } else if (!isFinite() || !other.isFinite()) {
      return isFinite() ? other : other.isFinite() || isNegative == other.isNegative ? this : NAN;
    } else if (isZero() != other.isZero()) {
      return isZero() ? other : this;
    }
    int least = Math.min(exponent, other.exponent);
    BigInteger sum = scaledTo(least).add(other.scaledTo(least));
    boolean negative = sum.signum() == 0 ? isNegative && other.isNegative : sum.signum() < 0;
    return new Real(Kind.FINITE, negative, sum.abs(), least);
  }

  Real times(Real other) {
    boolean negative = isNegative != other.isNegative;
    if (isNaN() || other.isNaN()) {
      return isNaN() ? this : other;
    } else if (!isFinite() || !other.isFinite()) {
      return isZero() || other.isZero() ? NAN : infinity(negative);
    }
    return new Real(
        Kind.FINITE, negative, magnitude.multiply(other.magnitude), exponent + other.exponent);
  }

  /** Orders two values that are not NaN. The zeros are equal. */
  int compareWith(Real other) {
    Real difference = plus(other.negated());
    return difference.isZero() || difference.isNaN() ? 0 : difference.isNegative ? -1 : 1;
  }

  /** The nearest multiple of {@code 2^unit}, and of two the even one, for a finite value. */
  Real roundedTo(int unit) {
    int dropped = unit - exponent;
    BigInteger kept = magnitude.shiftRight(dropped);
    if (dropped > 0
        && magnitude.testBit(dropped - 1)
        && (kept.testBit(0) || magnitude.getLowestSetBit() < dropped - 1)) {
      kept = kept.add(BigInteger.ONE);
    }
    return new Real(Kind.FINITE, isNegative, kept, unit);
  }

  /** A finite value that is not zero is below {@code 2^ceiling}, and at least half of that. */
  int ceiling() {
    return magnitude.bitLength() + exponent;
  }

  private BigInteger scaledTo(int unit) {
    return (isNegative ? magnitude.negate() : magnitude).shiftLeft(exponent - unit);
  }
}
