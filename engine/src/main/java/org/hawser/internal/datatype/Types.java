package org.hawser.internal.datatype;

import java.util.Arrays;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The predefined datatypes and MPI's constructors. As in the standard, the {@code h} forms, structs
 * and resizing count bytes, and the others count extents of the old type. Arrays are copied.
 */
public final class Types {
  public static final TypeMap BYTE = of(BasicType.BYTE);
  public static final TypeMap BOOLEAN = of(BasicType.BOOLEAN);
  public static final TypeMap CHAR = of(BasicType.CHAR);
  public static final TypeMap SHORT = of(BasicType.SHORT);
  public static final TypeMap INT = of(BasicType.INT);
  public static final TypeMap LONG = of(BasicType.LONG);
  public static final TypeMap FLOAT = of(BasicType.FLOAT);
  public static final TypeMap DOUBLE = of(BasicType.DOUBLE);
  public static final TypeMap PACKED = of(BasicType.PACKED);
  public static final TypeMap FLOAT_COMPLEX = of(BasicType.FLOAT_COMPLEX);
  public static final TypeMap DOUBLE_COMPLEX = of(BasicType.DOUBLE_COMPLEX);

  public static final TypeMap SHORT_INT = of(BasicType.SHORT_INT);
  public static final TypeMap LONG_INT = of(BasicType.LONG_INT);
  public static final TypeMap FLOAT_INT = of(BasicType.FLOAT_INT);
  public static final TypeMap DOUBLE_INT = of(BasicType.DOUBLE_INT);
  public static final TypeMap SHORT2 = of(BasicType.SHORT2);
  public static final TypeMap INT2 = of(BasicType.INT2);
  public static final TypeMap LONG2 = of(BasicType.LONG2);
  public static final TypeMap FLOAT2 = of(BasicType.FLOAT2);
  public static final TypeMap DOUBLE2 = of(BasicType.DOUBLE2);

  /** No data and no extent. */
  public static final TypeMap EMPTY = new Repeat(0, 0, BYTE, null);

  /** As a member of a struct, marks its lower bound. */
  public static final TypeMap LB = new Resized(EMPTY, true, 0, false, 0, null);

  /** As a member of a struct, marks its upper bound. */
  public static final TypeMap UB = new Resized(EMPTY, false, 0, true, 0, null);

  private Types() {}

  /**
   * The predefined datatype of one {@code basic} on this host, also for the C and Fortran types.
   */
  public static TypeMap of(BasicType basic) {
    return Representation.HOST.type(basic);
  }

  public static TypeMap contiguous(long count, TypeMap old) {
    return repeat("count", count, old.extent(), old, old);
  }

  public static TypeMap vector(long count, long blockLength, long stride, TypeMap old) {
    return repeat("count", count, inBytes(stride, old), block(blockLength, old), old);
  }

  public static TypeMap hvector(long count, long blockLength, long strideBytes, TypeMap old) {
    return repeat("count", count, strideBytes, block(blockLength, old), null);
  }

  private static TypeMap block(long length, TypeMap old) {
    return length == 1 ? old : repeat("block length", length, old.extent(), old, old);
  }

  public static TypeMap indexed(long[] blockLengths, long[] displacements, TypeMap old) {
    long[] bytes = new long[displacements.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = inBytes(displacements[i], old);
    }
    return sequence(blockLengths, bytes, copies(old, blockLengths.length), true);
  }

  public static TypeMap hindexed(long[] blockLengths, long[] displacementBytes, TypeMap old) {
    return struct(blockLengths, displacementBytes, copies(old, blockLengths.length));
  }

  private static TypeMap[] copies(TypeMap type, int count) {
    TypeMap[] types = new TypeMap[count];
    Arrays.fill(types, type);
    return types;
  }

  public static TypeMap struct(long[] blockLengths, long[] displacementBytes, TypeMap[] types) {
    return sequence(blockLengths, displacementBytes, types, false);
  }

  private static TypeMap sequence(
      long[] blockLengths, long[] displacementBytes, TypeMap[] types, boolean countsExtents) {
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
      return new Sequence(lengths, displacementBytes.clone(), types.clone(), countsExtents);
    } catch (ArithmeticException e) {
      throw tooLarge(e);
    }
  }

  public static TypeMap resized(TypeMap old, long lowerBound, long extent) {
    return resized(old, lowerBound, extent, null);
  }

  /** Gives {@code old} the bounds of an array of {@code count} {@code element}s, on any machine. */
  public static TypeMap spanning(TypeMap old, long count, TypeMap element) {
    return resized(old, 0, inBytes(count, element), element);
  }

  private static TypeMap resized(
      TypeMap old, long lowerBound, long extent, @Nullable TypeMap unit) {
    try {
      return new Resized(old, true, lowerBound, true, Math.addExact(lowerBound, extent), unit);
    } catch (ArithmeticException e) {
      throw tooLarge(e);
    }
  }

  private static TypeMap repeat(
      String what, long count, long stride, TypeMap part, @Nullable TypeMap unit) {
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the " + what + " " + count + " is negative");
    }
    try {
      return new Repeat(count, stride, part, unit);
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

  static MpiError tooLarge(ArithmeticException cause) {
    return new MpiError(ErrorClass.ARG, "the datatype's size or bounds exceed 2^63 bytes", cause);
  }
}
