package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/**
 * Gathers the size and bounds of a type from its parts. Whatever overflows throws {@link
 * ArithmeticException}.
 */
final class Summary {
  long size;
  long elements;
  long dataStart;
  long dataEnd;

  /** Where the last part ends, with the padding of its own extent. */
  long paddedEnd = Long.MIN_VALUE;

  int alignment = 1;
  int depth;
  boolean oneBlock = true;
  @Nullable Primitive primitive;
  @Nullable BasicType basic;
  @Nullable Representation representation;

  /** The set of the basic types of its leaves. */
  long leaves;

  boolean hasLowerMarker;
  boolean hasUpperMarker;
  long lowerMarker;
  long upperMarker;

  /** Appends {@code count} of {@code part}, {@code stride} apart, from {@code displacement} on. */
  Summary add(TypeMap part, long displacement, long count, long stride) {
    depth = Math.max(depth, part.depth + 1);
    if (count == 0) {
      return this;
    }
    long reach = Math.multiplyExact(count - 1, stride);
    long lowest = Math.addExact(displacement, Math.min(reach, 0));
    long highest = Math.addExact(displacement, Math.max(reach, 0));
    if (part.hasLowerMarker) {
      markLower(Math.addExact(lowest, part.lowerBound()));
    }
    if (part.hasUpperMarker) {
      markUpper(Math.addExact(highest, part.upperBound()));
    }
    if (part.size() > 0) {
      long start = Math.addExact(lowest, part.trueLowerBound());
      long end = Math.addExact(highest, part.trueLowerBound() + part.trueExtent());
      oneBlock &= part.oneBlock && (count == 1 || stride == part.size());
      addData(part, start, end);
      paddedEnd = Math.max(paddedEnd, Math.addExact(highest, part.upperBound()));
      size = Math.addExact(size, Math.multiplyExact(count, part.size()));
      elements += count * part.elements();
    }
    return this;
  }

  private void addData(TypeMap part, long start, long end) {
    boolean first = size == 0;
    oneBlock &= first || start == dataEnd;
    dataStart = first ? start : Math.min(dataStart, start);
    dataEnd = first ? end : Math.max(dataEnd, end);
    primitive = first || primitive == part.primitive() ? part.primitive() : null;
    basic = first || basic == part.basic() ? part.basic() : null;
    alignment = Math.max(alignment, part.alignment);
    representation = part.representation();
    leaves |= part.leaves;
  }

  Summary markLower(long at) {
    lowerMarker = hasLowerMarker ? Math.min(lowerMarker, at) : at;
    hasLowerMarker = true;
    return this;
  }

  Summary markUpper(long at) {
    upperMarker = hasUpperMarker ? Math.max(upperMarker, at) : at;
    hasUpperMarker = true;
    return this;
  }

  long lowerBound() {
    if (hasLowerMarker) {
      return lowerMarker;
    } else if (hasUpperMarker) {
      return size == 0 ? upperMarker : Math.min(dataStart, upperMarker);
    }
    return dataStart;
  }

  /**
   * Without an upper marker, the extent is padded to the strictest alignment among the data. As in
   * the other MPIs it covers the whole extent of each part, even of one that is not aligned.
   */
  long extent() {
    long lower = lowerBound();
    if (hasUpperMarker) {
      return Math.subtractExact(upperMarker, lower);
    }
    long span =
        size == 0
            ? Math.negateExact(lower)
            : Math.max(0, Math.subtractExact(Math.max(dataEnd, paddedEnd), lower));
    return Math.addExact(span, Math.floorMod(-span, alignment));
  }
}
