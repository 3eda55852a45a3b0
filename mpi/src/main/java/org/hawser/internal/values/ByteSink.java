package org.hawser.internal.values;

import java.nio.ByteOrder;
import java.util.Arrays;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Primitive;

/** The bytes of a message, as they are written. */
final class ByteSink {
  private static final int FIRST_BYTES = 128;

  private byte[] bytes = new byte[FIRST_BYTES];
  private final int mostBytes;
  private int size;

  ByteSink() {
    this(ValueCodec.MOST_BYTES);
  }

  ByteSink(int mostBytes) {
    this.mostBytes = mostBytes;
  }

  void putByte(int value) {
    makeRoom(1);
    bytes[size++] = (byte) value;
  }

  /** The lowest {@code width} bytes. */
  void putNumber(long value, int width) {
    makeRoom(width);
    for (int i = 0; i < width; i++) {
      bytes[size++] = (byte) (value >>> (Byte.SIZE * i));
    }
  }

  void putCount(long count) {
    long rest = count;
    for (; rest > 0x7F; rest >>>= 7) {
      putByte((int) rest | 0x80);
    }
    putByte((int) rest);
  }

  void putBytes(byte[] given) {
    makeRoom(given.length);
    System.arraycopy(given, 0, bytes, size, given.length);
    size += given.length;
  }

  /** UTF-8 would lose a surrogate that stands alone. */
  void putString(String text) {
    int start = size;
    int length = text.length();
    putCount(2L * length);
    makeRoom(length);
    int all = 0;
    for (int i = 0; i < length; i++) {
      char next = text.charAt(i);
      all |= next;
      bytes[size + i] = (byte) next;
    }
    size += length;
    if (all > 0xFF) {
      size = start;
      putCount(2L * length + 1);
      putElements(text.toCharArray(), Primitive.CHAR, length);
    }
  }

  void putElements(Object array, Primitive element, int count) {
    long length = (long) count * element.size();
    makeRoom(length);
    Memory.copy(
        Memory.inOrder(array, element.size(), ByteOrder.LITTLE_ENDIAN), 0, bytes, size, length);
    size += (int) length;
  }

  byte[] toArray() {
    return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
  }

  private void makeRoom(long more) {
    if (more > bytes.length - size) {
      long needed = size + more;
      if (needed > mostBytes) {
        throw new ValueError(
            "the value takes more than 1 GiB, which only an array of primitives or a Slice may");
      }
      bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) needed, mostBytes));
    }
  }
}
