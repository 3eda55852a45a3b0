package org.hawser.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;

/**
 * Copies bytes between pieces of <em>memory</em>: an array of any primitive type, a {@link
 * MemorySegment}, or a {@link Reversed} view of either. Offsets count bytes in native order, and
 * every access is checked. Arrays stay unwrapped so that a copy of whole elements allocates
 * nothing.
 */
public final class Memory {
  private Memory() {}

  /** Copies {@code bytes}; the two ranges may overlap. An empty range may lie anywhere. */
  public static void copy(Object from, long fromOffset, Object to, long toOffset, long bytes) {
    if (bytes == 0) {
      return;
    }
    if (to instanceof MemorySegment segment) {
      copyToSegment(from, fromOffset, segment, toOffset, bytes);
    } else if (from instanceof MemorySegment segment) {
      copyToArray(segment, fromOffset, to, toOffset, bytes);
    } else {
      copyBetweenArrays(from, fromOffset, to, toOffset, bytes);
    }
  }

  /** The capacity in bytes. */
  public static long sizeOf(Object memory) {
    Primitive element = Primitive.ofArray(memory);
    if (element != null) {
      return (long) Array.getLength(memory) << element.shift;
    }
    return memory instanceof MemorySegment segment
        ? segment.byteSize()
        : sizeOf(((Reversed) memory).memory());
  }

  /**
   * Shows memory whose elements of {@code width} bytes are in native order as if in {@code order}.
   */
  public static Object inOrder(Object memory, int width, ByteOrder order) {
    return width == 1 || order.equals(ByteOrder.nativeOrder())
        ? memory
        : new Reversed(memory, width);
  }

  /** Whether {@link #segmentOf} can view it. */
  static boolean hasSegment(Object memory) {
    return !(memory instanceof boolean[] || memory instanceof Reversed);
  }

  /** Views memory as a segment, unless it is a {@code boolean[]} or reversed. */
  public static MemorySegment segmentOf(Object memory) {
    if (memory instanceof byte[] array) {
      return MemorySegment.ofArray(array);
    } else if (memory instanceof double[] array) {
      return MemorySegment.ofArray(array);
    } else if (memory instanceof int[] array) {
      return MemorySegment.ofArray(array);
    } else if (memory instanceof long[] array) {
      return MemorySegment.ofArray(array);
    } else if (memory instanceof float[] array) {
      return MemorySegment.ofArray(array);
    } else if (memory instanceof short[] array) {
      return MemorySegment.ofArray(array);
    } else if (memory instanceof char[] array) {
      return MemorySegment.ofArray(array);
    }
    return (MemorySegment) memory;
  }

  // Each branch names its layout as a constant, which lets the compiler fold the JDK's checks.
  private static void copyToSegment(Object from, long at, MemorySegment to, long toAt, long bytes) {
    long bits = at | bytes;
    if (from instanceof byte[] array) {
      MemorySegment.copy(array, index(at, 0), to, ValueLayout.JAVA_BYTE, toAt, index(bytes, 0));
    } else if (from instanceof double[] array && (bits & 7) == 0) {
      MemorySegment.copy(
          array, index(at, 3), to, ValueLayout.JAVA_DOUBLE_UNALIGNED, toAt, index(bytes, 3));
    } else if (from instanceof int[] array && (bits & 3) == 0) {
      MemorySegment.copy(
          array, index(at, 2), to, ValueLayout.JAVA_INT_UNALIGNED, toAt, index(bytes, 2));
    } else if (from instanceof long[] array && (bits & 7) == 0) {
      MemorySegment.copy(
          array, index(at, 3), to, ValueLayout.JAVA_LONG_UNALIGNED, toAt, index(bytes, 3));
    } else if (from instanceof float[] array && (bits & 3) == 0) {
      MemorySegment.copy(
          array, index(at, 2), to, ValueLayout.JAVA_FLOAT_UNALIGNED, toAt, index(bytes, 2));
    } else if (from instanceof short[] array && (bits & 1) == 0) {
      MemorySegment.copy(
          array, index(at, 1), to, ValueLayout.JAVA_SHORT_UNALIGNED, toAt, index(bytes, 1));
    } else if (from instanceof char[] array && (bits & 1) == 0) {
      MemorySegment.copy(
          array, index(at, 1), to, ValueLayout.JAVA_CHAR_UNALIGNED, toAt, index(bytes, 1));
    } else if (from instanceof boolean[] flags) {
      for (int i = 0; i < bytes; i++) {
        to.set(ValueLayout.JAVA_BOOLEAN, toAt + i, flags[index(at + i, 0)]);
      }
    } else if (from instanceof Reversed) {
      Reversed.copy(from, at, to, toAt, bytes);
    } else {
      MemorySegment.copy(segmentOf(from), at, to, toAt, bytes);
    }
  }

