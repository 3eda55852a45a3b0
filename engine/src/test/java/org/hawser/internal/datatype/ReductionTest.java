package org.hawser.internal.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.hawser.internal.error.MpiError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReductionTest {
  private static final String BITWISE = "LAND LOR LXOR BAND BOR BXOR";

  private static List<PredefinedOp> legalOn(BasicType basic) {
    String names =
        switch (basic) {
          case BYTE, CHAR, SHORT, INT, LONG -> "MAX MIN SUM PROD " + BITWISE;
          case FLOAT, DOUBLE -> "MAX MIN SUM PROD";
          case BOOLEAN -> BITWISE;
          case FLOAT_COMPLEX, DOUBLE_COMPLEX -> "SUM PROD";
          case PACKED -> "";
          default -> "MINLOC MAXLOC";
        };
    return Stream.of(PredefinedOp.values())
        .filter(op -> (" " + names + " REPLACE NO_OP ").contains(" " + op + " "))
        .toList();
  }

  /** The serial reference, on small whole numbers that every type holds exactly. */
  private static long[] apply(PredefinedOp op, long[] a, long[] b) {
    long x = a[0];
    long y = b[0];
    return switch (op) {
      case REPLACE -> a;
      case NO_OP -> b;
      case MINLOC -> x < y || (x == y && a[1] < b[1]) ? a : b;
      case MAXLOC -> x > y || (x == y && a[1] < b[1]) ? a : b;
      case SUM -> new long[] {x + y, a[1] + b[1]};
      case PROD -> new long[] {x * y - a[1] * b[1], x * b[1] + a[1] * y};
      case MAX -> new long[] {Math.max(x, y)};
      case MIN -> new long[] {Math.min(x, y)};
      case LAND -> new long[] {x != 0 && y != 0 ? 1 : 0};
      case LOR -> new long[] {x != 0 || y != 0 ? 1 : 0};
      case LXOR -> new long[] {(x != 0) != (y != 0) ? 1 : 0};
      case BAND -> new long[] {x & y};
      case BOR -> new long[] {x | y};
      case BXOR -> new long[] {x ^ y};
    };
  }

  private static long[][] randomItems(BasicType basic, int count, Random random) {
    int least = basic == BasicType.BOOLEAN || basic == BasicType.CHAR ? 0 : -5;
    int bound = basic == BasicType.BOOLEAN ? 2 : 6;
    boolean twoParts = basic.size > basic.value.size();
    long[][] items = new long[count][];
    Arrays.setAll(
        items, _ -> new long[] {random.nextInt(least, bound), twoParts ? random.nextInt(9) : 0});
    return items;
  }

  private static byte[] packed(BasicType basic, long[][] items) {
    ByteBuffer out = ByteBuffer.allocate(items.length * basic.size).order(ByteOrder.nativeOrder());
    for (long[] item : items) {
      put(out, basic.value, item[0]);
      if (basic.size > basic.value.size()) {
        put(out, basic.index == null ? basic.value : basic.index, item[1]);
      }
    }
    return out.array();
  }

  private static void put(ByteBuffer out, Primitive kind, long value) {
    switch (kind) {
      case BYTE, BOOLEAN -> out.put((byte) value);
      case CHAR, SHORT -> out.putShort((short) value);
      case INT -> out.putInt((int) value);
      case LONG -> out.putLong(value);
      case FLOAT -> out.putFloat((float) value);
      case DOUBLE -> out.putDouble((double) value);
    }
  }

  /** Whole numbers have no negative zero, which a product of floats can give. */
  private static void dropNegativeZeros(Primitive kind, byte[] packed) {
    ByteBuffer values = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
    for (int at = 0; at < packed.length; at += kind.size()) {
      if (kind == Primitive.FLOAT) {
        values.putFloat(at, values.getFloat(at) + 0f);
      } else if (kind == Primitive.DOUBLE) {
        values.putDouble(at, values.getDouble(at) + 0d);
      }
    }
  }

  private static Object holding(byte[] bytes, long at, BasicType basic, boolean isArray) {
    long size = at + bytes.length;
    Object memory = isArray ? basic.value.newArray(size) : Arena.ofAuto().allocate(size);
    Memory.copy(bytes, 0, memory, at, bytes.length);
    return memory;
  }

  @ParameterizedTest
  @EnumSource
  void everyLegalPairAgreesWithTheReferenceInEveryKindOfMemory(BasicType basic) {
    Random random = new Random(1);
    TypeMap type = Types.contiguous(3, Types.of(basic));
    for (PredefinedOp op : legalOn(basic)) {
      for (int variant = 0; variant < 8; variant++) {
        int count = variant % 2 == 0 ? 1 : 1400;
        long[][] a = randomItems(basic, 3 * count, random);
        long[][] b = randomItems(basic, 3 * count, random);
        long[][] expected = new long[a.length][];
        Arrays.setAll(expected, i -> apply(op, a[i], b[i]));
        long rightAt = variant / 2 == 1 ? 40 : 16;
        Object left = holding(packed(basic, a), 16, basic, variant < 6);
        Object right = holding(packed(basic, b), rightAt, basic, variant < 4);

        op.check(type);
        op.combine(type, count, left, 16, right, rightAt, left, 16);

        byte[] result = new byte[a.length * basic.size];
        Memory.copy(left, 16, result, 0, result.length);
        if (op == PredefinedOp.PROD) {
          dropNegativeZeros(basic.value, result);
        }
        assertThat(result).as("%s, variant %d", op, variant).isEqualTo(packed(basic, expected));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyOtherPairIsRefusedByName(BasicType basic) {
    for (PredefinedOp op : PredefinedOp.values()) {
      if (!legalOn(basic).contains(op)) {
        assertThatThrownBy(() -> op.check(Types.of(basic)))
            .isInstanceOf(MpiError.class)
            .hasMessage("the operation " + op + " is not defined on " + basic);
      }
    }
  }

  @Test
  void aMixedStructIsRefused() {
    TypeMap mixed =
        Types.struct(new long[] {1, 1}, new long[] {0, 4}, new TypeMap[] {Types.INT, Types.FLOAT});
    assertThatThrownBy(() -> PredefinedOp.SUM.check(mixed)).hasMessageContaining("one predefined");
  }

  @ParameterizedTest
  @EnumSource(names = {"MINLOC", "MAXLOC"})
  void notANumberWinsFromEitherSide(PredefinedOp op) {
    double[] inOut = {1, 0, Double.NaN, 7};
    op.reduceLocal(Types.DOUBLE2, 2, new double[] {Double.NaN, 5, 1, 0}, 0, inOut, 0);
    assertThat(inOut).containsExactly(Double.NaN, 5, Double.NaN, 7);
  }

  @Test
  void longsAreComparedExactly() {
    long[] inOut = {Long.MAX_VALUE - 1, 0};
    PredefinedOp.MAXLOC.reduceLocal(Types.LONG2, 1, new long[] {Long.MAX_VALUE, 1}, 0, inOut, 0);
    assertThat(inOut).containsExactly(Long.MAX_VALUE, 1);
  }

  @Test
  void gapsAreLeftAlone() {
    int[] inOut = {10, 20, 30, 40};
    TypeMap type = Types.vector(2, 1, 2, Types.INT);
    PredefinedOp.SUM.reduceLocal(type, 1, new int[] {1, 2, 3}, 0, inOut, 4);
    assertThat(inOut).containsExactly(10, 21, 30, 43);
  }

  @Test
  void aUserSeesCopiesLaidOutByTheType() {
    UserOp subtract =
        new UserOp() {
          @Override
          protected Object allocate(long bytes) {
            return Primitive.INT.newArray(bytes);
          }

          @Override
          protected void apply(Object in, Object inOut, long origin, long count) {
            assertThat(origin).isEqualTo(8);
            assertThat((int[]) in).startsWith(1, 0, 3);
            Arrays.setAll((int[]) inOut, i -> ((int[]) in)[i] - ((int[]) inOut)[i]);
            Arrays.fill((int[]) in, -1);
          }
        };
    int[] in = {1, 2, 3};
    int[] inOut = {10, 20, 30};
    subtract.reduceLocal(Types.vector(2, 1, -2, Types.INT), 1, in, 8, inOut, 8);
    assertThat(in).containsExactly(1, 2, 3);
    assertThat(inOut).containsExactly(-9, 20, -27);
  }
}
