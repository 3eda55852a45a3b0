package org.hawser.internal.datatype;

import org.jspecify.annotations.Nullable;

/** What the predefined reductions work on: one for each predefined datatype that holds data. */
public enum BasicType {
  BYTE(Primitive.BYTE, 1),
  BOOLEAN(Primitive.BOOLEAN, 1),
  CHAR(Primitive.CHAR, 1),
  SHORT(Primitive.SHORT, 1),
  INT(Primitive.INT, 1),
  LONG(Primitive.LONG, 1),
  FLOAT(Primitive.FLOAT, 1),
  DOUBLE(Primitive.DOUBLE, 1),
  PACKED(Primitive.BYTE, 1),
  FLOAT_COMPLEX(Primitive.FLOAT, 2),
  DOUBLE_COMPLEX(Primitive.DOUBLE, 2),
  SHORT_INT(Primitive.SHORT, Primitive.INT),
  LONG_INT(Primitive.LONG, Primitive.INT),
  FLOAT_INT(Primitive.FLOAT, Primitive.INT),
  DOUBLE_INT(Primitive.DOUBLE, Primitive.INT),
  SHORT2(Primitive.SHORT, Primitive.SHORT),
  INT2(Primitive.INT, Primitive.INT),
  LONG2(Primitive.LONG, Primitive.LONG),
  FLOAT2(Primitive.FLOAT, Primitive.FLOAT),
  DOUBLE2(Primitive.DOUBLE, Primitive.DOUBLE);

  final Primitive value;

  /** The second member of a value-index pair. */
  final @Nullable Primitive index;

  /** The packed size in bytes. */
  final int size;

  BasicType(Primitive value, int parts) {
    this.value = value;
    this.index = null;
    this.size = parts * value.size();
  }

  BasicType(Primitive value, Primitive index) {
    this.value = value;
    this.index = index;
    this.size = value.size() + index.size();
  }

  boolean isComplex() {
    return this == FLOAT_COMPLEX || this == DOUBLE_COMPLEX;
  }
}
