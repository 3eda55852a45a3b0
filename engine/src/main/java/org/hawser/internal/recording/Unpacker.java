package org.hawser.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;

/** Reads what a {@link Packer} wrote. */
final class Unpacker {
  private final byte[] bytes;
  private int position;

  Unpacker(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean hasMore() {
    return position < bytes.length;
  }

  long number() throws ProtocolException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && hasMore(); shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
    throw new ProtocolException("a record that is cut short");
  }

  /** A number from 0 up to, but not including, {@code limit}. */
  int below(int limit) throws ProtocolException {
    long value = number();
    if (value < 0 || value >= limit) {
      throw new ProtocolException("a record with " + value + " where less than " + limit + " fits");
    }
    return (int) value;
  }

  /** The number of items that follow, each of a byte or more. */
  int count() throws ProtocolException {
    return below(bytes.length - position);
  }

  String text() throws ProtocolException {
    int length = count();
    if (length > bytes.length - position) {
      throw new ProtocolException("a record that is cut short");
    }
    position += length;
    return new String(bytes, position - length, length, UTF_8);
  }
}
