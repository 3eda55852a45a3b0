package org.hawser.internal.datatype;

/** A value and its index, laid out as a C struct of the two. */
final class Pair extends TypeMap {
  final BasicType kind;
  private final TypeMap members;

  Pair(BasicType kind, TypeMap value, TypeMap index) {
    long[] displacements = {0, Math.max(value.size(), index.size())};
    TypeMap struct = new Sequence(new long[] {1, 1}, displacements, new TypeMap[] {value, index});
    Summary summary = new Summary().add(struct, 0, 1, 0);
    summary.basic = kind;
    super(summary);
    this.kind = kind;
    this.members = struct;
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
