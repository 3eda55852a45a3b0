package org.hawser.internal.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.junit.jupiter.api.Test;

class TypesTest {
  private static void assertRefused(ThrowingCallable call, ErrorClass errorClass, String message) {
    MpiError error = catchThrowableOfType(MpiError.class, call);
    assertThat(error).hasMessageContaining(message);
    assertThat(error.errorClass()).isEqualTo(errorClass);
  }

  private static TypeMap struct(long[] displacements, TypeMap... types) {
    long[] ones = new long[types.length];
    Arrays.fill(ones, 1);
    return Types.struct(ones, displacements, types);
  }

  @Test
  void pairsAreLaidOutAsInC() {
    assertThat(
            List.of(
                Types.SHORT_INT, Types.LONG_INT, Types.FLOAT_INT, Types.DOUBLE_INT, Types.SHORT2))
        .map(type -> type.size() + "/" + type.extent())
        .containsExactly("6/8", "12/16", "8/8", "12/16", "4/4");
  }

  @Test
  void markersSetBoundsAndStick() {
    TypeMap marked = struct(new long[] {-3, 0, 6}, Types.LB, Types.INT, Types.UB);
    TypeMap two = Types.contiguous(2, marked);
    assertThat(new long[] {two.lowerBound(), two.upperBound(), two.offsetOf(4)})
        .containsExactly(-3, 15, 9);
    TypeMap upperOnly = struct(new long[] {4, 97}, Types.INT, Types.UB);
    assertThat(new long[] {upperOnly.lowerBound(), upperOnly.extent()}).containsExactly(4, 93);
  }

  @Test
  void flagsAreScatteredToo() {
    boolean[] flags = {true, false, false, false, true};
    boolean[] packed = new boolean[3];
    Types.vector(3, 1, 2, Types.BOOLEAN).layout().pack(flags, 0, 0, packed, 0, 3);
    assertThat(packed).containsExactly(true, false, true);
  }

  @Test
  void positionsPastFourGibibytesAreFoundAtOnce() {
    TypeMap huge = Types.vector(1L << 33, 3, 5, Types.DOUBLE);
    long block = (1L << 33) - 1;
    assertThat(huge.offsetOf(block * 24 + 9)).isEqualTo(block * 40 + 9);
    assertThat(huge.elementsIn(block * 24 + 8)).isEqualTo(block * 3 + 1);
    assertThat(huge.checkBounds(1, 0, block * 40 + 24)).isEqualTo(24L << 33);
  }

  @Test
  void aReachOutsideTheBufferNamesTheValues() {
    assertRefused(
        () -> Types.INT.checkBounds(10, 8, 40),
        ErrorClass.BUFFER,
        "count 10 of INT at byte offset 8 needs bytes 8 to 48, but the buffer holds 40 bytes");
    assertThat(Types.INT.checkBounds(0, -5, 0)).isZero();
  }

  @Test
  void overflowIsRefused() {
    assertRefused(() -> Types.LONG.checkBounds(1L << 61, 0, 8), ErrorClass.COUNT, "2^63");
    assertRefused(() -> Types.BYTE.checkBounds(2, Long.MAX_VALUE, 8), ErrorClass.BUFFER, "2^63");
    TypeMap wide = Types.resized(Types.BYTE, 0, 1L << 62);
    assertRefused(() -> wide.checkBounds(5, 0, 8), ErrorClass.BUFFER, "2^63");
    assertRefused(() -> Types.contiguous(3, wide), ErrorClass.ARG, "2^63");
    assertRefused(() -> Types.vector(2, 1, 4, wide), ErrorClass.ARG, "2^63");
    assertRefused(() -> Types.resized(wide, 1, Long.MAX_VALUE), ErrorClass.ARG, "2^63");
  }

  @Test
  void wrongArgumentsAreRefused() {
    assertRefused(() -> Types.INT.packedSize(-1), ErrorClass.COUNT, "count -1 is negative");
    assertRefused(() -> Types.vector(1, -2, 1, Types.INT), ErrorClass.COUNT, "block length -2");
    long[] two = {1, -7};
    assertRefused(() -> Types.indexed(two, two, Types.INT), ErrorClass.COUNT, "-7 of block 1");
    assertRefused(
        () -> Types.indexed(two, new long[1], Types.INT), ErrorClass.ARG, "but 1 displacements");
  }

  @Test
  void nestingIsBounded() {
    TypeMap type = Types.SHORT_INT;
    while (type.depth < TypeMap.DEEPEST_NESTING) {
      type = Types.contiguous(1, type);
    }
    TypeMap deepest = type;
    assertThat(deepest.offsetOf(2)).isEqualTo(4);
    assertRefused(() -> Types.contiguous(1, deepest), ErrorClass.TYPE, "nested");
  }

  @Test
  void sharedPartsAreEncodedOnce() {
    TypeMap type = Types.INT;
    for (int i = 0; i < 30; i++) {
      type = struct(new long[] {0, type.extent() + 4}, type, type);
    }
    assertThat(TypeCodec.encode(type)).hasSizeLessThan(400);
    assertThat(TypeCodec.encode(Types.DOUBLE)).hasSize(2);
  }

  @Test
  void aDamagedEncodingIsRefused() {
    byte[] encoded = TypeCodec.encode(Types.vector(3, 2, 4, Types.INT));
    assertRefused(
        () -> TypeCodec.decode(encoded, 0, encoded.length - 1, Representation.HOST),
        ErrorClass.TYPE,
        "short");
    assertRefused(
        () -> TypeCodec.decode(encoded, 2, encoded.length - 2, Representation.HOST),
        ErrorClass.TYPE,
        "holds");
  }
}
