package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/** Another type's data with explicit bounds in place of its own. */
final class Resized extends TypeMap {
  final TypeMap part;

  /** The type whose extents the bounds count, if they were not given in bytes. */
  private final @Nullable TypeMap unit;

  /** Sets the markers whose flags are true, and erases the others. */
  Resized(
      TypeMap part,
      boolean marksLower,
      long lower,
      boolean marksUpper,
      long upper,
      @Nullable TypeMap unit) {
    Summary summary = new Summary().add(part, 0, 1, 0);
    summary.hasLowerMarker = marksLower;
    summary.lowerMarker = lower;
    summary.hasUpperMarker = marksUpper;
    summary.upperMarker = upper;
    super(summary);
    this.part = part;
    this.unit = unit;
  }

  @Override
  TypeMap translate(Representation other) {
    return new Resized(
        part.as(other),
        hasLowerMarker,
        rescale(lowerBound(), unit, other),
        hasUpperMarker,
        rescale(upperBound(), unit, other),
        unit == null ? null : unit.as(other));
  }

  @Override
  void walk(long origin, long position, long bytes, Walker walker) {
    part.walk(origin, position, bytes, walker);
  }

  @Override
  long wholeElements(long bytes) {
    return part.wholeElements(bytes);
  }
}
