package org.hawser.internal.datatype;

import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * MPI's operations, with Java's arithmetic: integers wrap round, bytes are signed, and a NaN wins a
 * maximum or a minimum. They also apply to a derived type that is made of one predefined type.
 */
public enum PredefinedOp implements Reduction {
  MAX,
  MIN,
  SUM,
  PROD,
  LAND,
  LOR,
  LXOR,
  BAND,
  BOR,
  BXOR,
  MINLOC,
  MAXLOC,
  /** Gives the left operand. For one-sided communication only. */
  REPLACE,
  /** Gives the right operand. For one-sided communication only. */
  NO_OP;

  @Override
  public void check(TypeMap type) {
    BasicType basic = type.basic();
    if (basic == null && type.size() > 0) {
      throw new MpiError(
          ErrorClass.OP,
          "the operation " + this + " needs a type made of one predefined type, not " + type);
    } else if (basic != null && !isDefinedOn(basic)) {
      throw new MpiError(ErrorClass.OP, "the operation " + this + " is not defined on " + basic);
    }
  }

  private boolean isDefinedOn(BasicType basic) {
    boolean scalar = basic.index == null && basic != BasicType.PACKED;
    boolean number = scalar && basic != BasicType.BOOLEAN;
    return switch (this) {
      case MAX, MIN -> number && !basic.isComplex();
      case SUM, PROD -> number;
      case LAND, LOR, LXOR, BAND, BOR, BXOR ->
          scalar && basic.value != Primitive.FLOAT && basic.value != Primitive.DOUBLE;
      case MINLOC, MAXLOC -> basic.index != null;
      case REPLACE, NO_OP -> true;
    };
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
    long bytes = count * type.size();
    BasicType basic = type.basic();
    if (basic == null || bytes == 0) {
      check(type);
    } else if (this == REPLACE) {
      Memory.copy(left, leftAt, out, outAt, bytes);
    } else if (this == NO_OP) {
      Memory.copy(right, rightAt, out, outAt, bytes);
    } else if (basic.index != null) {
      PairLoops.combine(this, basic, left, leftAt, right, rightAt, out, outAt, bytes);
    } else {
      ScalarCombiner.combine(this, basic, left, leftAt, right, rightAt, out, outAt, bytes);
    }
  }
}
