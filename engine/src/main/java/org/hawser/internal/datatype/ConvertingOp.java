package org.hawser.internal.datatype;

import org.hawser.internal.datatype.Converter.Place;

/** A user's operation on operands in another representation, which it sees in its own. */
record ConvertingOp(UserOp op, TypeMap own, String rank) implements ReductionOp {
  @Override
  public void check(TypeMap type) {
    op.check(own);
  }

  @Override
  public void combine(
      TypeMap type,
      long count,
      Object left,
      long leftAt,
      Object right,
      long rightAt,
      Object out,
      long outAt) {
    if (!own.differsIn(type.representation())) {
      op.combine(own, count, left, leftAt, right, rightAt, out, outAt);
      return;
    }
    Place a = ownCopy(type, count, left, leftAt);
    Place b = ownCopy(type, count, right, rightAt);
    op.combine(own, count, a.memory(), 0, b.memory(), 0, b.memory(), 0);
    Converter.run(own, b, type.representation(), Place.packed(out, outAt, type.packedSize(count)));
  }

  private Place ownCopy(TypeMap type, long count, Object operand, long at) {
    long bytes = own.packedSize(count);
    Place copy = Place.packed(Primitive.BYTE.newArray(bytes), 0, bytes);
    Converter.run(
            type, Place.packed(operand, at, type.packedSize(count)), own.representation(), copy)
        .check("an operand of the user's operation", rank);
    return copy;
  }
}
