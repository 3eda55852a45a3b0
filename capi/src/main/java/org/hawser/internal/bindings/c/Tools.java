package org.hawser.internal.bindings.c;

import java.util.Locale;
import java.util.stream.IntStream;
import org.hawser.internal.core.match.Counter;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Setting;
import org.hawser.internal.session.Session;

/**
 * What the parts of the tool interface, {@code MPI_T}, share. Its one category has all variables.
 */
final class Tools {
  private static final String CATEGORY = "hawser";

  private static int users;

  private Tools() {}

  static synchronized void begin(int required, Pointer provided) {
    provided.set(Codes.ofThreadLevel(Codes.threadLevelOf(required)));
    users++;
  }

  static synchronized void end() {
    requireBegun();
    users--;
  }

  static synchronized void requireBegun() {
    if (users == 0) {
      throw new CodedError(null, Abi.T_ERR_NOT_INITIALIZED, "");
    }
  }

  static CodedError error(int code) {
    requireBegun();
    return new CodedError(null, code, "");
  }

  static int constant(int value) {
    requireBegun();
    return value;
  }

  static int count(Enum<?>[] variables) {
    return constant(variables.length);
  }

  static String nameOf(Enum<?> variable) {
    return CATEGORY + "_" + variable.name().toLowerCase(Locale.ROOT);
  }

  static <T> T at(T[] variables, int index) {
    if (constant(index) < 0 || index >= variables.length) {
      throw error(Abi.T_ERR_INVALID_INDEX);
    }
    return variables[index];
  }

  static int indexOf(Enum<?>[] variables, String name) {
    for (int index = 0; index < count(variables); index++) {
      if (nameOf(variables[index]).equals(name)) {
        return index;
      }
    }
    throw error(Abi.T_ERR_INVALID_NAME);
  }

  /** The object behind a handle, or else the error with that code. */
  static <T> T find(Handles<T> handles, long handle, int code) {
    requireBegun();
    T found = handles.find(handle);
    if (found == null) {
      throw error(code);
    }
    return found;
  }

  /** An argument that points to one of the interface's handles, which are all pointers. */
  static Pointer handleAt(long address) {
    return new Pointer(address, Long.BYTES, "handle");
  }

  /** The variables have values only while this process is in its job. */
  static Engine engine() {
    if (!Session.current().isRunning()) {
      throw error(Abi.T_ERR_NOT_ACCESSIBLE);
    }
    return Session.current().engine();
  }

  static int categoryNamed(String name) {
    if (!name.equals(CATEGORY)) {
      throw error(Abi.T_ERR_INVALID_NAME);
    }
    return constant(0);
  }

  static void describeCategory(
      int index,
      Pointer name,
      Pointer nameRoom,
      Pointer text,
      Pointer textRoom,
      Pointer settings,
      Pointer counters,
      Pointer categories) {
    checkCategory(index);
    name.offerText(CATEGORY, nameRoom);
    text.offerText("The engine's settings and counters", textRoom);
    settings.offer(Setting.values().length);
    counters.offer(Counter.values().length);
    categories.offer(0);
  }

  static void list(int category, int room, Pointer indices, int count) {
    checkCategory(category);
    indices.setAll(IntStream.range(0, count).toArray(), room);
  }

  static int eventsIn(int category) {
    checkCategory(category);
    return 0;
  }

  private static void checkCategory(int index) {
    if (constant(index) != 0) {
      throw error(Abi.T_ERR_INVALID_INDEX);
    }
  }
}
