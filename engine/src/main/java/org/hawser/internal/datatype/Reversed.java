package org.hawser.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * {@linkplain Memory Memory} as a machine of the other byte order would hold the same values: the
 * bytes of each element of {@code width} 2, 4 or 8 come in reverse.
 */
public record Reversed(Object memory, int width) {
  private static final int STAGE_BYTES = 8192;

  private static final ByteOrder OTHER_ORDER =
      ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;

  private static final ValueLayout SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(OTHER_ORDER);
  private static final ValueLayout INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(OTHER_ORDER);
  private static final ValueLayout LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(OTHER_ORDER);

  /** The memory itself, if it is seen in reverse, and otherwise what was given. */
  public static Object unwrap(Object memory) {
    return memory instanceof Reversed reversed ? reversed.memory : memory;
  }

  /** {@link Memory#copy}, where either side is reversed. */
  static void copy(Object from, long fromAt, Object to, long toAt, long bytes) {
    if (from instanceof Reversed reversed && Memory.hasSegment(to)) {
      reversed.move(fromAt, Memory.segmentOf(to), toAt, bytes, true);
    } else if (to instanceof Reversed reversed && Memory.hasSegment(from)) {
      reversed.move(toAt, Memory.segmentOf(from), fromAt, bytes, false);
    } else {
      byte[] stage = new byte[(int) Math.min(bytes, STAGE_BYTES)];
      for (long done = 0; done < bytes; done += stage.length) {
        long length = Math.min(stage.length, bytes - done);
        // Backwards, if that is what overlapping ranges need.
        long at = toAt > fromAt ? bytes - done - length : done;
        Memory.copy(from, fromAt + at, stage, 0, length);
        Memory.copy(stage, 0, to, toAt + at, length);
      }
    }
  }

  /** Copies whole elements of {@code width} 2, 4 or 8, and reverses each. */
  static void swap(
      MemorySegment from, long fromAt, MemorySegment to, long toAt, long bytes, int width) {
    ValueLayout other = width == 2 ? SHORT : width == 4 ? INT : LONG;
    ValueLayout own =
        switch (width) {
          case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED;
          case 4 -> ValueLayout.JAVA_INT_UNALIGNED;
          default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
    MemorySegment.copy(from, own, fromAt, to, other, toAt, bytes / width);
  }

  private void move(long at, MemorySegment plain, long plainAt, long bytes, boolean reads) {
    MemorySegment own = Memory.segmentOf(memory);
    for (long done = 0; done < bytes; ) {
      long here = at + done;
      long whole = here % width == 0 ? (bytes - done) / width * width : 0;
      if (whole > 0 && reads) {
        swap(own, here, plain, plainAt + done, whole, width);
      } else if (whole > 0) {
        swap(plain, plainAt + done, own, here, whole, width);
      } else if (reads) {
        MemorySegment.copy(own, here ^ (width - 1), plain, plainAt + done, 1);
      } else {
        MemorySegment.copy(plain, plainAt + done, own, here ^ (width - 1), 1);
      }
      done += Math.max(whole, 1);
    }
  }
}
