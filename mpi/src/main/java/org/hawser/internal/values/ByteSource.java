package org.hawser.internal.values;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteOrder;
import java.util.Arrays;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Primitive;

/** Reads what a {@link ByteSink} has written, and believes no count that its bytes cannot hold. */
final class ByteSource {
  private static final int MOST_COUNT_BITS = 35;

  private final byte[] bytes;
  private int position;

  /** Values that have been announced and not yet begun. Each will take a byte at least. */
  private long promised;

  ByteSource(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean isAtEnd() {
    return position == bytes.length;
  }

  byte getByte() {
    require(1);
    return bytes[position++];
  }

  long getNumber(int width) {
    require(width);
    long value = 0;
    for (int i = 0; i < width; i++) {
      value |= (bytes[position++] & 0xFFL) << (Byte.SIZE * i);
    }
    return value;
  }

  long getCount() {
    long count = 0;
    for (int shift = 0; shift < MOST_COUNT_BITS; shift += 7) {
      byte next = getByte();
      count |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return count;
      }
    }
    throw ValueError.damaged("a count has no end");
  }

  /**
   * That many values follow. The caller may allocate for them, and calls {@link #redeem} for each.
   */
  int promise(long values) {
    require(promised + values);
    promised += values;
    return (int) values;
  }

  void redeem() {
    promised--;
  }

  /** Passes over {@code known} if that comes next. */
  boolean skip(byte[] known) {
    int end = position + known.length;
    boolean isNext =
        end <= bytes.length && Arrays.equals(bytes, position, end, known, 0, known.length);
    position = isNext ? end : position;
    return isNext;
  }

  String getString() {
    long count = getCount();
    if (count % 2 == 1) {
      return new String((char[]) getElements(Primitive.CHAR, count / 2));
    }
    require(count / 2);
    int length = (int) (count / 2);
    position += length;
    return new String(bytes, position - length, length, ISO_8859_1);
  }

  Object getElements(Primitive element, long count) {
    long length = count * element.size();
    require(length);
    Object array = element.newArray(length);
    Memory.copy(
        bytes, position, Memory.inOrder(array, element.size(), ByteOrder.LITTLE_ENDIAN), 0, length);
    position += (int) length;
    return array;
  }

  private void require(long more) {
    if (more > bytes.length - position) {
      throw ValueError.damaged("it ends too soon");
    }
  }
}
