package org.hawser.internal.datatype;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A type beside its type map, spelled out entry by entry as the standard defines it. */
record PlainType(TypeMap type, List<PlainType.Entry> entries) {
  private static final List<TypeMap> SCALARS =
      List.of(
          Types.BYTE, Types.CHAR, Types.SHORT, Types.INT, Types.LONG, Types.FLOAT, Types.DOUBLE);

  enum Kind {
    DATA,
    /** The end of a part's own padding, which MPICH and Open MPI count in the extent. */
    PADDING,
    LOWER,
    UPPER
  }

  record Entry(Kind kind, long at, int size) {}

  static PlainType random(Random random, int depth) {
    if (depth == 0) {
      return leaf(random);
    }
    PlainType old = random(random, random.nextInt(depth));
    int count = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 5);
    int length = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 4);
    long stride = random.nextInt(-3, 7);
    long[] lengths = random.longs(count, 0, 4).toArray();
    long[] places = random.longs(count, -4, 12).toArray();
    long[] bytePlaces = random.longs(count, -20, 90).toArray();
    long extent = old.extent();
    List<Entry> map = new ArrayList<>();
    TypeMap type =
        switch (random.nextInt(7)) {
          case 0 -> {
            old.appendTo(map, 0, count);
            yield Types.contiguous(count, old.type);
          }
          case 1 -> {
            IntStream.range(0, count).forEach(i -> old.appendTo(map, i * stride * extent, length));
            yield Types.vector(count, length, stride, old.type);
          }
          case 2 -> {
            IntStream.range(0, count).forEach(i -> old.appendTo(map, i * stride * 5, length));
            yield Types.hvector(count, length, stride * 5, old.type);
          }
          case 3 -> {
            IntStream.range(0, count)
                .forEach(i -> old.appendTo(map, places[i] * extent, lengths[i]));
            yield Types.indexed(lengths, places, old.type);
          }
          case 4 -> {
            IntStream.range(0, count).forEach(i -> old.appendTo(map, bytePlaces[i], lengths[i]));
            yield Types.hindexed(lengths, bytePlaces, old.type);
          }
          case 5 -> {
            TypeMap[] types = new TypeMap[count];
            for (int i = 0; i < count; i++) {
              PlainType member = random(random, random.nextInt(depth));
              member.appendTo(map, bytePlaces[i], lengths[i]);
              types[i] = member.type;
            }
            yield Types.struct(lengths, bytePlaces, types);
          }
          default -> {
            long lower = random.nextInt(-2, 3) * 4L;
            map.addAll(old.data(1));
            map.add(new Entry(Kind.LOWER, lower, 0));
            map.add(new Entry(Kind.UPPER, lower + stride * 8, 0));
            yield Types.resized(old.type, lower, stride * 8);
          }
        };
    return new PlainType(type, map);
  }

  private static PlainType leaf(Random random) {
    return switch (random.nextInt(10)) {
      case 0 -> pair(Types.SHORT_INT, 2, 4);
      case 1 -> pair(Types.DOUBLE_INT, 8, 8);
      default -> {
        TypeMap scalar = SCALARS.get(random.nextInt(SCALARS.size()));
        yield new PlainType(scalar, List.of(new Entry(Kind.DATA, 0, (int) scalar.size())));
      }
    };
  }

  private static PlainType pair(TypeMap type, int valueSize, int indexAt) {
    return new PlainType(
        type, List.of(new Entry(Kind.DATA, 0, valueSize), new Entry(Kind.DATA, indexAt, 4)));
  }

  private void appendTo(List<Entry> map, long displacement, long count) {
    long extent = extent();
    for (long i = 0; i < count; i++) {
      for (Entry entry : entries) {
        map.add(new Entry(entry.kind, entry.at + displacement + i * extent, entry.size));
      }
      if (ofKind(Kind.DATA).findAny().isPresent()) {
        map.add(new Entry(Kind.PADDING, displacement + lowerBound() + (i + 1) * extent, 0));
      }
    }
  }

  /** The primitives of {@code count} items, in packed order. */
  List<Entry> data(int count) {
    List<Entry> map = new ArrayList<>();
    appendTo(map, 0, count);
    map.removeIf(entry -> entry.kind != Kind.DATA);
    return map;
  }

  /** The offset of each packed byte of {@code count} items. */
  long[] offsets(int count) {
    return data(count).stream().flatMapToLong(e -> LongStream.range(e.at, e.at + e.size)).toArray();
  }

  long trueLowerBound() {
    return ofKind(Kind.DATA).mapToLong(Entry::at).min().orElse(0);
  }

  long trueUpperBound() {
    return ofKind(Kind.DATA).mapToLong(entry -> entry.at + entry.size).max().orElse(0);
  }

  long lowerBound() {
    return ofKind(Kind.LOWER).mapToLong(Entry::at).min().orElse(trueLowerBound());
  }

  long extent() {
    int alignment = ofKind(Kind.DATA).mapToInt(Entry::size).max().orElse(1);
    long end = ofKind(Kind.PADDING).mapToLong(Entry::at).reduce(trueUpperBound(), Math::max);
    long padded = Math.ceilDiv(end - lowerBound(), alignment) * alignment;
    return ofKind(Kind.UPPER).mapToLong(entry -> entry.at - lowerBound()).max().orElse(padded);
  }

  private Stream<Entry> ofKind(Kind kind) {
    return entries.stream().filter(entry -> entry.kind == kind);
  }
}
