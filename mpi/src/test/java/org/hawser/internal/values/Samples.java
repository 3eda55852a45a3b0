package org.hawser.internal.values;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** Makes values of every kind that travels. */
@SuppressWarnings("ArrayRecordComponent") // They are compared field by field.
record Samples(Random random) {
  enum Color {
    RED,
    GREEN {
      @Override
      public String toString() {
        return "a class of its own";
      }
    }
  }

  sealed interface Shape {}

  record Circle(double radius, Color color) implements Shape {}

  record Union(List<Shape> parts, Map<String, int[]> marks) implements Shape {}

  record Pair<A, B>(A first, B second) {}

  Object value(int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 12)) {
      case 0, 1 -> key();
      case 2 -> primitives();
      case 3 -> null;
      case 4 -> shape(depth);
      case 5 -> new Pair<>(value(depth - 1), value(depth - 1));
      case 6 -> several(depth).toList();
      case 7 -> several(depth).toArray();
      case 8 -> new HashSet<>(Stream.generate(this::key).limit(count()).toList());
      case 9 -> {
        Map<Object, Object> map = new HashMap<>();
        several(depth).forEach(value -> map.put(key(), value));
        yield map;
      }
      case 10 -> Optional.ofNullable(value(depth - 1));
      default -> {
        TreeSet<String> keys = new TreeSet<>(Stream.generate(this::text).limit(count()).toList());
        yield random.nextBoolean() ? keys : new TreeMap<>(Map.of(text(), keys));
      }
    };
  }

  private Stream<Object> several(int depth) {
    return Stream.generate(() -> value(depth - 1)).limit(count());
  }

  private int count() {
    return random.nextInt(5);
  }

  private Shape shape(int depth) {
    if (depth == 0 || random.nextBoolean()) {
      return new Circle(random.nextGaussian(), Color.values()[random.nextInt(2)]);
    }
    List<Shape> parts =
        new ArrayList<>(Stream.generate(() -> shape(depth - 1)).limit(count()).toList());
    return new Union(parts, Map.of(text(), random.ints(count()).toArray()));
  }

  private Object key() {
    long bits = random.nextLong() >> random.nextInt(Long.SIZE);
    List<Object> all =
        List.of(
            bits > 0,
            (byte) bits,
            (char) bits,
            (short) bits,
            (int) bits,
            bits,
            Float.intBitsToFloat((int) bits),
            Double.longBitsToDouble(bits),
            text(),
            shape(0),
            Color.GREEN,
            BigInteger.valueOf(bits).pow(3),
            BigDecimal.valueOf(bits, random.nextInt()),
            BitSet.valueOf(new long[] {bits}),
            new UUID(bits, ~bits),
            Path.of("a b", "" + bits),
            Duration.ofNanos(bits),
            Instant.ofEpochMilli(bits >> 8),
            LocalDate.ofEpochDay(bits % 1_000_000));
    return all.get(random.nextInt(all.size()));
  }

  private String text() {
    char[] letters = new char[random.nextInt(8) == 0 ? random.nextInt(200) : count()];
    int bound = random.nextBoolean() ? 0x100 : 0x10000;
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) random.nextInt(bound);
    }
    return new String(letters);
  }

  private Object primitives() {
    int count = random.nextInt(40);
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    List<Object> all =
        List.of(
            bytes,
            new boolean[] {true, false, random.nextBoolean()},
            text().toCharArray(),
            new short[] {(short) random.nextInt()},
            random.ints(count).toArray(),
            random.longs(count).toArray(),
            new float[] {random.nextFloat(), Float.NaN, -0f},
            random.doubles(count).toArray(),
            new double[][] {random.doubles(count).toArray(), null},
            new String[] {text(), null});
    return all.get(random.nextInt(all.size()));
  }
}
