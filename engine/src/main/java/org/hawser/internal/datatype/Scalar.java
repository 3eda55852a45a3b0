package org.hawser.internal.datatype;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.datatype.BasicType.Family;
import org.jspecify.annotations.Nullable;

/** A leaf: one number or flag, as one machine has it. A complex number has two <em>parts</em>. */
final class Scalar extends TypeMap {
  final BasicType kind;

  // These describe one part.
  final Family family;
  final int width;
  final boolean isBigEndian;
  private final @Nullable FloatFormat format;

  Scalar(BasicType kind, Representation representation) {
    BasicType part = kind.value == null ? kind : kind.value;
    int width = representation.widthOf(part);
    Summary summary = new Summary();
    summary.size = kind.isComplex() ? 2L * width : width;
    summary.dataEnd = summary.size;
    summary.elements = 1;
    summary.alignment = Math.min(width, representation.strictestAlignment());
    summary.primitive = primitiveOf(part, width);
    summary.basic = kind;
    summary.leaves = kind.bit();
    summary.representation = representation;
    super(summary);
    this.kind = kind;
    this.family = part.family;
    this.width = width;
    this.isBigEndian = representation.isBigEndian();
    this.format = part == BasicType.LONG_DOUBLE ? representation.longDouble() : formatOf(part);
  }

  /** The array that suits a part: one of bytes if Java has no such numbers. */
  private static Primitive primitiveOf(BasicType part, int width) {
    if (part.family == Family.FLOATING) {
      return width == 8 ? Primitive.DOUBLE : width == 4 ? Primitive.FLOAT : Primitive.BYTE;
    }
    return switch (width) {
      case 1 -> part.family == Family.TRUTH ? Primitive.BOOLEAN : Primitive.BYTE;
      case 2 -> part == BasicType.CHAR ? Primitive.CHAR : Primitive.SHORT;
      case 4 -> Primitive.INT;
      case 8 -> Primitive.LONG;
      default -> Primitive.BYTE;
    };
  }

  private static @Nullable FloatFormat formatOf(BasicType part) {
    if (part.family != Family.FLOATING) {
      return null;
    }
    return switch (part.width) {
      case 2 -> part == BasicType.BFLOAT16 ? FloatFormat.BFLOAT16 : FloatFormat.HALF;
      case 4 -> FloatFormat.SINGLE;
      case 8 -> FloatFormat.DOUBLE;
      default -> FloatFormat.QUAD;
    };
  }

  /** Whether it is floating-point in a format that Java cannot compute with. */
  boolean isSoftFloat() {
    return format != null && primitive() == Primitive.BYTE;
  }

  /** Whether it is an integer or a flag that is wider than any of Java's. */
  boolean isWideInteger() {
    return format == null && width > Long.BYTES;
  }

  /** Whether the same kind on another machine differs in byte order at most. */
  boolean hasShapeOf(Scalar other) {
    return width == other.width && format == other.format;
  }

  boolean hasBytesOf(Scalar other) {
    return hasShapeOf(other) && (width == 1 || isBigEndian == other.isBigEndian);
  }

  /** The bytes that a change of byte order reverses together. */
  int reversedWidth() {
    return format == FloatFormat.DOUBLE_DOUBLE || format == FloatFormat.DOUBLE_QUAD
        ? width / 2
        : width;
  }

  /** A part of up to 8 bytes, whose sign is extended if it has one. */
  long readBits(byte[] bytes, int at) {
    long bits = 0;
    for (int i = 0; i < width; i++) {
      bits = bits << 8 | (bytes[at + (isBigEndian ? i : width - 1 - i)] & 0xFF);
    }
    return narrowed(bits);
  }

  /** What is left of {@code bits} once they are written and read. */
  long narrowed(long bits) {
    int spare = Long.SIZE - Byte.SIZE * width;
    return family == Family.SIGNED ? bits << spare >> spare : bits << spare >>> spare;
  }

  void writeBits(long bits, byte[] bytes, int at) {
    for (int i = 0; i < width; i++) {
      bytes[at + (isBigEndian ? width - 1 - i : i)] =
          (byte) (bits >> Math.min(Byte.SIZE * i, Long.SIZE - 1));
    }
  }

  Real readReal(byte[] bytes, int at) {
    return requireNonNull(format).read(bytes, at, width, isBigEndian);
  }

  Real round(Real value) {
    return requireNonNull(format).round(value);
  }

  void writeReal(Real rounded, byte[] bytes, int at) {
    requireNonNull(format).write(rounded, bytes, at, width, isBigEndian);
  }

  @Override
  TypeMap translate(Representation other) {
    return other.type(kind);
  }

  @Override
  void walk(long origin, long position, long bytes, Walker walker) {
    walker.blocks(this, origin + position, bytes, 1, 0);
  }

  @Override
  long wholeElements(long bytes) {
    return 0;
  }

  @Override
  public String toString() {
    return kind.name();
  }
}
