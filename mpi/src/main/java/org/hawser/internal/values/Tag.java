package org.hawser.internal.values;

import java.util.List;
import org.hawser.internal.datatype.Primitive;

/**
 * The first byte of each value. Numbers are little-endian, and counts take seven bits to a byte. A
 * <em>type</em> is the number of one that the message has had, or 0 and then a {@link
 * Form#heading}.
 */
final class Tag {
  static final byte NULL = 0;
  static final byte FALSE = 1;
  static final byte TRUE = 2;
  static final byte BYTE = 3;
  static final byte CHAR = 4;
  static final byte SHORT = 5;
  static final byte INT = 6;
  static final byte LONG = 7;
  static final byte FLOAT = 8;
  static final byte DOUBLE = 9;

  /** Twice its length, plus 1 if each character takes two bytes, and then those. */
  static final byte STRING = 10;

  /** A byte for one of {@link #ELEMENTS}, a count, and the elements. */
  static final byte PRIMITIVES = 11;

  /** A type, a count, and the values. */
  static final byte ARRAY = 12;

  // A count, and the values, or the keys and values in turn.
  static final byte LIST = 13;
  static final byte SET = 14;
  static final byte SORTED_SET = 15;
  static final byte MAP = 16;
  static final byte SORTED_MAP = 17;

  /** A value, which is null if it is empty. */
  static final byte OPTIONAL = 18;

  /** A type, and a name. */
  static final byte ENUM = 19;

  /** A type, and a value for each field. Only in a task may the type be no record. */
  static final byte FIELDS = 20;

  /** A byte for one of {@link StandIn#ALL}, and the value that stands for it. */
  static final byte STAND_IN = 21;

  /** In a task: the name of a {@link LambdaCode}, a count, and its captures. */
  static final byte LAMBDA = 22;

  static final List<Primitive> ELEMENTS = List.of(Primitive.values());

  private Tag() {}
}
