package org.hawser.internal.datatype;

/** A value and its index, laid out as a C struct of the two. */
final class Pair extends TypeMap {
  final BasicType kind;
  final Scalar value;
  final Scalar index;
  private final TypeMap members;

  Pair(BasicType kind, Scalar value, Scalar index) {
    long[] displacements = {0, value.size() + Math.floorMod(-value.size(), index.alignment)};
    TypeMap struct =
        new Sequence(new long[] {1, 1}, displacements, new TypeMap[] {value, index}, false);
    Summary summary = new Summary().add(struct, 0, 1, 0);
    summary.basic = kind;
    super(summary);
    this.kind = kind;
    this.value = value;
    this.index = index;
    this.members = struct;
  }

  @Override
  TypeMap translate(Representation other) {
    return other.type(kind);
  }

  @Override
  void walk(long origin, long position, long bytes, Walker walker) {
    members.walk(origin, position, bytes, walker);
  }

  @Override
  long wholeElements(long bytes) {
    return members.wholeElements(bytes);
  }

  @Override
  public String toString() {
    return kind.name();
  }
}
