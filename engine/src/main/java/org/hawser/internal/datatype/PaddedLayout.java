package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/**
 * The layout of a type with x87 numbers. Their padding holds whatever was in memory before, which
 * differs between twins, so it is packed as zeros.
 */
final class PaddedLayout extends TypeLayout {
  private static final int VALUE_BYTES = 10;
  private static final byte[] ZEROS = new byte[16 - VALUE_BYTES];

  private final Layout places;

  PaddedLayout(TypeMap type, boolean isVerbatim) {
    super(type, isVerbatim);
    this.places = type.isDense() ? Layout.CONTIGUOUS : new ScatteredLayout(type, true);
  }

  static boolean isNeededBy(TypeMap type) {
    long padded = BasicType.LONG_DOUBLE.bit() | BasicType.LONG_DOUBLE_COMPLEX.bit();
    return (type.leaves & padded) != 0 && type.representation().longDouble() == FloatFormat.X87;
  }

  @Override
  public void pack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    places.pack(buffer, origin, position, packed, offset, bytes);
    if (bytes > 0) {
      // From the start of an item, since a range may start inside a number.
      long before = position % type.size();
      Eraser eraser = new Eraser(packed, offset - before, offset, offset + bytes);
      type.walkItems(0, type.extent(), 0, before + bytes, eraser);
    }
  }

  @Override
  public void unpack(
      Object buffer, long origin, long position, Object packed, long offset, long bytes) {
    places.unpack(buffer, origin, position, packed, offset, bytes);
  }

  /** Clears the padding that lies in packed bytes from {@code start} up to {@code end}. */
  private static final class Eraser extends Walker {
    private final Object packed;
    private final long start;
    private final long end;
    private long next;

    Eraser(Object packed, long next, long start, long end) {
      super(true);
      this.packed = packed;
      this.next = next;
      this.start = start;
      this.end = end;
    }

    @Override
    void blocks(@Nullable Scalar leaf, long offset, long length, long count, long stride) {
      long first = next;
      next += length * count;
      if (leaf == null
          || (leaf.kind != BasicType.LONG_DOUBLE && leaf.kind != BasicType.LONG_DOUBLE_COMPLEX)) {
        return;
      }
      long skipped = Math.max(0, start - first) / leaf.width * leaf.width;
      for (long at = first + skipped; at < next; at += leaf.width) {
        long padding = leaf.isBigEndian ? at : at + VALUE_BYTES;
        long from = Math.max(start, padding);
        long to = Math.min(end, padding + leaf.width - VALUE_BYTES);
        if (from < to) {
          Memory.copy(ZEROS, 0, packed, from, to - from);
        }
      }
    }
  }
}
