package org.hawser.internal.values;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Function;
import org.hawser.internal.datatype.Primitive;
import org.jspecify.annotations.Nullable;

/** Writes one value: see {@link Tag}. */
final class ValueWriter {
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  private record Keyed<T>(byte[] key, T item) {}

  private final ByteSink out;
  private final List<Form> types = new ArrayList<>();
  private final boolean isTask;
  private int depth;

  ValueWriter(boolean isTask, int mostBytes) {
    this.out = new ByteSink(mostBytes);
    this.isTask = isTask;
  }

  byte[] encode(@Nullable Object value) {
    write(value, isTask && depth == 0);
    return out.toArray();
  }

  /** An object that {@code holdsCode} is copied field by field, whatever its class. */
  private void write(@Nullable Object value, boolean holdsCode) {
    if (value == null) {
      out.putByte(Tag.NULL);
    } else if (value instanceof String text) {
      out.putByte(Tag.STRING);
      out.putString(text);
    } else if (!writeScalar(value) && !writePrimitives(value)) {
      if (++depth > ValueCodec.MOST_DEPTH) {
        throw new ValueError(
            "the value is nested more than "
                + ValueCodec.MOST_DEPTH
                + " deep, or holds itself, at a "
                + value.getClass().getTypeName());
      }
      writeComposite(value, holdsCode);
      depth--;
    }
  }

