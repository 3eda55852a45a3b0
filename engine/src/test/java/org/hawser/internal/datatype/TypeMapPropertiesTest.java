package org.hawser.internal.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.hawser.internal.error.MpiError;
import org.junit.jupiter.api.Test;

/** Random types behave as their spelled-out type maps say. */
class TypeMapPropertiesTest {
  private static final int SEEDS = 1500;

  private interface Property {
    void check(PlainType plain, int count, Random random);
  }

  /** Memory of a random kind that has room for the items, with a copy of its random bytes. */
  private static final class Buffer {
    final Object memory;
    final long origin;
    final byte[] before;

    Buffer(Object memory, long origin, byte[] before) {
      this.memory = memory;
      this.origin = origin;
      this.before = before;
    }

    static Buffer around(long[] offsets, Random random) {
      long origin = Math.ceilDiv(-Math.min(0, LongStream.of(offsets).min().orElse(0)), 8) * 8 + 8;
      long end = origin + Math.max(0, LongStream.of(offsets).max().orElse(0)) + 1;
      byte[] bytes = new byte[(int) Math.ceilDiv(end, 8) * 8];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) random.nextInt(0x70); // never part of a NaN, whose bits may change
      }
      Object memory =
          switch (random.nextInt(4)) {
            case 0 -> new byte[bytes.length];
            case 1 -> new int[bytes.length / 4];
            case 2 -> new double[bytes.length / 8];
            default -> Arena.ofAuto().allocate(bytes.length);
          };
      Memory.segmentOf(memory).copyFrom(MemorySegment.ofArray(bytes));
      return new Buffer(memory, origin, bytes);
    }

    byte[] now() {
      return Memory.segmentOf(memory).toArray(ValueLayout.JAVA_BYTE);
    }
  }

  private static void forAll(Property property) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      try {
        property.check(PlainType.random(random, 1 + seed % 4), random.nextInt(1, 4), random);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
  }

  private static void assertDescribes(TypeMap type, PlainType plain, int count) {
    long[] offsets = plain.offsets(count);
    assertThat(type.packedSize(count)).isEqualTo(offsets.length);
    assertThat(type.elements()).isEqualTo(plain.data(1).size());
    assertThat(type.lowerBound()).isEqualTo(plain.lowerBound());
    assertThat(type.extent()).isEqualTo(plain.extent());
    assertThat(type.trueLowerBound()).isEqualTo(plain.trueLowerBound());
    assertThat(type.trueExtent()).isEqualTo(plain.trueUpperBound() - plain.trueLowerBound());
    assertThat(visited(type, 0, offsets.length)).isEqualTo(offsets);
  }

  private static long[] visited(TypeMap type, long position, long bytes) {
    LongStream.Builder offsets = LongStream.builder();
    long[] end = {Long.MIN_VALUE};
    type.forEachBlock(
        position,
        bytes,
        (offset, length) -> {
          assertThat(offset).as("blocks that touch are joined").isNotEqualTo(end[0]);
          end[0] = offset + length;
          LongStream.range(offset, end[0]).forEach(offsets);
        });
    return offsets.build().toArray();
  }

  @Test
  void sizesBoundsAndOrder() {
    forAll((plain, count, _) -> assertDescribes(plain.type(), plain, count));
  }

  @Test
  void aDecodedTypeIsTheSame() {
    forAll((plain, count, _) -> {
      byte[] encoded = TypeCodec.encode(plain.type());
      TypeMap decoded = TypeCodec.decode(encoded, 0, encoded.length, Representation.HOST);
      assertDescribes(decoded, plain, count);
      assertThat(decoded.basic()).isEqualTo(plain.type().basic());
    });
  }

  @Test
  void exactlyTheDenseTypesAreContiguous() {
    forAll((plain, _, _) -> {
      long[] offsets = plain.offsets(2);
      if (offsets.length > 0) {
        boolean dense = Arrays.equals(offsets, LongStream.range(0, offsets.length).toArray());
        assertThat(plain.type().layout().isContiguous()).isEqualTo(dense);
      }
    });
  }

  @Test
  void anyRangeCanBeWalkedPackedAndUnpacked() {
    forAll((plain, count, random) -> {
      long[] offsets = plain.offsets(count);
      int from = random.nextBoolean() ? 0 : random.nextInt(offsets.length + 1);
      int to = random.nextBoolean() ? offsets.length : random.nextInt(from, offsets.length + 1);
      long[] range = Arrays.copyOfRange(offsets, from, to);
      assertThat(visited(plain.type(), from, range.length)).isEqualTo(range);

      Buffer buffer = Buffer.around(offsets, random);
      Buffer packed = Buffer.around(new long[] {range.length}, random);
      Layout layout = plain.type().layout();
      byte[] expected = packed.before.clone();
      for (int i = 0; i < range.length; i++) {
        expected[3 + i] = buffer.before[(int) (buffer.origin + range[i])];
      }
      layout.pack(buffer.memory, buffer.origin, from, packed.memory, 3, range.length);
      assertThat(packed.now()).isEqualTo(expected);

      Buffer target = Buffer.around(offsets, random);
      for (int i = 0; i < range.length; i++) {
        target.before[(int) (target.origin + range[i])] = expected[3 + i];
      }
      layout.unpack(target.memory, target.origin, from, packed.memory, 3, range.length);
      assertThat(target.now()).isEqualTo(target.before);
    });
  }

  @Test
  void theBoundsCheckIsExact() {
    forAll((plain, count, _) -> {
      long[] offsets = plain.offsets(count);
      if (offsets.length > 0) {
        TypeMap type = plain.type();
        long origin = -LongStream.of(offsets).min().orElseThrow();
        long capacity = origin + LongStream.of(offsets).max().orElseThrow() + 1;
        assertThat(type.checkBounds(count, origin, capacity)).isEqualTo(offsets.length);
        assertThatThrownBy(() -> type.checkBounds(count, origin - 1, capacity))
            .isInstanceOf(MpiError.class);
        assertThatThrownBy(() -> type.checkBounds(count, origin, capacity - 1))
            .isInstanceOf(MpiError.class);
      }
    });
  }

  @Test
  void elementsOfPartialMessages() {
    forAll((plain, count, _) -> {
      long bytes = 0;
      long elements = 0;
      for (PlainType.Entry entry : plain.data(count)) {
        if (entry.size() > 1) {
          assertThat(plain.type().elementsIn(bytes + 1)).isEqualTo(-1);
        }
        bytes += entry.size();
        elements++;
        assertThat(plain.type().elementsIn(bytes)).isEqualTo(elements);
        assertThat(plain.type().bytesOfElements(elements)).isEqualTo(bytes);
      }
    });
  }

  @Test
  void external32IsBigEndianWithoutPadding() {
    forAll((plain, count, random) -> {
      long[] offsets = plain.offsets(count);
      Buffer buffer = Buffer.around(offsets, random);
      Buffer target = Buffer.around(offsets, random);
      ByteBuffer expected = ByteBuffer.allocate(offsets.length);
      ByteBuffer values = ByteBuffer.wrap(buffer.before).order(ByteOrder.nativeOrder());
      for (PlainType.Entry entry : plain.data(count)) {
        int at = (int) (buffer.origin + entry.at());
        switch (entry.size()) {
          case 1 -> expected.put(values.get(at));
          case 2 -> expected.putShort(values.getShort(at));
          case 4 -> expected.putInt(values.getInt(at));
          default -> expected.putLong(values.getLong(at));
        }
        System.arraycopy(buffer.before, at, target.before, at, entry.size());
      }
      byte[] packed = new byte[(int) External32.size(plain.type(), count)];
      External32.pack(buffer.memory, buffer.origin, count, plain.type(), packed, 0);
      assertThat(packed).isEqualTo(expected.array());
      External32.unpack(target.memory, target.origin, count, plain.type(), packed, 0);
      assertThat(target.now()).isEqualTo(target.before);
    });
  }
}
