package org.hawser.internal.values;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;
import org.hawser.internal.session.ProgramObjectInput;

/**
 * Carries what a task has thrown. Only Java's own serialization keeps an exception's class and
 * fields, and here it may build no more than exceptions, what their fields declare, and the JDK's
 * plain values.
 */
public final class Throwables {
  private static final int MOST_CAUSES = 16;
  private static final ObjectInputFilter PLAIN =
      ObjectInputFilter.Config.createFilter(
          "maxdepth=100;maxarray=1000000;java.lang.*;java.util.*;java.math.*;java.time.*;!*");

  private Throwables() {}

  /** One that could not be read back travels as its text and its stack. */
  public static byte[] encode(Throwable thrown) {
    try {
      byte[] bytes = write(thrown);
      Throwable _ = read(bytes);
      return bytes;
    } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError _) {
      try {
        return write(likenessOf(thrown, MOST_CAUSES));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static Throwable decode(byte[] bytes) {
    try {
      return read(bytes);
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      throw new ValueError("what the task threw cannot be read: " + e, e);
    }
  }

  private static Throwable likenessOf(Throwable thrown, int causes) {
    Throwable cause = thrown.getCause();
    Throwable likeness =
        new RuntimeException(
            thrown.toString(), cause == null || causes == 0 ? null : likenessOf(cause, causes - 1));
    likeness.setStackTrace(thrown.getStackTrace());
    return likeness;
  }

  private static byte[] write(Throwable thrown) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
      stream.writeObject(thrown);
    }
    return bytes.toByteArray();
  }

  private static Throwable read(byte[] bytes) throws IOException, ClassNotFoundException {
    try (ObjectInputStream stream = new ProgramObjectInput(new ByteArrayInputStream(bytes))) {
      Set<Class<?>> declared = new HashSet<>();
      ObjectInputFilter own = info -> check(info, declared);
      stream.setObjectInputFilter(ObjectInputFilter.merge(own, stream.getObjectInputFilter()));
      return (Throwable) stream.readObject();
    }
  }

  private static ObjectInputFilter.Status check(
      ObjectInputFilter.FilterInfo info, Set<Class<?>> declared) {
    Class<?> type = info.serialClass();
    if (type == null
        || !(Throwable.class.isAssignableFrom(type) || type.isEnum() || declared.contains(type))) {
      return PLAIN.checkInput(info);
    }
    for (Field field : type.getDeclaredFields()) {
      declared.add(field.getType());
    }
    declared.add(type.getSuperclass());
    return ObjectInputFilter.Status.ALLOWED;
  }
}
