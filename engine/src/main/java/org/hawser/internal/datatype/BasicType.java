package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/**
 * What reductions and conversions work on: one for each kind of predefined datatype that holds
 * data. The plain names are Java's types. A C or Fortran type of the same size and arithmetic, such
 * as {@code long long}, {@code int32_t} or {@code REAL}, is one of those.
 */
public enum BasicType {
  BYTE(Family.SIGNED, 1),
  BOOLEAN(Family.TRUTH, 1),
  CHAR(Family.UNSIGNED, 2),
  SHORT(Family.SIGNED, 2),
  INT(Family.SIGNED, 4),
  LONG(Family.SIGNED, 8),
  FLOAT(Family.FLOATING, 4),
  DOUBLE(Family.FLOATING, 8),
  PACKED(Family.OPAQUE, 1),
  UNSIGNED_BYTE(Family.UNSIGNED, 1),
  UNSIGNED_SHORT(Family.UNSIGNED, 2),
  UNSIGNED_INT(Family.UNSIGNED, 4),
  /** Always 64 bits, unlike {@link #C_UNSIGNED_LONG}. */
  UNSIGNED_LONG(Family.UNSIGNED, 8),
  /** IEEE binary16. */
  HALF(Family.FLOATING, 2),
  /** IEEE binary128, which is Fortran's {@code REAL*16}. */
  QUAD(Family.FLOATING, 16),
  C_LONG(Family.SIGNED),
  C_UNSIGNED_LONG(Family.UNSIGNED),
  C_BOOL(Family.TRUTH),
  LOGICAL(Family.TRUTH),
  WCHAR(Family.UNSIGNED),
  LONG_DOUBLE(Family.FLOATING),
  FLOAT_COMPLEX(FLOAT),
  DOUBLE_COMPLEX(DOUBLE),
  QUAD_COMPLEX(QUAD),
  LONG_DOUBLE_COMPLEX(LONG_DOUBLE),
  SHORT_INT(SHORT, INT),
  LONG_INT(LONG, INT),
  FLOAT_INT(FLOAT, INT),
  DOUBLE_INT(DOUBLE, INT),
  C_LONG_INT(C_LONG, INT),
  LONG_DOUBLE_INT(LONG_DOUBLE, INT),
  SHORT2(SHORT, SHORT),
  INT2(INT, INT),
  LONG2(LONG, LONG),
  FLOAT2(FLOAT, FLOAT),
  DOUBLE2(DOUBLE, DOUBLE),

  LOGICAL2(Family.TRUTH, 2),
  LOGICAL4(Family.TRUTH, 4),
  LOGICAL8(Family.TRUTH, 8),
  LOGICAL16(Family.TRUTH, 16),
  INT128(Family.SIGNED, 16),
  /** The upper half of a float. */
  BFLOAT16(Family.FLOATING, 2),
  HALF_COMPLEX(HALF);

  enum Family {
    SIGNED,
    UNSIGNED,
    TRUTH,
    FLOATING,
    OPAQUE,
    COMPLEX,
    PAIR
  }

  final Family family;

  /** The bytes of a single number; 0 if the {@link Representation} decides, or it has parts. */
  final int width;

  /** The first member of a value-index pair, or either part of a complex number. */
  final @Nullable BasicType value;

  /** The second member of a value-index pair. */
  final @Nullable BasicType index;

  BasicType(Family family) {
    this(family, 0, null, null);
  }

  BasicType(Family family, int width) {
    this(family, width, null, null);
  }

  BasicType(BasicType part) {
    this(Family.COMPLEX, 0, part, null);
  }

  BasicType(BasicType value, BasicType index) {
    this(Family.PAIR, 0, value, index);
  }

  BasicType(Family family, int width, @Nullable BasicType value, @Nullable BasicType index) {
    this.family = family;
    this.width = width;
    this.value = value;
    this.index = index;
  }

  /** Whether it holds floating-point numbers, so that the order of a reduction shows. */
  public boolean isFloating() {
    return (value == null ? family : value.family) == Family.FLOATING;
  }

  boolean isComplex() {
    return family == Family.COMPLEX;
  }

  /** Its place in a set of basic types. */
  @SuppressWarnings("EnumOrdinal") // An EnumSet would be an object for every node of a type.
  long bit() {
    return 1L << ordinal();
  }
}
