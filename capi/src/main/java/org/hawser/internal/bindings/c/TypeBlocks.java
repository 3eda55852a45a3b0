package org.hawser.internal.bindings.c;

/** MPICH's {@code MPIX_Type_iov}: the contiguous blocks of one item of a datatype. */
final class TypeBlocks {
  private TypeBlocks() {}

  /**
   * Tells how many whole blocks the first {@code most} bytes have, and their size. -1 means all.
   */
  static void measure(CDatatype type, long most, Pointer count, Pointer bytes) {
    long[] totals = new long[3];
    type.map.forEachBlock(
        0,
        type.map.size(),
        (_, length) -> {
          totals[2] += length;
          if (most < 0 || totals[2] <= most) {
            totals[0]++;
            totals[1] = totals[2];
          }
        });
    count.set(totals[0]);
    bytes.set(totals[1]);
  }

  /** Writes an offset and a length for each block, and returns their number. */
  static long list(CDatatype type, long first, long blocks, long room) {
    Pointer words = new Pointer(blocks, Long.BYTES, "blocks");
    long[] index = {-first};
    type.map.forEachBlock(
        0,
        type.map.size(),
        (offset, length) -> {
          if (index[0] >= 0 && index[0] < room) {
            words.set(2 * index[0], offset);
            words.set(2 * index[0] + 1, length);
          }
          index[0]++;
        });
    return Math.clamp(index[0], 0, Math.max(room, 0));
  }
}
