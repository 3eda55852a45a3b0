package org.hawser.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * MPI's portable representation: big-endian, without padding. Java's primitives keep their sizes in
 * it. The caller has checked the bounds on both sides.
 */
public final class External32 {
  private External32() {}

  /** The bytes that {@code count} items take. */
  public static long size(TypeMap type, long count) {
    return type.packedSize(count);
  }

  /** Writes {@code count} items at {@code origin} to {@code packed} at {@code offset}. */
  public static void pack(
      Object buffer, long origin, long count, TypeMap type, Object packed, long offset) {
    Converter converter = new Converter(buffer, packed, offset, true);
    type.walkItems(origin, type.extent(), 0, type.packedSize(count), converter);
  }

  /** The reverse of {@link #pack}. */
  public static void unpack(
      Object buffer, long origin, long count, TypeMap type, Object packed, long offset) {
    Converter converter = new Converter(buffer, packed, offset, false);
    type.walkItems(origin, type.extent(), 0, type.packedSize(count), converter);
  }

  /** Fills {@code packed} with the items' bytes from {@code position} on, in whole elements. */
  public static void packRange(TypedItems items, long position, MemorySegment packed) {
    convertRange(items, position, packed, true);
  }

  /** The reverse of {@link #packRange}. */
  public static void unpackRange(TypedItems items, long position, MemorySegment packed) {
    convertRange(items, position, packed, false);
  }

  private static void convertRange(
      TypedItems items, long position, MemorySegment packed, boolean packs) {
    TypeMap type = items.type();
    Converter converter = new Converter(items.memory(), packed, 0, packs);
    type.walkItems(items.origin(), type.extent(), position, packed.byteSize(), converter);
  }

  private static final class Converter extends Walker {
    private final Object buffer;
    private final Object packed;
    private final boolean packs;
    private long next;

    Converter(Object buffer, Object packed, long offset, boolean packs) {
      super(true);
      this.buffer = buffer;
      this.packed = packed;
      this.packs = packs;
      this.next = offset;
    }

    @Override
    void blocks(@Nullable Primitive primitive, long offset, long length, long count, long stride) {
      int width = primitive == null ? 1 : primitive.size();
      for (long i = 0; i < count; i++, next += length) {
        if (packs) {
          convert(buffer, offset + i * stride, packed, next, length, width);
        } else {
          convert(packed, next, buffer, offset + i * stride, length, width);
        }
      }
    }

    /** Swapping is its own inverse, so one direction serves both. */
    private static void convert(
        Object from, long fromAt, Object to, long toAt, long bytes, int width) {
      if (width == 1) {
        Memory.copy(from, fromAt, to, toAt, bytes);
        return;
      }
      ValueLayout word =
          switch (width) {
            case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case 4 -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
          };
      MemorySegment.copy(
          Memory.segmentOf(from),
          word,
          fromAt,
          Memory.segmentOf(to),
          word.withOrder(ByteOrder.BIG_ENDIAN),
          toAt,
          bytes / width);
    }
  }
}
