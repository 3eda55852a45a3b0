package org.hawser.internal.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.hawser.internal.values.Samples.Circle;
import org.hawser.internal.values.Samples.Color;
import org.hawser.internal.values.Samples.Pair;
import org.hawser.internal.values.Samples.Shape;
import org.junit.jupiter.api.Test;

class ValueCodecTest {
  private static final AtomicBoolean HAS_RUN = new AtomicBoolean();

  record Unasked(int number) {
    static {
      HAS_RUN.set(true);
    }
  }

  record Typed(List<Pair<String, Shape>> pairs, int count) {}

  record Positive(int number) {
    Positive {
      if (number <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  @Test
  void generatedValuesComeBackEqual() throws Exception {
    for (long seed = 0; seed < 5_000; seed++) {
      Object value = new Samples(new Random(seed)).value(4);
      Expected expected = Expected.of(value instanceof Shape ? Shape.class : Object.class);
      assertThat(comparable(ValueCodec.decode(ValueCodec.encode(value), expected)))
          .as("seed %d", seed)
          .isEqualTo(comparable(value));
    }
  }

  /** Arrays become lists that are marked with their class. */
  private static Object comparable(Object value) throws Exception {
    List<Object> parts = new ArrayList<>();
    if (value != null && value.getClass().isArray()) {
      parts.add(value.getClass());
      for (int i = 0; i < Array.getLength(value); i++) {
        parts.add(comparable(Array.get(value, i)));
      }
    } else if (value instanceof Record) {
      parts.add(value.getClass());
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        parts.add(comparable(component.getAccessor().invoke(value)));
      }
    } else if (value instanceof List<?> list) {
      return List.of(List.class, comparable(list.toArray()));
    } else if (value instanceof Optional<?> optional) {
      return Optional.ofNullable(comparable(optional.orElse(null)));
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new HashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        copy.put(entry.getKey(), comparable(entry.getValue()));
      }
      return List.of(value instanceof SortedMap, copy);
    } else {
      return value instanceof Set ? List.of(value instanceof SortedSet, value) : value;
    }
    return parts;
  }

  @Test
  void damagedBytesAreRefusedOrReadInBoundedMemory() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int refused = 0;
    for (long seed = 0; seed < 20_000; seed++) {
      Random random = new Random(seed);
      byte[] whole = ValueCodec.encode(new Samples(random).value(3));
      var _ = ValueCodec.decode(whole, Expected.ANYTHING); // Loads its classes.
      byte[] bytes = damage(whole, random);
      long before = threads.getCurrentThreadAllocatedBytes();
      try {
        var _ = ValueCodec.decode(bytes, Expected.ANYTHING);
      } catch (ValueError _) {
        refused++;
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("seed %d", seed)
          .isLessThan((1 << 20) + 200L * bytes.length);
    }
    assertThat(refused).isGreaterThan(10_000);
  }

  private static byte[] damage(byte[] whole, Random random) {
    byte[] bytes =
        Arrays.copyOf(
            whole, random.nextInt(4) == 0 ? 1 + random.nextInt(whole.length + 4) : whole.length);
    int at = random.nextInt(bytes.length);
    byte[] noise =
        random.nextBoolean()
            ? new byte[] {-1, -1, -1, -1, 3}
            : new byte[] {(byte) random.nextInt(random.nextBoolean() ? 24 : 256)};
    System.arraycopy(noise, 0, bytes, at, Math.min(noise.length, bytes.length - at));
    return bytes;
  }

  @Test
  void everyCutIsRefused() {
    for (long seed = 0; seed < 200; seed++) {
      byte[] whole = ValueCodec.encode(new Samples(new Random(seed)).value(2));
      for (int length = 0; length < whole.length; length++) {
        byte[] cut = Arrays.copyOf(whole, length);
        assertThatThrownBy(() -> ValueCodec.decode(cut, Expected.ANYTHING))
            .isInstanceOf(ValueError.class);
      }
    }
  }

  @Test
  void nestedArraysCannotEachClaimTheWholeMessage() {
    ByteSink sink = new ByteSink();
    for (int depth = 0; depth < 100; depth++) {
      sink.putByte(Tag.ARRAY);
      sink.putCount(0);
      sink.putBytes(Form.of(Object[].class).heading);
      sink.putCount(1 << 20);
    }
    sink.putBytes(new byte[1 << 20]);
    assertThatThrownBy(() -> ValueCodec.decode(sink.toArray(), Expected.ANYTHING))
        .hasMessageEndingWith("it ends too soon, in element 0");
  }