  private static void copyToArray(MemorySegment from, long fromAt, Object to, long at, long bytes) {
    long bits = at | bytes;
    if (to instanceof byte[] array) {
      MemorySegment.copy(from, ValueLayout.JAVA_BYTE, fromAt, array, index(at, 0), index(bytes, 0));
    } else if (to instanceof double[] array && (bits & 7) == 0) {
      MemorySegment.copy(
          from, ValueLayout.JAVA_DOUBLE_UNALIGNED, fromAt, array, index(at, 3), index(bytes, 3));
    } else if (to instanceof int[] array && (bits & 3) == 0) {
      MemorySegment.copy(
          from, ValueLayout.JAVA_INT_UNALIGNED, fromAt, array, index(at, 2), index(bytes, 2));
    } else if (to instanceof long[] array && (bits & 7) == 0) {
      MemorySegment.copy(
          from, ValueLayout.JAVA_LONG_UNALIGNED, fromAt, array, index(at, 3), index(bytes, 3));
    } else if (to instanceof float[] array && (bits & 3) == 0) {
      MemorySegment.copy(
          from, ValueLayout.JAVA_FLOAT_UNALIGNED, fromAt, array, index(at, 2), index(bytes, 2));
    } else if (to instanceof short[] array && (bits & 1) == 0) {
      MemorySegment.copy(
          from, ValueLayout.JAVA_SHORT_UNALIGNED, fromAt, array, index(at, 1), index(bytes, 1));
    } else if (to instanceof char[] array && (bits & 1) == 0) {
      MemorySegment.copy(
          from, ValueLayout.JAVA_CHAR_UNALIGNED, fromAt, array, index(at, 1), index(bytes, 1));
    } else if (to instanceof boolean[] flags) {
      for (int i = 0; i < bytes; i++) {
        flags[index(at + i, 0)] = from.get(ValueLayout.JAVA_BYTE, fromAt + i) != 0;
      }
    } else if (to instanceof Reversed) {
      Reversed.copy(from, fromAt, to, at, bytes);
    } else {
      MemorySegment.copy(from, fromAt, segmentOf(to), at, bytes);
    }
  }

  private static void copyBetweenArrays(Object from, long fromAt, Object to, long at, long bytes) {
    Primitive shared = from.getClass() == to.getClass() ? Primitive.ofArray(to) : null;
    if (shared != null && ((fromAt | at | bytes) & (shared.size() - 1)) == 0) {
      int shift = shared.shift;
      System.arraycopy(from, index(fromAt, shift), to, index(at, shift), index(bytes, shift));
    } else if (from instanceof Reversed || to instanceof Reversed) {
      Reversed.copy(from, fromAt, to, at, bytes);
    } else if (!(to instanceof boolean[])) {
      copyToSegment(from, fromAt, segmentOf(to), at, bytes);
    } else {
      copyToArray(segmentOf(from), fromAt, to, at, bytes);
    }
  }

  private static int index(long bytes, int elementShift) {
    return Math.toIntExact(bytes >> elementShift);
  }
}
