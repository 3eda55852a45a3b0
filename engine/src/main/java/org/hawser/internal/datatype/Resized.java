package org.hawser.internal.datatype;

/** Another type's data with explicit bounds in place of its own. */
final class Resized extends TypeMap {
  final TypeMap part;

  /** Sets the markers whose flags are true, and erases the others. */
  Resized(TypeMap part, boolean marksLower, long lower, boolean marksUpper, long upper) {
    Summary summary = new Summary().add(part, 0, 1, 0);
    summary.hasLowerMarker = marksLower;
    summary.lowerMarker = lower;
    summary.hasUpperMarker = marksUpper;
    summary.upperMarker = upper;
    super(summary);
    this.part = part;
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
