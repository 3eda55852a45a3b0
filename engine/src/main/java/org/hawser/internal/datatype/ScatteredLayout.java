package org.hawser.internal.datatype;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The layout of a type that is not dense. */
final class ScatteredLayout extends TypeLayout {
  ScatteredLayout(TypeMap type, boolean isVerbatim) {
    super(type, isVerbatim);
  }

  @Override
  public void pack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    type.walkItems(origin, type.extent(), position, bytes, new Mover(buffer, packed, offset, true));
  }

  @Override
  public void unpack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    Mover mover = new Mover(buffer, packed, offset, false);
    type.walkItems(origin, type.extent(), position, bytes, mover);
  }

  /** Copies blocks. Those of one word, as in a matrix's column, get loops of their own. */
  private static final class Mover extends Walker {
    private final Object buffer;
    private final Object packed;
    private final boolean packs;
    private long next;

    Mover(Object buffer, Object packed, long offset, boolean packs) {
      super(false);
      this.buffer = buffer;
      this.packed = Memory.hasSegment(packed) ? Memory.segmentOf(packed) : packed;
      this.packs = packs;
      this.next = offset;
    }

    @Override
    void blocks(@Nullable Scalar leaf, long offset, long length, long count, long stride) {
      if ((length == 4 || length == 8)
          && packed instanceof MemorySegment words
          && Memory.hasSegment(buffer)) {
        moveWords(words, offset, length, count, stride);
      } else {
        for (long i = 0; i < count; i++) {
          if (packs) {
            Memory.copy(buffer, offset + i * stride, packed, next + i * length, length);
          } else {
            Memory.copy(packed, next + i * length, buffer, offset + i * stride, length);
          }
        }
      }
      next += count * length;
    }

    private void moveWords(MemorySegment words, long offset, long length, long count, long stride) {
      if (buffer instanceof double[] array && ((offset | stride | length) & 7) == 0) {
        moveDoubles(array, (int) (offset >> 3), (int) (stride >> 3), words, count);
      } else if (packs) {
        copyWords(Memory.segmentOf(buffer), offset, stride, words, next, length, length, count);
      } else {
        copyWords(words, next, length, Memory.segmentOf(buffer), offset, stride, length, count);
      }
    }

    private void moveDoubles(double[] array, int first, int step, MemorySegment words, long count) {
      long at = next;
      int index = first;
      for (long i = 0; i < count; i++, index += step) {
        if (packs) {
          words.set(JAVA_DOUBLE_UNALIGNED, at + 8 * i, array[index]);
        } else {
          array[index] = words.get(JAVA_DOUBLE_UNALIGNED, at + 8 * i);
        }
      }
    }

    private static void copyWords(
        MemorySegment from,
        long fromAt,
        long fromStride,
        MemorySegment to,
        long toAt,
        long toStride,
        long length,
        long count) {
      for (long i = 0; i < count; i++) {
        long source = fromAt + i * fromStride;
        long target = toAt + i * toStride;
        if (length == 8) {
          to.set(JAVA_LONG_UNALIGNED, target, from.get(JAVA_LONG_UNALIGNED, source));
        } else {
          to.set(JAVA_INT_UNALIGNED, target, from.get(JAVA_INT_UNALIGNED, source));
        }
      }
    }
  }
}
