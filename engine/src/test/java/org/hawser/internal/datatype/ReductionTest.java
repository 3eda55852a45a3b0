package org.hawser.internal.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.hawser.internal.datatype.BasicType.Family;
import org.hawser.internal.error.MpiError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReductionTest {
  private static final String BITWISE = "LAND LOR LXOR BAND BOR BXOR";

  private static List<PredefinedOp> legalOn(BasicType basic) {
    String names =
        switch (basic) {
          case BYTE,
              CHAR,
              SHORT,
              INT,
              LONG,
              C_LONG,
              C_UNSIGNED_LONG,
              WCHAR,
              INT128,
              UNSIGNED_BYTE,
              UNSIGNED_SHORT,
              UNSIGNED_INT,
              UNSIGNED_LONG ->
              "MAX MIN SUM PROD " + BITWISE;
          case FLOAT, DOUBLE, HALF, BFLOAT16, QUAD, LONG_DOUBLE -> "MAX MIN SUM PROD";
          case BOOLEAN, C_BOOL, LOGICAL, LOGICAL2, LOGICAL4, LOGICAL8, LOGICAL16 -> BITWISE;
          case HALF_COMPLEX, FLOAT_COMPLEX, DOUBLE_COMPLEX, QUAD_COMPLEX, LONG_DOUBLE_COMPLEX ->
              "SUM PROD";
          case PACKED -> "";
          default -> "MINLOC MAXLOC";
        };
    String unsigned = basic == BasicType.BYTE ? "UNSIGNED_MAX UNSIGNED_MIN " : "";
    return Stream.of(PredefinedOp.values())
        .filter(op -> (" " + names + " REPLACE NO_OP " + unsigned).contains(" " + op + " "))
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
      case UNSIGNED_MAX -> Long.compareUnsigned(x, y) > 0 ? a : b;
      case UNSIGNED_MIN -> Long.compareUnsigned(x, y) < 0 ? a : b;
      case LAND -> new long[] {x != 0 && y != 0 ? 1 : 0};
      case LOR -> new long[] {x != 0 || y != 0 ? 1 : 0};
      case LXOR -> new long[] {(x != 0) != (y != 0) ? 1 : 0};
      case BAND -> new long[] {x & y};
      case BOR -> new long[] {x | y};
      case BXOR -> new long[] {x ^ y};
    };
  }

  private static long[][] randomItems(BasicType basic, int count, Random random) {
    int least = basic.family == Family.TRUTH || basic.family == Family.UNSIGNED ? 0 : -5;
    int bound = basic.family == Family.TRUTH ? 2 : 6;
    long[][] items = new long[count][];
    Arrays.setAll(
        items,
        _ ->
            new long[] {random.nextInt(least, bound), basic.value != null ? random.nextInt(9) : 0});
    return items;
  }

  private static List<Scalar> partsOf(TypeMap element) {
    if (element instanceof Pair pair) {
      return List.of(pair.value, pair.index);
    }
    Scalar scalar = (Scalar) element;
    return scalar.kind.isComplex() ? List.of(scalar, scalar) : List.of(scalar);
  }

  private static byte[] packed(TypeMap element, long[][] items) {
    byte[] out = new byte[(int) element.packedSize(items.length)];
    List<Scalar> parts = partsOf(element);
    for (int i = 0, at = 0; at < out.length; i++) {
      Scalar part = parts.get(i % parts.size());
      long value = items[i / parts.size()][i % parts.size()];
      if (part.family == Family.FLOATING) {
        part.writeReal(
            new Real(Real.Kind.FINITE, value < 0, BigInteger.valueOf(value).abs(), 0), out, at);
      } else {
        part.writeBits(value, out, at);
      }
      at += part.width;
    }
    return out;
  }

  /** Whole numbers have no negative zero, which a product of floats can give. */
  private static void dropNegativeZeros(Scalar kind, byte[] packed) {
    for (int at = 0; at < packed.length; at += kind.width) {
      if (kind.readReal(packed, at).isZero()) {
        kind.writeReal(Real.ZERO, packed, at);
      }
    }
  }

  private static Object holding(byte[] bytes, long at, TypeMap element, boolean isArray) {
    long size = at + bytes.length + 8;
    Primitive kind = partsOf(element).getFirst().primitive();
    Object memory =
        isArray
            ? Memory.inOrder(kind.newArray(size), kind.size(), element.representation().order())
            : Arena.ofAuto().allocate(size);
    Memory.copy(bytes, 0, memory, at, bytes.length);
    return memory;
  }

  @ParameterizedTest
  @EnumSource
  void everyLegalPairAgreesWithTheReferenceInEveryKindOfMemory(BasicType basic) {
    Random random = new Random(1);
    for (PredefinedOp op : legalOn(basic)) {
      for (int variant = 0; variant < 8; variant++) {
        agreesWithTheReference(op, Types.of(basic), variant, random);
      }
      for (String machine : List.of("i686", "s390x", "powerpc64", "0x100900ff")) {
        agreesWithTheReference(
            op, Representation.parse(machine).type(basic), 2 * random.nextInt(4), random);
      }
    }
  }

  private static void agreesWithTheReference(
      PredefinedOp op, TypeMap element, int variant, Random random) {
    TypeMap type = Types.contiguous(3, element);
    int count = variant % 2 == 0 ? 4 : (int) (1400 / element.size());
    long[][] a = randomItems(element.basic(), 3 * count, random);
    long[][] b = randomItems(element.basic(), 3 * count, random);
    long[][] expected = new long[a.length][];
    Arrays.setAll(expected, i -> apply(op, a[i], b[i]));
    long rightAt = variant / 2 == 1 ? 40 : 16;
    Object left = holding(packed(element, a), 16, element, variant < 6);
    Object right = holding(packed(element, b), rightAt, element, variant < 4);

    op.check(type);
    op.combine(type, count, left, 16, right, rightAt, left, 16);

    byte[] result = new byte[(int) type.packedSize(count)];
    Memory.copy(left, 16, result, 0, result.length);
    if (op == PredefinedOp.PROD && element.basic().isFloating()) {
      dropNegativeZeros((Scalar) element, result);
    }
    assertThat(result)
        .as("%s on %s, variant %d", op, element.representation(), variant)
        .isEqualTo(packed(element, expected));
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "UNSIGNED_BYTE",
        "UNSIGNED_SHORT",
        "UNSIGNED_INT",
        "UNSIGNED_LONG",
        "C_UNSIGNED_LONG"
      })
  void unsignedIntegersHaveNoSign(BasicType basic) {
    TypeMap type = Types.of(basic);
    byte[] large = packed(type, new long[][] {{-2}});
    byte[] small = packed(type, new long[][] {{3}});
    byte[] result = new byte[large.length];
    PredefinedOp.MAX.combine(type, 1, large, 0, small, 0, result, 0);
    assertThat(result).isEqualTo(large);
    PredefinedOp.MIN.combine(type, 1, large, 0, small, 0, result, 0);
    assertThat(result).isEqualTo(small);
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
