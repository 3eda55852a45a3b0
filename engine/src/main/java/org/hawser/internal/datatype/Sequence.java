package org.hawser.internal.datatype;

/** Blocks of items, each at its own displacement: an indexed type or a struct. */
final class Sequence extends TypeMap {
  final long[] lengths;
  final long[] displacements;
  final TypeMap[] parts;

  /** The position at which each block starts, and then the size. */
  private final long[] positions;

  /** Whether the displacements were given in extents of the parts, and not in bytes. */
  private final boolean countsExtents;

  /** Takes over the arrays. */
  Sequence(long[] lengths, long[] displacements, TypeMap[] parts, boolean countsExtents) {
    super(summarize(lengths, displacements, parts));
    this.lengths = lengths;
    this.displacements = displacements;
    this.parts = parts;
    this.countsExtents = countsExtents;
    positions = new long[parts.length + 1];
    for (int i = 0; i < parts.length; i++) {
      positions[i + 1] = positions[i] + lengths[i] * parts[i].size();
    }
  }

  private static Summary summarize(long[] lengths, long[] displacements, TypeMap[] parts) {
    Summary summary = new Summary();
    for (int i = 0; i < parts.length; i++) {
      summary.add(parts[i], displacements[i], lengths[i], parts[i].extent());
    }
    return summary;
  }

  @Override
  TypeMap translate(Representation other) {
    long[] starts = new long[parts.length];
    TypeMap[] translated = new TypeMap[parts.length];
    for (int i = 0; i < parts.length; i++) {
      starts[i] = rescale(displacements[i], countsExtents ? parts[i] : null, other);
      translated[i] = parts[i].as(other);
    }
    return new Sequence(lengths, starts, translated, countsExtents);
  }

  @Override
  void walk(long origin, long position, long bytes, Walker walker) {
    long at = position;
    long end = position + bytes;
    for (int i = blockAt(position); at < end; i++) {
      long length = Math.min(end, positions[i + 1]) - at;
      TypeMap part = parts[i];
      part.walkItems(origin + displacements[i], part.extent(), at - positions[i], length, walker);
      at += length;
    }
  }

  @Override
  long wholeElements(long bytes) {
    int last = blockAt(bytes);
    long whole = parts[last].wholeElementsOfItems(bytes - positions[last]);
    for (int i = 0; i < last; i++) {
      whole += lengths[i] * parts[i].elements();
    }
    return whole;
  }

  /** The block that holds the byte at {@code position}, which is never an empty one. */
  private int blockAt(long position) {
    int low = 0;
    int high = parts.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (positions[middle + 1] > position) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
