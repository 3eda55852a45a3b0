package org.hawser.system.programs;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Lays out C values from the fields of a machine word, as the manual describes them. */
record CValues(int word) {
  ByteOrder order() {
    return (word >> 28) == 1 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  int longBytes() {
    return 4 << (word >> 22 & 3);
  }

  byte[] longs(long... values) {
    ByteBuffer all = ByteBuffer.allocate(values.length * longBytes());
    for (long value : values) {
      all.put(integer(BigInteger.valueOf(value), longBytes()));
    }
    return all.array();
  }

  long longAt(ByteBuffer buffer) {
    return longBytes() == 4 ? buffer.getInt(0) : buffer.getLong(0);
  }

  byte[] bool(int value) {
    return integer(BigInteger.valueOf(value), 1 << (word >> 18 & 3));
  }

  byte[] logical(int value) {
    return integer(BigInteger.valueOf(value), 1 << (word >> 16 & 3));
  }

  /** For a positive, normal value. */
  byte[] longDouble(double value) {
    int width = 8 + 4 * (word >> 14 & 3);
    BigInteger exponent = BigInteger.valueOf(Math.getExponent(value) + 16_383L);
    BigInteger fraction = BigInteger.valueOf(Double.doubleToLongBits(value) & ((1L << 52) - 1));
    return switch (word >> 9 & 7) {
      case 1 -> integer(exponent.shiftLeft(64).or(fraction.shiftLeft(11)).setBit(63), width);
      case 5 -> integer(exponent.shiftLeft(112).or(fraction.shiftLeft(60)), width);
      default -> ByteBuffer.allocate(width).order(order()).putDouble(value).array();
    };
  }

  byte[] ordered(byte[] bigEndian) {
    return integer(new BigInteger(1, bigEndian), bigEndian.length);
  }

  private byte[] integer(BigInteger value, int width) {
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[order().equals(ByteOrder.BIG_ENDIAN) ? width - 1 - i : i] =
          value.shiftRight(8 * i).byteValue();
    }
    return bytes;
  }
}
