package org.hawser.internal.datatype;

import java.lang.reflect.Array;
import java.util.Locale;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** What a Java array can hold. */
public enum Primitive {
  BYTE(0),
  BOOLEAN(0),
  CHAR(1),
  SHORT(1),
  INT(2),
  LONG(3),
  FLOAT(2),
  DOUBLE(3);

  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  final int shift;

  Primitive(int shift) {
    this.shift = shift;
  }

  /** The size in bytes. */
  public int size() {
    return 1 << shift;
  }

  /** As Java source names it. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What an array holds; null for anything but an array of primitives. */
  public static @Nullable Primitive ofArray(Object memory) {
    if (memory instanceof double[]) {
      return DOUBLE;
    } else if (memory instanceof int[]) {
      return INT;
    } else if (memory instanceof byte[]) {
      return BYTE;
    } else if (memory instanceof long[]) {
      return LONG;
    } else if (memory instanceof float[]) {
      return FLOAT;
    } else if (memory instanceof short[]) {
      return SHORT;
    } else if (memory instanceof char[]) {
      return CHAR;
    }
    return memory instanceof boolean[] ? BOOLEAN : null;
  }

  /** The same for a class. */
  public static @Nullable Primitive ofArrayType(Class<?> type) {
    Class<?> component = type.getComponentType();
    return component != null && component.isPrimitive()
        ? ofArray(Array.newInstance(component, 0))
        : null;
  }

  /** An array of these with room for {@code bytes}, or of longs if it would be too long. */
  public Object newArray(long bytes) {
    long length = Math.ceilDiv(bytes, size());
    if (length > LONGEST_ARRAY && this != LONG) {
      return LONG.newArray(bytes);
    } else if (length > LONGEST_ARRAY) {
      throw new MpiError(ErrorClass.NO_MEM, "no array can hold a copy of " + bytes + " bytes");
    }
    return switch (this) {
      case BYTE -> new byte[(int) length];
      case BOOLEAN -> new boolean[(int) length];
      case CHAR -> new char[(int) length];
      case SHORT -> new short[(int) length];
      case INT -> new int[(int) length];
      case LONG -> new long[(int) length];
      case FLOAT -> new float[(int) length];
      case DOUBLE -> new double[(int) length];
    };
  }
}
