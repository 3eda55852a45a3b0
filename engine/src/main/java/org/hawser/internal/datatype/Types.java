package org.hawser.internal.datatype;

import java.util.Arrays;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * The predefined datatypes and MPI's constructors. As in the standard, the {@code h} forms, structs
 * and resizing count bytes, and the others count extents of the old type. Arrays are copied.
 */
public final class Types {
  public static final TypeMap BYTE = new Scalar(BasicType.BYTE);
  public static final TypeMap BOOLEAN = new Scalar(BasicType.BOOLEAN);
  public static final TypeMap CHAR = new Scalar(BasicType.CHAR);
  public static final TypeMap SHORT = new Scalar(BasicType.SHORT);
  public static final TypeMap INT = new Scalar(BasicType.INT);
  public static final TypeMap LONG = new Scalar(BasicType.LONG);
  public static final TypeMap FLOAT = new Scalar(BasicType.FLOAT);
  public static final TypeMap DOUBLE = new Scalar(BasicType.DOUBLE);
  public static final TypeMap PACKED = new Scalar(BasicType.PACKED);
  public static final TypeMap FLOAT_COMPLEX = new Scalar(BasicType.FLOAT_COMPLEX);
  public static final TypeMap DOUBLE_COMPLEX = new Scalar(BasicType.DOUBLE_COMPLEX);

  public static final TypeMap SHORT_INT = new Pair(BasicType.SHORT_INT, SHORT, INT);
  public static final TypeMap LONG_INT = new Pair(BasicType.LONG_INT, LONG, INT);
  public static final TypeMap FLOAT_INT = new Pair(BasicType.FLOAT_INT, FLOAT, INT);
  public static final TypeMap DOUBLE_INT = new Pair(BasicType.DOUBLE_INT, DOUBLE, INT);
  public static final TypeMap SHORT2 = new Pair(BasicType.SHORT2, SHORT, SHORT);
  public static final TypeMap INT2 = new Pair(BasicType.INT2, INT, INT);
  public static final TypeMap LONG2 = new Pair(BasicType.LONG2, LONG, LONG);
  public static final TypeMap FLOAT2 = new Pair(BasicType.FLOAT2, FLOAT, FLOAT);
  public static final TypeMap DOUBLE2 = new Pair(BasicType.DOUBLE2, DOUBLE, DOUBLE);

  /** No data and no extent. */
  public static final TypeMap EMPTY = new Repeat(0, 0, BYTE);

  /** As a member of a struct, marks its lower bound. */
  public static final TypeMap LB = new Resized(EMPTY, true, 0, false, 0);

  /** As a member of a struct, marks its upper bound. */
  public static final TypeMap UB = new Resized(EMPTY, false, 0, true, 0);

  private Types() {}

  /** The predefined datatype of one {@code basic}. */
  public static TypeMap of(BasicType basic) {
    return switch (basic) {
      case BYTE -> BYTE;
      case BOOLEAN -> BOOLEAN;
      case CHAR -> CHAR;
      case SHORT -> SHORT;
      case INT -> INT;
      case LONG -> LONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case PACKED -> PACKED;
      case FLOAT_COMPLEX -> FLOAT_COMPLEX;
      case DOUBLE_COMPLEX -> DOUBLE_COMPLEX;
      case SHORT_INT -> SHORT_INT;
      case LONG_INT -> LONG_INT;
      case FLOAT_INT -> FLOAT_INT;
      case DOUBLE_INT -> DOUBLE_INT;
      case SHORT2 -> SHORT2;
      case INT2 -> INT2;
      case LONG2 -> LONG2;
      case FLOAT2 -> FLOAT2;
      case DOUBLE2 -> DOUBLE2;
    };
  }

  public static TypeMap contiguous(long count, TypeMap old) {
    return repeat("count", count, old.extent(), old);
  }

  public static TypeMap vector(long count, long blockLength, long stride, TypeMap old) {
    return hvector(count, blockLength, inBytes(stride, old), old);
  }

  public static TypeMap hvector(long count, long blockLength, long strideBytes, TypeMap old) {
    TypeMap block = blockLength == 1 ? old : repeat("block length", blockLength, old.extent(), old);
    return repeat("count", count, strideBytes, block);
  }

  public static TypeMap indexed(long[] blockLengths, long[] displacements, TypeMap old) {
    long[] bytes = new long[displacements.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = inBytes(displacements[i], old);
    }
    return hindexed(blockLengths, bytes, old);
  }

  public static TypeMap hindexed(long[] blockLengths, long[] displacementBytes, TypeMap old) {
    TypeMap[] types = new TypeMap[blockLengths.length];
    Arrays.fill(types, old);
    return struct(blockLengths, displacementBytes, types);
  }

  public static TypeMap struct(long[] blockLengths, long[] displacementBytes, TypeMap[] types) {
    requireOneEach(blockLengths.length, displacementBytes.length, "displacements");
    requireOneEach(blockLengths.length, types.length, "types");
    long[] lengths = blockLengths.clone();
    for (int i = 0; i < lengths.length; i++) {
      if (lengths[i] < 0) {
        throw new MpiError(
            ErrorClass.COUNT, "the length " + lengths[i] + " of block " + i + " is negative");
      }
    }
    try {
      return new Sequence(lengths, displacementBytes.clone(), types.clone());
    } catch (ArithmeticException e) {
      throw tooLarge(e);
    }
  }

  public static TypeMap resized(TypeMap old, long lowerBound, long extent) {
    try {
      return new Resized(old, true, lowerBound, true, Math.addExact(lowerBound, extent));
    } catch (ArithmeticException e) {
      throw tooLarge(e);
    }
  }

  private static TypeMap repeat(String what, long count, long stride, TypeMap part) {
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the " + what + " " + count + " is negative");
    }
    try {
      return new Repeat(count, stride, part);
    } catch (ArithmeticException e) {
      throw tooLarge(e);
    }
  }

  private static long inBytes(long extents, TypeMap old) {
    try {
      return Math.multiplyExact(extents, old.extent());
    } catch (ArithmeticException e) {
      throw tooLarge(e);
    }
  }

  private static void requireOneEach(int blocks, int given, String what) {
    if (given != blocks) {
      throw new MpiError(
          ErrorClass.ARG, "there are " + blocks + " block lengths but " + given + " " + what);
    }
  }

  private static MpiError tooLarge(ArithmeticException cause) {
    return new MpiError(ErrorClass.ARG, "the datatype's size or bounds exceed 2^63 bytes", cause);
  }
}
