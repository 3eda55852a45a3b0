package org.hawser.internal.values;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads one value: see {@link Tag}. It checks each class against what was asked for before any of
 * that class's code runs, and allocates in proportion to the message.
 */
final class ValueReader {
  private final ByteSource in;
  private final List<Form> types = new ArrayList<>();
  private final boolean isTask;
  private int depth;

  ValueReader(byte[] bytes, boolean isTask) {
    this.in = new ByteSource(bytes);
    this.isTask = isTask;
  }

  @Nullable Object decode(Expected expected) {
    Object value;
    try {
      value = read(expected);
    } catch (ValueError e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      // From a parser, a sorted collection, or the program's own hashCode or initializer.
      throw new ValueError("the message cannot be read: " + e, e);
    }
    if (!in.isAtEnd()) {
      throw ValueError.damaged("it goes on after its value");
    }
    return value;
  }

  private @Nullable Object read(Expected expected) {
    byte tag = in.getByte();
    if (tag == Tag.NULL) {
      expected.checkNull();
      return null;
    } else if (tag > Tag.NULL && tag <= Tag.PRIMITIVES) {
      Object plain = readPlain(tag);
      expected.check(plain.getClass());
      return plain;
    } else if (++depth > ValueCodec.MOST_DEPTH) {
      throw ValueError.damaged("it is nested more than " + ValueCodec.MOST_DEPTH + " deep");
    }
    Object composite = readComposite(tag, expected);
    depth--;
    return composite;
  }

  private Object readPlain(byte tag) {
    return switch (tag) {
      case Tag.FALSE -> false;
      case Tag.TRUE -> true;
      case Tag.BYTE -> in.getByte();
      case Tag.CHAR -> (char) in.getNumber(Character.BYTES);
      case Tag.SHORT -> (short) in.getNumber(Short.BYTES);
      case Tag.INT -> (int) in.getNumber(Integer.BYTES);
      case Tag.LONG -> in.getNumber(Long.BYTES);
      case Tag.FLOAT -> Float.intBitsToFloat((int) in.getNumber(Integer.BYTES));
      case Tag.DOUBLE -> Double.longBitsToDouble(in.getNumber(Long.BYTES));
      case Tag.STRING -> in.getString();
      default -> in.getElements(oneOf(Tag.ELEMENTS, in.getByte()), in.getCount());
    };
  }

  private Object readComposite(byte tag, Expected expected) {
    return switch (tag) {
      case Tag.FIELDS -> readFields(expected);
      case Tag.ENUM -> readEnum(expected);
      case Tag.ARRAY -> readArray(expected);
      case Tag.LIST -> readAll(new ArrayList<>(), "a list", expected);
      case Tag.SET -> readAll(new LinkedHashSet<>(), "a set", expected);
      case Tag.SORTED_SET -> readAll(new TreeSet<>(), "a sorted set", expected);
      case Tag.MAP -> readMap(new LinkedHashMap<>(), "a map", expected);
      case Tag.SORTED_MAP -> readMap(new TreeMap<>(), "a sorted map", expected);
      case Tag.OPTIONAL -> {
        expected.check(Optional.class);
        yield Optional.ofNullable(read(expected.argument(0)));
      }
      case Tag.STAND_IN -> {
        StandIn<?, ?> standIn = oneOf(StandIn.ALL, in.getByte());
        expected.check(standIn.type());
        Object sent = read(Expected.of(standIn.sent()));
        if (sent == null) {
          throw ValueError.damaged("a " + standIn.type().getName() + " has no content");
        }
        yield standIn.restore(sent);
      }
      default -> {
        if (tag != Tag.LAMBDA || !isTask) {
          throw ValueError.damaged("no value begins with the byte " + tag);
        }
        yield readLambda(expected);
      }
    };
  }

  private static <T> T oneOf(List<T> known, long index) {
    if (index < 0 || index >= known.size()) {
      throw ValueError.damaged("it has the number " + index + " for a type");
    }
    return known.get((int) index);
  }

