package org.hawser.internal.datatype;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * Turns a type into bytes and back. The encoding is a list of nodes, parts before wholes, and the
 * last is the type. Numbers are zigzag varints, and a part is named by how many nodes back it is.
 *
 * <pre>
 * node = BASIC ordinal
 *      | REPEAT count stride part
 *      | SEQUENCE blocks (length displacement-less-the-previous part)*
 *      | RESIZED marks-lower lower marks-upper upper part
 * </pre>
 */
public final class TypeCodec {
  private static final int BASIC = 0;
  private static final int REPEAT = 1;
  private static final int SEQUENCE = 2;
  private static final int RESIZED = 3;

  /** How far back a shared part is looked for: an identity map would draw identity hashes. */
  private static final int SHARING_WINDOW = 256;

  private static final BasicType[] BASICS = BasicType.values();

  private TypeCodec() {}

  public static byte[] encode(TypeMap type) {
    Encoder encoder = new Encoder();
    encoder.write(type);
    return encoder.out.toByteArray();
  }

  /** Decodes exactly {@code length} bytes at {@code offset}; an error if they are no type. */
  public static TypeMap decode(
      byte[] encoded, int offset, int length, Representation representation) {
    ByteBuffer in = ByteBuffer.wrap(encoded, offset, length);
    List<TypeMap> nodes = new ArrayList<>();
    try {
      do {
        nodes.add(readNode(in, nodes, representation));
      } while (in.hasRemaining());
    } catch (BufferUnderflowException | ArithmeticException e) {
      throw new MpiError(ErrorClass.TYPE, "an encoded datatype is cut short or overflows", e);
    }
    return nodes.getLast();
  }

  private static TypeMap readNode(
      ByteBuffer in, List<TypeMap> nodes, Representation representation) {
    return switch ((int) read(in, 0, RESIZED)) {
      case BASIC -> representation.type(BASICS[(int) read(in, 0, BASICS.length - 1)]);
      case REPEAT -> new Repeat(read(in, 0, Long.MAX_VALUE), read(in), readPart(in, nodes), null);
      case SEQUENCE -> readSequence(in, nodes);
      default -> {
        boolean marksLower = read(in) != 0;
        long lower = read(in);
        boolean marksUpper = read(in) != 0;
        long upper = read(in);
        yield new Resized(readPart(in, nodes), marksLower, lower, marksUpper, upper, null);
      }
    };
  }

  private static TypeMap readSequence(ByteBuffer in, List<TypeMap> nodes) {
    int blocks = (int) read(in, 0, in.remaining());
    long[] lengths = new long[blocks];
    long[] displacements = new long[blocks];
    TypeMap[] parts = new TypeMap[blocks];
    for (int i = 0; i < blocks; i++) {
      lengths[i] = read(in, 0, Long.MAX_VALUE);
      displacements[i] = read(in) + (i == 0 ? 0 : displacements[i - 1]);
      parts[i] = readPart(in, nodes);
    }
    return new Sequence(lengths, displacements, parts, false);
  }

  private static TypeMap readPart(ByteBuffer in, List<TypeMap> nodes) {
    return nodes.get(nodes.size() - (int) read(in, 1, nodes.size()));
  }

  private static long read(ByteBuffer in, long least, long most) {
    long value = read(in);
    if (value < least || value > most) {
      throw new MpiError(
          ErrorClass.TYPE,
          "an encoded datatype holds " + value + " where " + least + " to " + most + " belongs");
    }
    return value;
  }

  private static long read(ByteBuffer in) {
    long zigzag = 0;
    byte next;
    int shift = 0;
    do {
      next = in.get();
      zigzag |= (next & 0x7fL) << shift;
      shift += 7;
    } while (next < 0);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  private static final class Encoder {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final List<TypeMap> nodes = new ArrayList<>();

    /** Writes the type unless it is among the latest nodes, and returns its number. */
    private int numberOf(TypeMap type) {
      for (int i = nodes.size() - 1; i >= Math.max(0, nodes.size() - SHARING_WINDOW); i--) {
        if (nodes.get(i).equals(type)) {
          return i;
        }
      }
      write(type);
      return nodes.size() - 1;
    }

    void write(TypeMap type) {
      if (type instanceof Scalar scalar) {
        put(BASIC, indexOf(scalar.kind));
      } else if (type instanceof Pair pair) {
        put(BASIC, indexOf(pair.kind));
      } else if (type instanceof Repeat repeat) {
        int part = numberOf(repeat.part);
        put(REPEAT, repeat.count, repeat.stride, nodes.size() - part);
      } else if (type instanceof Resized resized) {
        int part = numberOf(resized.part);
        put(RESIZED, type.hasLowerMarker ? 1 : 0, type.lowerBound());
        put(type.hasUpperMarker ? 1 : 0, type.upperBound(), nodes.size() - part);
      } else {
        writeSequence((Sequence) type);
      }
      nodes.add(type);
    }

    private void writeSequence(Sequence sequence) {
      int[] parts = new int[sequence.parts.length];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = numberOf(sequence.parts[i]);
      }
      put(SEQUENCE, parts.length);
      long previous = 0;
      for (int i = 0; i < parts.length; i++) {
        put(sequence.lengths[i], sequence.displacements[i] - previous, nodes.size() - parts[i]);
        previous = sequence.displacements[i];
      }
    }

    private static int indexOf(BasicType basic) {
      return List.of(BASICS).indexOf(basic);
    }

    private void put(long... values) {
      for (long value : values) {
        long zigzag = (value << 1) ^ (value >> 63);
        for (; (zigzag & ~0x7fL) != 0; zigzag >>>= 7) {
          out.write((int) zigzag | 0x80);
        }
        out.write((int) zigzag);
      }
    }
  }
}
