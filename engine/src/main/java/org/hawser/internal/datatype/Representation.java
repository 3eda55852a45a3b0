package org.hawser.internal.datatype;

import static java.util.Objects.requireNonNull;

import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** How a machine lays out the basic types. There is one instance for each {@link MachineWord}. */
public final class Representation {
  /** Those made so far. Only 288 words are well formed. */
  private static final List<Representation> KNOWN = new ArrayList<>();

  /** That of the machine which this JVM runs on, and of the constants in {@link Types}. */
  public static final Representation HOST = of(MachineWord.ofHost(), -1);

  private final int word;
  private final boolean isExternal32;
  private final Map<BasicType, TypeMap> types = new EnumMap<>(BasicType.class);

  Representation(int word, boolean isExternal32) {
    this.word = word;
    this.isExternal32 = isExternal32;
    for (BasicType basic : BasicType.values()) {
      BasicType value = basic.value;
      BasicType index = basic.index;
      types.put(
          basic,
          value == null || index == null
              ? new Scalar(basic, this)
              : new Pair(basic, scalar(value), scalar(index)));
    }
  }

  /** The representation of a word that {@code rank} gave; an error if it is malformed. */
  public static Representation of(int word, int rank) {
    synchronized (KNOWN) {
      for (int i = 0; i < KNOWN.size(); i++) {
        if (KNOWN.get(i).word == word) {
          return KNOWN.get(i);
        }
      }
      String flaw = MachineWord.flaw(word);
      if (flaw != null) {
        throw new MpiError(ErrorClass.CONVERSION, MachineWord.describeFlaw(word, rank, flaw));
      }
      KNOWN.add(new Representation(word, false));
      return KNOWN.getLast();
    }
  }

  /** See {@link MachineWord#parse}. */
  public static Representation parse(String text) {
    return of(MachineWord.parse(text), -1);
  }

  public int word() {
    return word;
  }

  public ByteOrder order() {
    return isBigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  /** The predefined datatype of one {@code basic}. */
  public TypeMap type(BasicType basic) {
    return requireNonNull(types.get(basic));
  }

  /** One that holds every value of this and of {@code other}, in the byte order of this. */
  public Representation covering(Representation other) {
    int merged = (word & ~MachineWord.LONG_DOUBLE_MASK) | (other.word & MachineWord.LONG_64);
    for (int mask : new int[] {3 << MachineWord.BOOL_SHIFT, 3 << MachineWord.LOGICAL_SHIFT}) {
      merged = (merged & ~mask) | Math.max(word & mask, other.word & mask);
    }
    int longDouble = MachineWord.DOUBLE_QUAD;
    if (holds(longDouble(), other.longDouble())) {
      longDouble = word & MachineWord.LONG_DOUBLE_MASK;
    } else if (holds(other.longDouble(), longDouble())) {
      longDouble = other.word & MachineWord.LONG_DOUBLE_MASK;
    }
    return of(merged | longDouble, -1);
  }

  private static boolean holds(FloatFormat wide, FloatFormat narrow) {
    return wide == narrow
        || narrow == FloatFormat.DOUBLE
        || (wide == FloatFormat.QUAD && narrow == FloatFormat.X87);
  }

  Scalar scalar(BasicType basic) {
    return (Scalar) type(basic);
  }

  boolean isBigEndian() {
    return (word & MachineWord.BIG_ENDIAN) != 0;
  }

  /** The bytes of a type that is a single number. */
  int widthOf(BasicType basic) {
    if (basic.width > 0) {
      return basic.width;
    } else if (basic == BasicType.C_BOOL) {
      return 1 << (word >> MachineWord.BOOL_SHIFT & 3);
    } else if (basic == BasicType.LOGICAL) {
      return 1 << (word >> MachineWord.LOGICAL_SHIFT & 3);
    } else if (basic == BasicType.WCHAR) {
      return isExternal32 ? 2 : 4;
    } else if (basic != BasicType.LONG_DOUBLE) {
      return (word & MachineWord.LONG_64) == 0 ? 4 : 8;
    }
    return switch (word & MachineWord.LONG_DOUBLE_MASK) {
      case MachineWord.DOUBLE -> 8;
      case MachineWord.X87_IN_96 -> 12;
      case MachineWord.DOUBLE_QUAD -> 32;
      default -> 16;
    };
  }

  FloatFormat longDouble() {
    return switch (word & MachineWord.LONG_DOUBLE_MASK) {
      case MachineWord.DOUBLE -> FloatFormat.DOUBLE;
      case MachineWord.X87_IN_96, MachineWord.X87_IN_128 -> FloatFormat.X87;
      case MachineWord.QUAD -> FloatFormat.QUAD;
      case MachineWord.DOUBLE_QUAD -> FloatFormat.DOUBLE_QUAD;
      default -> FloatFormat.DOUBLE_DOUBLE;
    };
  }

  /** The word says nothing of alignment, so this follows the machines that have such words. */
  int strictestAlignment() {
    int longDouble = word & MachineWord.LONG_DOUBLE_MASK;
    if (isExternal32) {
      return 1;
    } else if (longDouble == MachineWord.X87_IN_96) {
      return 4;
    }
    return longDouble == MachineWord.QUAD && isBigEndian() ? 8 : 16;
  }

  @Override
  public String toString() {
    return isExternal32 ? "external32" : MachineWord.format(word);
  }
}