  private boolean writeScalar(Object value) {
    switch (value) {
      case Integer number -> writeNumber(Tag.INT, number, Integer.BYTES);
      case Long number -> writeNumber(Tag.LONG, number, Long.BYTES);
      case Double number -> writeNumber(Tag.DOUBLE, Double.doubleToRawLongBits(number), Long.BYTES);
      case Boolean truth -> out.putByte(truth ? Tag.TRUE : Tag.FALSE);
      case Float number -> writeNumber(Tag.FLOAT, Float.floatToRawIntBits(number), Integer.BYTES);
      case Short number -> writeNumber(Tag.SHORT, number, Short.BYTES);
      case Character letter -> writeNumber(Tag.CHAR, letter, Character.BYTES);
      case Byte number -> writeNumber(Tag.BYTE, number, Byte.BYTES);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void writeNumber(byte tag, long bits, int width) {
    out.putByte(tag);
    out.putNumber(bits, width);
  }

  private boolean writePrimitives(Object value) {
    Primitive element = Primitive.ofArray(value);
    if (element != null) {
      out.putByte(Tag.PRIMITIVES);
      out.putByte(Tag.ELEMENTS.indexOf(element));
      out.putCount(Array.getLength(value));
      out.putElements(value, element, Array.getLength(value));
    }
    return element != null;
  }

  private void writeComposite(Object value, boolean holdsCode) {
    switch (value) {
      case Record _ -> writeFields(value);
      case Enum<?> constant -> {
        writeType(Tag.ENUM, constant.getDeclaringClass());
        out.putString(constant.name());
      }
      case Object[] array -> {
        writeType(Tag.ARRAY, array.getClass());
        writeElements(array);
      }
      case List<?> list -> {
        out.putByte(Tag.LIST);
        writeElements(list.toArray());
      }
      case Set<?> set -> {
        out.putByte(
            set instanceof SortedSet<?> sorted && sorted.comparator() == null
                ? Tag.SORTED_SET
                : Tag.SET);
        boolean hasOrder = set instanceof SequencedSet || set instanceof EnumSet;
        writeElements((hasOrder ? set : inFixedOrder(set, element -> element)).toArray());
      }
      case Map<?, ?> map -> writeMap(map);
      case Optional<?> optional -> {
        out.putByte(Tag.OPTIONAL);
        write(optional.orElse(null), false);
      }
      default -> writeOther(value, holdsCode);
    }
  }

  private void writeOther(Object value, boolean holdsCode) {
    if (isTask && LambdaCode.isLambda(value)) {
      writeLambda(value);
      return;
    } else if (holdsCode && value.getClass().getClassLoader() != null) {
      writeFields(value);
      return;
    }
    StandIn<?, ?> standIn = StandIn.find(value);
    if (standIn == null) {
      throw new ValueError(
          value.getClass().getTypeName()
              + " cannot travel: only records, enums, strings, numbers, arrays, lists, sets and maps do");
    }
    out.putByte(Tag.STAND_IN);
    out.putByte(StandIn.ALL.indexOf(standIn));
    write(standIn.replace(value), false);
  }

  private void writeType(byte tag, Class<?> type) {
    Form form = Form.of(type);
    int number = types.indexOf(form) + 1;
    out.putByte(tag);
    out.putCount(number);
    if (number == 0) {
      types.add(form);
      out.putBytes(form.heading);
    }
  }

  private void writeElements(@Nullable Object[] elements) {
    out.putCount(elements.length);
    for (int i = 0; i < elements.length; i++) {
      try {
        write(elements[i], false);
      } catch (ValueError e) {
        throw e.within("element " + i);
      }
    }
  }

  private void writeMap(Map<?, ?> map) {
    out.putByte(
        map instanceof SortedMap<?, ?> sorted && sorted.comparator() == null
            ? Tag.SORTED_MAP
            : Tag.MAP);
    List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
    if (!(map instanceof SequencedMap || map instanceof EnumMap)) {
      entries = inFixedOrder(entries, Map.Entry::getKey);
    }
    out.putCount(entries.size());
    try {
      for (Map.Entry<?, ?> entry : entries) {
        write(entry.getKey(), false);
        write(entry.getValue(), false);
      }
    } catch (ValueError e) {
      throw e.within("a map");
    }
  }

  /** The order of a hash table may differ between processes, so its keys go by their own. */
  private <T> List<T> inFixedOrder(Collection<T> items, Function<T, @Nullable Object> keyOf) {
    List<T> ordered = new ArrayList<>(items);
    if (ordered.size() < 2) {
      return ordered;
    } else if (ordered.stream().allMatch(item -> keyOf.apply(item) instanceof String)) {
      ordered.sort(Comparator.comparing(item -> String.valueOf(keyOf.apply(item))));
      return ordered;
    } else if (ordered.stream().allMatch(item -> keyOf.apply(item) instanceof Integer)
        || ordered.stream().allMatch(item -> keyOf.apply(item) instanceof Long)) {
      ordered.sort(
          Comparator.comparingLong(
              item -> keyOf.apply(item) instanceof Number key ? key.longValue() : 0));
      return ordered;
    }
    List<Keyed<T>> keyed = new ArrayList<>();
    for (T item : ordered) {
      ValueWriter alone = new ValueWriter(isTask, ValueCodec.MOST_BYTES);
      alone.depth = depth;
      keyed.add(new Keyed<>(alone.encode(keyOf.apply(item)), item));
    }
    keyed.sort(Comparator.comparing(Keyed::key, Arrays::compareUnsigned));
    return keyed.stream().map(Keyed::item).toList();
  }

  private void writeFields(Object value) {
    Form form = Form.of(value.getClass());
    List<Field> fields = form.fields();
    writeType(Tag.FIELDS, form.type);
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      try {
        write(field.get(value), field.isSynthetic() && field.getName().startsWith("this$"));
      } catch (ValueError e) {
        throw e.within(form.describe(i));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("it was made accessible", e);
      }
    }
  }

  private void writeLambda(Object value) {
    LambdaCode.Sent code = LambdaCode.of(value);
    SerializedLambda lambda = code.describe(value);
    out.putByte(Tag.LAMBDA);
    out.putBytes(code.name());
    out.putCount(lambda.getCapturedArgCount());
    for (int i = 0; i < lambda.getCapturedArgCount(); i++) {
      Object captured = lambda.getCapturedArg(i);
      try {
        write(captured, code.owner().isInstance(captured));
      } catch (ValueError e) {
        throw e.within("what a lambda of " + code.owner().getName() + " captures");
      }
    }
  }
}
