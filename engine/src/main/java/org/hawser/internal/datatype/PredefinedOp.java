package org.hawser.internal.datatype;

import org.hawser.internal.datatype.BasicType.Family;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * MPI's operations, with Java's arithmetic: integers wrap round, bytes are signed, and a NaN wins a
 * maximum or a minimum. They also apply to a derived type that is made of one predefined type.
 */
public enum PredefinedOp implements ReductionOp {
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
  NO_OP,
  /** Takes bytes as unsigned, as Open MPI's Java bindings do. */
  UNSIGNED_MAX,
  UNSIGNED_MIN;

  public boolean isCommutative() {
    return this != REPLACE && this != NO_OP;
  }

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

  /** Whether the result on {@code basic} is the same in whatever order operands are combined. */
  public boolean isExactOn(BasicType basic) {
    return !basic.isFloating() || (this != SUM && this != PROD);
  }

  private boolean isDefinedOn(BasicType basic) {
    boolean isInteger = basic.family == Family.SIGNED || basic.family == Family.UNSIGNED;
    boolean isReal = isInteger || basic.family == Family.FLOATING;
    return switch (this) {
      case MAX, MIN -> isReal;
      case UNSIGNED_MAX, UNSIGNED_MIN -> basic == BasicType.BYTE;
      case SUM, PROD -> isReal || basic.isComplex();
      case LAND, LOR, LXOR, BAND, BOR, BXOR -> isInteger || basic.family == Family.TRUTH;
      case MINLOC, MAXLOC -> basic.family == Family.PAIR;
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
    } else {
      ScalarCombiner.combine(this, type.element(), left, leftAt, right, rightAt, out, outAt, bytes);
    }
  }
}
