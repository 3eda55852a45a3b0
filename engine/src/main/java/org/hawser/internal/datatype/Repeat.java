package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/** Evenly spaced items of one type: a contiguous type, or either level of a vector. */
final class Repeat extends TypeMap {
  final long count;
  final long stride;
  final TypeMap part;

  /** The type whose extents the stride counts, if it was not given in bytes. */
  private final @Nullable TypeMap unit;

  Repeat(long count, long stride, TypeMap part, @Nullable TypeMap unit) {
    super(new Summary().add(part, 0, count, stride));
    this.count = count;
    this.stride = stride;
    this.part = part;
    this.unit = unit;
  }

  @Override
  TypeMap translate(Representation other) {
    return new Repeat(
        count, rescale(stride, unit, other), part.as(other), unit == null ? null : unit.as(other));
  }

  @Override
  void walk(long origin, long position, long bytes, Walker walker) {
    part.walkItems(origin, stride, position, bytes, walker);
  }

  @Override
  long wholeElements(long bytes) {
    return part.wholeElementsOfItems(bytes);
  }
}
