package org.hawser.internal.values;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class as a message names it, and its fields. To make one does not initialize the class. */
final class Form {
  private static final ClassValue<Form> OF_CLASSES =
      new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
          return new Form(type);
        }
      };

  /** What it takes to copy an instance. */
  private record Access(List<Field> fields, List<Expected> types, Constructor<?> constructor) {}

  final Class<?> type;

  /** Its name, and four bytes that tell a record from another version of itself. */
  final byte[] heading;

  final int fingerprint;
  final boolean isRecord;
  private volatile @Nullable Access access;

  private Form(Class<?> type) {
    this.type = type;
    this.isRecord = type.isRecord();
    int hash = 0;
    for (RecordComponent component :
        type.isRecord() ? type.getRecordComponents() : new RecordComponent[0]) {
      hash =
          31 * (31 * hash + component.getName().hashCode())
              + component.getType().getName().hashCode();
    }
    this.fingerprint = hash;
    ByteSink sink = new ByteSink();
    sink.putString(type.getName());
    sink.putNumber(hash, Integer.BYTES);
    this.heading = sink.toArray();
  }

  static Form of(Class<?> type) {
    return OF_CLASSES.get(type);
  }

  List<Field> fields() {
    return access().fields;
  }

  /** For an instance that stands where {@code whole} is asked for. */
  Expected typeOf(int field, Expected whole) {
    return whole.type == type && whole.hasArguments()
        ? whole.resolve(fields().get(field).getGenericType())
        : access().types.get(field);
  }

  String describe(int field) {
    return "the field " + fields().get(field).getName() + " of " + type.getName();
  }

  /** A record is made by its constructor, and any other object without one. */
  Object build(@Nullable Object[] values) {
    Access known = access();
    try {
      if (isRecord) {
        return known.constructor.newInstance(values);
      }
      Object made = known.constructor.newInstance();
      for (int i = 0; i < values.length; i++) {
        known.fields.get(i).set(made, values[i]);
      }
      return made;
    } catch (InvocationTargetException e) {
      throw new ValueError(
          "the constructor of " + type.getName() + " threw " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new ValueError(type.getName() + " cannot be built: " + e, e);
    }
  }

  private Access access() {
    Access known = access;
    if (known == null) {
      try {
        known = open();
      } catch (ReflectiveOperationException | InaccessibleObjectException e) {
        throw new ValueError(
            type.getName()
                + " cannot travel, since its module does not open "
                + type.getPackageName()
                + " to org.hawser",
            e);
      }
      access = known;
    }
    return known;
  }

  private Access open() throws ReflectiveOperationException {
    List<Field> fields = new ArrayList<>();
    Constructor<?> constructor;
    if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        fields.add(type.getDeclaredField(component.getName()));
      }
      constructor =
          type.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
    } else {
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        Arrays.stream(owner.getDeclaredFields())
            .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
            .sorted(Comparator.comparing(Field::getName))
            .forEach(fields::add);
      }
      constructor = bareConstructor();
    }
    constructor.setAccessible(true);
    fields.forEach(field -> field.setAccessible(true));
    return new Access(
        List.copyOf(fields),
        fields.stream().map(field -> Expected.of(field.getGenericType())).toList(),
        constructor);
  }

  /** The JDK exports that class for serializers, but the compiler warns of any other way to it. */
  private Constructor<?> bareConstructor() throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                Object.class.getConstructor());
  }
}
