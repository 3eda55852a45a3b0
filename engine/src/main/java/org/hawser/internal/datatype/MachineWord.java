package org.hawser.internal.datatype;

import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The 32 bits that describe a machine's data, from the most significant on.
 *
 * <pre>
 * 00 order:2 0000 | long:2 00 bool:2 LOGICAL:2 | size:2 exponent:2 mantissa:3 intel:1 | 11111111
 * </pre>
 *
 * The third byte is about {@code long double}. In a message of the typed API, the four zeros of the
 * first byte name the {@link Primitive} that it holds, or are all ones for an encoded value.
 */
public final class MachineWord {
  /** No machine's word: it marks bytes that are never converted. */
  public static final int NONE = 0;

  static final int BIG_ENDIAN = 1 << 28;
  static final int LONG_64 = 1 << 22;
  static final int BOOL_SHIFT = 18;
  static final int LOGICAL_SHIFT = 16;
  static final int LONG_DOUBLE_MASK = 0xFF00;

  static final int DOUBLE = 0x0000;
  static final int X87_IN_96 = 0x5300;
  static final int X87_IN_128 = 0x9300;
  static final int QUAD = 0x9A00;
  static final int DOUBLE_DOUBLE_105 = 0x8400;
  static final int DOUBLE_DOUBLE = 0x8600;
  static final int DOUBLE_DOUBLE_107 = 0x8800;

  /** Only {@link Representation#covering} has it, so no process may claim it. */
  static final int DOUBLE_QUAD = 0xDC00;

  private static final int ELEMENT_SHIFT = 24;
  private static final int ELEMENT_MASK = 0xF << ELEMENT_SHIFT;

  /** The whole word of a message that holds an encoded value. */
  public static final int VALUE = ELEMENT_MASK;

  private static final List<Primitive> ELEMENTS = List.of(Primitive.values());

  private static final int FIXED_MASK = 0xEFB0_00FF;
  private static final int FIXED = 0x0000_00FF;
  private static final int USUAL = FIXED | 2 << LOGICAL_SHIFT;

  private MachineWord() {}

  /** The bits that name it. */
  static int markOf(Primitive element) {
    return (ELEMENTS.indexOf(element) + 1) << ELEMENT_SHIFT;
  }

  /** Null if the word names none. */
  public static @Nullable Primitive elementOf(int word) {
    int number = (word & ELEMENT_MASK) >> ELEMENT_SHIFT;
    return number == 0 || number > ELEMENTS.size() ? null : ELEMENTS.get(number - 1);
  }

  public static int withoutElement(int word) {
    return word & ~ELEMENT_MASK;
  }

  /** Whether a receive for the word {@code wanted} takes what was {@code sent} as it is. */
  public static boolean needsNoConversion(int sent, int wanted) {
    return sent == wanted || wanted == NONE;
  }

  /**
   * The word of an architecture's name, or of hexadecimal digits after {@code 0x}.
   *
   * @throws IllegalArgumentException with a message that says what is wrong
   */
  public static int parse(String text) {
    int word = named(text);
    if (word != NONE) {
      return word;
    } else if (!text.startsWith("0x") && !text.startsWith("0X")) {
      throw new IllegalArgumentException(
          "it is not x86_64, i686, aarch64, s390x, powerpc64 or a machine word such as 0x004293ff");
    }
    try {
      word = Integer.parseUnsignedInt(text.substring(2), 16);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("a machine word is up to 8 hexadecimal digits", e);
    }
    String flaw = flawOfProcess(word);
    if (flaw != null) {
      throw new IllegalArgumentException("the machine word is malformed: " + flaw);
    }
    return word;
  }

  public static String format(int word) {
    return "0x".concat(Long.toHexString(Integer.toUnsignedLong(word) | 1L << 32).substring(1));
  }

  public static String describeFlaw(int word, int rank, String flaw) {
    return "the machine word " + format(word) + " of rank " + rank + " is malformed: " + flaw;
  }

  /** Why no process can have this word, or null if one can. */
  public static @Nullable String flawOfProcess(int word) {
    return (word & LONG_DOUBLE_MASK) == DOUBLE_QUAD ? flaw(word | LONG_DOUBLE_MASK) : flaw(word);
  }

  /** Why no data can have this word, or null if they can. */
  static @Nullable String flaw(int word) {
    if ((word & 0xC000_00FF) != FIXED) {
      return "it must begin with the bits 00 and end with the byte ff";
    } else if ((word & 1 << 29) != 0) {
      return "its byte order is neither little-endian nor big-endian";
    } else if ((word & 1 << 23) != 0) {
      return "its long has neither 32 nor 64 bits";
    } else if ((word & FIXED_MASK) != FIXED) {
      return "a reserved bit is set";
    } else if ((word >> BOOL_SHIFT & 3) == 3) {
      return "its bool has neither 8, 16 nor 32 bits";
    } else if ((word >> LOGICAL_SHIFT & 3) == 3) {
      return "its LOGICAL has neither 8, 16 nor 32 bits";
    }
    return switch (word & LONG_DOUBLE_MASK) {
      case DOUBLE, X87_IN_96, X87_IN_128, QUAD, DOUBLE_QUAD -> null;
      case DOUBLE_DOUBLE_105, DOUBLE_DOUBLE, DOUBLE_DOUBLE_107 -> null;
      default -> "its long double is not 64-bit, x87 extended, IEEE quad or double-double";
    };
  }

  /** The word of the machine that this JVM runs on. */
  static int ofHost() {
    String architecture = System.getProperty("os.arch", "");
    int order = ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? BIG_ENDIAN : 0;
    boolean isApple = System.getProperty("os.name", "").startsWith("Mac");
    return switch (architecture) {
      case "amd64", "x86_64" -> named("x86_64");
      case "x86", "i386" -> named("i686");
      case "arm" -> USUAL | order | DOUBLE;
      case "ppc64", "ppc64le" -> USUAL | order | LONG_64 | DOUBLE_DOUBLE;
      default -> USUAL | order | LONG_64 | (isApple ? DOUBLE : QUAD);
    };
  }

  /** The sizes that the standard gives external32. */
  static int ofExternal32() {
    return USUAL | BIG_ENDIAN | QUAD;
  }

  private static int named(String architecture) {
    return switch (architecture) {
      case "x86_64" -> USUAL | LONG_64 | X87_IN_128;
      case "i686" -> USUAL | X87_IN_96;
      case "aarch64" -> USUAL | LONG_64 | QUAD;
      case "s390x" -> USUAL | BIG_ENDIAN | LONG_64 | QUAD;
      case "powerpc64" -> USUAL | BIG_ENDIAN | LONG_64 | DOUBLE_DOUBLE;
      default -> NONE;
    };
  }
}
