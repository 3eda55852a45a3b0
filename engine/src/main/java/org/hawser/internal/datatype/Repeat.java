package org.hawser.internal.datatype;

/** Evenly spaced items of one type: a contiguous type, or either level of a vector. */
final class Repeat extends TypeMap {
  final long count;
  final long stride;
  final TypeMap part;

  Repeat(long count, long stride, TypeMap part) {
    super(new Summary().add(part, 0, count, stride));
    this.count = count;
    this.stride = stride;
    this.part = part;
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
