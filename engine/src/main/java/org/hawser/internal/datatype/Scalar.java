package org.hawser.internal.datatype;

/** A leaf: one number or flag. */
final class Scalar extends TypeMap {
  final BasicType kind;

  Scalar(BasicType kind) {
    super(summarize(kind));
    this.kind = kind;
  }

  private static Summary summarize(BasicType kind) {
    Summary summary = new Summary();
    summary.size = kind.size;
    summary.dataEnd = kind.size;
    summary.elements = 1;
    summary.alignment = kind.value.size();
    summary.primitive = kind.value;
    summary.basic = kind;
    return summary;
  }

  @Override
  void walk(long origin, long position, long bytes, Walker walker) {
    walker.blocks(kind.value, origin + position, bytes, 1, 0);
  }

  @Override
  long wholeElements(long bytes) {
    return 0;
  }

  @Override
  public String toString() {
    return kind.name();
  }
}