  @Test
  void equalSetsAndMapsGiveTheSameBytesWhateverTheirTables() {
    for (List<Object> keys :
        List.<List<Object>>of(
            List.of("Aa", "BB", "c"),
            List.of(0, 1 << 20, 17),
            List.of(Color.RED, 1L, Set.of("x", "y"), new Circle(1, Color.GREEN)))) {
      Set<Object> large = new HashSet<>(1 << 10);
      large.addAll(keys.reversed());
      assertThat(ValueCodec.encode(large))
          .isEqualTo(ValueCodec.encode(new HashSet<>(keys)))
          .isEqualTo(ValueCodec.encode(Set.copyOf(keys)));
      Map<Object, String> map = new HashMap<>();
      keys.reversed().forEach(key -> map.put(key, "value"));
      assertThat(ValueCodec.encode(map)).isEqualTo(ValueCodec.encode(Map.copyOf(map)));
    }
  }

  @Test
  void anOrderThatWasChosenIsKept() {
    Map<String, Integer> map = new LinkedHashMap<>();
    List.of("z", "a", "m").forEach(key -> map.put(key, 0));
    assertThat(ValueCodec.decode(ValueCodec.encode(map), Expected.ANYTHING))
        .hasToString("{z=0, a=0, m=0}");
  }

  @Test
  void aTypeThatWasNotAskedForIsNamedAndNeverInitialized() {
    ByteSink sink = new ByteSink();
    sink.putByte(Tag.FIELDS);
    sink.putCount(0);
    sink.putBytes(Form.of(Unasked.class).heading);
    sink.putByte(Tag.INT);
    sink.putNumber(1, Integer.BYTES);
    assertThatThrownBy(() -> ValueCodec.decode(sink.toArray(), Expected.of(Shape.class)))
        .hasMessage("the message holds %s, not %s", Unasked.class.getName(), Shape.class.getName());
    assertThat(HAS_RUN).isFalse();
    assertThat(ValueCodec.decode(sink.toArray(), Expected.of(Unasked.class)))
        .isEqualTo(new Unasked(1));
  }

  @Test
  void anObjectThatIsNoRecordIsNeverBuiltOutsideATask() {
    assertThatThrownBy(
            () -> ValueCodec.decode(ValueCodec.encodeTask(new ValueCodecTest()), Expected.ANYTHING))
        .hasMessageContaining("ValueCodecTest is no record");
  }

  @Test
  @SuppressWarnings({"unchecked", "rawtypes"})
  void aWrongTypeArgumentNamesTheField() {
    byte[] bytes = ValueCodec.encode(new Typed((List) List.of(new Pair<>("name", "no shape")), 1));
    assertThatThrownBy(() -> ValueCodec.decode(bytes, Expected.of(Typed.class)))
        .hasMessageContainingAll(
            "holds java.lang.String, not " + Shape.class.getName(),
            "the field second of",
            "element 0",
            "the field pairs of");
  }

  @Test
  void whatCannotTravelIsNamedWithItsField() {
    assertThatThrownBy(() -> ValueCodec.encode(new Pair<>(1, List.of(new StringBuilder()))))
        .hasMessageContainingAll("java.lang.StringBuilder cannot travel", "the field second of");
  }

  @Test
  void aConstructorChecksWhatArrives() {
    byte[] bytes = ValueCodec.encode(new Positive(1));
    bytes[bytes.length - Integer.BYTES] = 0;
    assertThatThrownBy(() -> ValueCodec.decode(bytes, Expected.of(Positive.class)))
        .hasMessageContainingAll("Positive", "not positive");
  }

  @Test
  void anotherVersionOfARecordIsRefused() {
    byte[] bytes = ValueCodec.encode(new Positive(1));
    bytes[bytes.length - 1 - Integer.BYTES - 1]++;
    assertThatThrownBy(() -> ValueCodec.decode(bytes, Expected.of(Positive.class)))
        .hasMessageContaining("Positive has other components");
  }

  @Test
  void depthAndSizeHaveLimits() {
    Object nested = "innermost";
    for (int depth = 0; depth < ValueCodec.MOST_DEPTH; depth++) {
      nested = List.of(nested);
    }
    assertThat(ValueCodec.decode(ValueCodec.encode(nested), Expected.ANYTHING)).isEqualTo(nested);
    Pair<Object, Object> tooDeep = new Pair<>(null, nested);
    assertThatThrownBy(() -> ValueCodec.encode(tooDeep))
        .hasMessageContaining("nested more than 200 deep");

    Object[] cycle = new Object[1];
    cycle[0] = new Pair<>(cycle, 0);
    assertThatThrownBy(() -> ValueCodec.encode(cycle))
        .hasMessageContainingAll("holds itself", "the field first of");

    assertThatThrownBy(() ->
            new ByteSink()
                .putElements(new long[0], org.hawser.internal.datatype.Primitive.LONG, 1 << 28))
        .hasMessageContaining("more than 1 GiB");
    assertThat(ValueCodec.encode(Collections.nCopies(1000, null))).hasSize(1003);
  }
}