  private Form readType(Expected expected) {
    long number = in.getCount();
    Form form = number > 0 ? oneOf(types, number - 1) : Form.of(expected.type);
    if (number == 0) {
      form = in.skip(form.heading) ? form : readHeading(expected);
      types.add(form);
    }
    expected.check(form.type);
    return form;
  }

  private Form readHeading(Expected expected) {
    String name = in.getString();
    int fingerprint = (int) in.getNumber(Integer.BYTES);
    Form form;
    try {
      ClassLoader program = Thread.currentThread().getContextClassLoader();
      form =
          Form.of(
              name.equals(expected.type.getName())
                  ? expected.type
                  : Class.forName(name, false, program));
    } catch (ClassNotFoundException | LinkageError _) {
      throw new ValueError(
          "the message holds " + shortened(name) + ", which this rank's class path lacks");
    }
    if (form.fingerprint != fingerprint) {
      throw new ValueError("the sender's " + name + " has other components than this rank's");
    }
    return form;
  }

  private static String shortened(String name) {
    return name.substring(0, Math.min(name.length(), 200));
  }

  private Object readFields(Expected expected) {
    Form form = readType(expected);
    if (!form.isRecord && !isTask) {
      throw ValueError.damaged(form.type.getName() + " is no record");
    }
    @Nullable Object[] values = new Object[in.promise(form.fields().size())];
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] = readPromised(form.typeOf(i, expected));
      } catch (ValueError e) {
        throw e.within(form.describe(i));
      }
    }
    return form.build(values);
  }

  private Object readEnum(Expected expected) {
    Class<?> type = readType(expected).type;
    String name = in.getString();
    for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw new ValueError("this rank's " + type.getName() + " has no constant " + shortened(name));
  }

  private Object readArray(Expected expected) {
    Class<?> component = readType(expected).type.getComponentType();
    if (component == null || component.isPrimitive()) {
      throw ValueError.damaged("an array has no type of objects");
    }
    boolean isKnownBetter =
        expected.type.isArray() && component.isAssignableFrom(expected.argument(0).type);
    Expected element = isKnownBetter ? expected.argument(0) : Expected.of(component);
    @Nullable Object[] array =
        (@Nullable Object[]) Array.newInstance(component, in.promise(in.getCount()));
    for (int i = 0; i < array.length; i++) {
      array[i] = readElement(i, element);
    }
    return array;
  }

  private Object readAll(Collection<@Nullable Object> made, String noun, Expected expected) {
    if (!expected.type.isInstance(made)) {
      throw expected.mismatch(noun);
    }
    int count = in.promise(in.getCount());
    for (int i = 0; i < count; i++) {
      made.add(readElement(i, expected.argument(0)));
    }
    return made;
  }

  private Object readMap(
      Map<@Nullable Object, @Nullable Object> made, String noun, Expected expected) {
    if (!expected.type.isInstance(made)) {
      throw expected.mismatch(noun);
    }
    try {
      for (int left = in.promise(2 * in.getCount()); left > 0; left -= 2) {
        made.put(readPromised(expected.argument(0)), readPromised(expected.argument(1)));
      }
    } catch (ValueError e) {
      throw e.within("a map");
    }
    return made;
  }

  private @Nullable Object readElement(int index, Expected expected) {
    try {
      return readPromised(expected);
    } catch (ValueError e) {
      throw e.within("element " + index);
    }
  }

  private @Nullable Object readPromised(Expected expected) {
    in.redeem();
    return read(expected);
  }

  private Object readLambda(Expected expected) {
    Object lambda = LambdaCode.make(in.getString(), readCaptures());
    expected.check(lambda.getClass());
    return lambda;
  }

  private @Nullable Object[] readCaptures() {
    @Nullable Object[] captures = new Object[in.promise(in.getCount())];
    for (int i = 0; i < captures.length; i++) {
      captures[i] = readPromised(Expected.ANYTHING);
    }
    return captures;
  }
}
