package org.hawser.mpi;

import java.nio.ByteOrder;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.process.OwnMachine;

/** A primitive type as the engine knows it on this machine. */
final class ElementType {
  private static final ByteOrder ORDER = OwnMachine.REPRESENTATION.order();

  /** A constant, so that the compiler drops all that follows from it. */
  private static final boolean IS_REVERSED = !ORDER.equals(ByteOrder.nativeOrder());

  static final ElementType BYTE = new ElementType(Primitive.BYTE, Types.BYTE);
  static final ElementType BOOLEAN = new ElementType(Primitive.BOOLEAN, Types.BOOLEAN);
  static final ElementType CHAR = new ElementType(Primitive.CHAR, Types.CHAR);
  static final ElementType SHORT = new ElementType(Primitive.SHORT, Types.SHORT);
  static final ElementType INT = new ElementType(Primitive.INT, Types.INT);
  static final ElementType LONG = new ElementType(Primitive.LONG, Types.LONG);
  static final ElementType FLOAT = new ElementType(Primitive.FLOAT, Types.FLOAT);
  static final ElementType DOUBLE = new ElementType(Primitive.DOUBLE, Types.DOUBLE);

  final Primitive primitive;
  final int size;
  final TypeMap map;

  /** For messages between two ranks, which say what they hold. */
  final Layout layout;

  private ElementType(Primitive primitive, TypeMap onHost) {
    this.primitive = primitive;
    this.size = primitive.size();
    // Java's booleans take one byte on every machine.
    this.map = (primitive == Primitive.BOOLEAN ? Types.BYTE : onHost).as(OwnMachine.REPRESENTATION);
    this.layout = Layout.naming(primitive, map);
  }

  static ElementType of(Primitive primitive) {
    return switch (primitive) {
      case BYTE -> BYTE;
      case BOOLEAN -> BOOLEAN;
      case CHAR -> CHAR;
      case SHORT -> SHORT;
      case INT -> INT;
      case LONG -> LONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
    };
  }

  /** Memory whose elements are in the JVM's byte order, as the engine must see it. */
  Object view(Object memory) {
    return IS_REVERSED ? Memory.inOrder(memory, size, ORDER) : memory;
  }
}
