package org.hawser.internal.datatype;

/**
 * Combines two vectors of items. The left operand is MPI's {@code in}, which comes from the lower
 * ranks, and the right is its {@code inout}. Collectives never swap the two, so it does not matter
 * whether an operation commutes.
 */
public sealed interface ReductionOp permits PredefinedOp, UserOp, ConvertingOp {
  /** Throws unless this operation is defined on {@code type}. */
  void check(TypeMap type);

  /**
   * Stores {@code left op right} in {@code out}. All three are {@linkplain Memory memory} that
   * holds {@code count} <em>packed</em> items, and {@code out} may be either operand.
   */
  void combine(
      TypeMap type,
      long count,
      Object left,
      long leftAt,
      Object right,
      long rightAt,
      Object out,
      long outAt);

  /**
   * The same for operands in any representation, on a {@code rank} that knows them as {@code own}.
   */
  default ReductionOp convertingTo(TypeMap own, String rank) {
    return this;
  }

  /** Sets {@code count} items laid out in {@code buffer} to {@code packed op buffer}. */
  default void accumulate(
      TypeMap type, long count, Object packed, long offset, Object buffer, long origin) {
    check(type);
    long bytes = type.packedSize(count);
    if (type.isDense()) {
      combine(type, count, packed, offset, buffer, origin, buffer, origin);
    } else {
      Object copy = packedCopy(type, bytes, buffer, origin);
      combine(type, count, packed, offset, copy, 0, copy, 0);
      type.layout().unpack(buffer, origin, 0, copy, 0, bytes);
    }
  }

  /** Sets {@code inOut} to {@code in op inOut}, where {@code type} lays out both. */
  default void reduceLocal(
      TypeMap type, long count, Object in, long inOrigin, Object inOut, long inOutOrigin) {
    if (type.isDense()) {
      accumulate(type, count, in, inOrigin, inOut, inOutOrigin);
    } else {
      Object copy = packedCopy(type, type.packedSize(count), in, inOrigin);
      accumulate(type, count, copy, 0, inOut, inOutOrigin);
    }
  }

  private static Object packedCopy(TypeMap type, long bytes, Object buffer, long origin) {
    Primitive primitive = type.primitive();
    Object copy = (primitive == null ? Primitive.BYTE : primitive).newArray(bytes);
    type.layout().pack(buffer, origin, 0, copy, 0, bytes);
    return copy;
  }
}
