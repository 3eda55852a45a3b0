package org.hawser.internal.bindings.c;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hawser.internal.core.comm.Hints;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.EnvironmentHints;
import org.hawser.internal.session.Session;

/** The handles of info objects, and the calls that read a value. */
final class Infos {
  private static final Handles<Hints> HANDLES = new Handles<>(Category.INFO);

  /** The keys that the standard gives these objects, each followed by its default. */
  static final List<String> OF_COMM =
      List.of(
          "mpi_assert_no_any_tag", "false",
          "mpi_assert_no_any_source", "false",
          "mpi_assert_exact_length", "false",
          "mpi_assert_allow_overtaking", "false",
          "mpi_assert_strict_persistent_collective_ordering", "false");

  static final List<String> OF_WINDOW =
      List.of(
          "no_locks", "false",
          "accumulate_ordering", "rar,raw,war,waw",
          "accumulate_ops", "same_op_no_op",
          "mpi_accumulate_granularity", "0",
          "same_size", "false",
          "same_disp_unit", "false",
          "alloc_shared_noncontig", "false");

  private static final String MEMORY_KINDS = "mpi_memory_alloc_kinds";
  private static final List<String> HOST_MEMORY =
      List.of("mpi", "system", "mpi:alloc_mem", "mpi:win_allocate", "mpi:win_allocate_shared");

  private Infos() {}

  /** What an object says of its hints: only those that mean something to it. */
  static Hints inUse(Hints given, List<String> defaults) {
    Hints used = new Hints();
    for (int i = 0; i < defaults.size(); i += 2) {
      String key = defaults.get(i);
      if (key.length() < Abi.MAX_INFO_KEY) {
        used.set(key, requireNonNullElse(given.get(key), defaults.get(i + 1)));
      }
    }
    Set<String> kinds = new LinkedHashSet<>(HOST_MEMORY);
    for (String asked : requireNonNullElse(given.get(MEMORY_KINDS), "").split(",", -1)) {
      if (asked.matches("mpi(:(alloc_mem|win_allocate|win_allocate_shared))+")) {
        kinds.add(asked);
      }
    }
    used.set(MEMORY_KINDS, String.join(",", kinds));
    return used;
  }

  static Hints ofEnvironment(int count, long words) {
    List<String> command = new ArrayList<>();
    for (int i = 0; words != 0 && i < count; i++) {
      command.add(Native.text(Native.argument(words, i), "argv"));
    }
    return EnvironmentHints.ofProcess(command);
  }

  static Hints ofFile(Hints given) {
    Hints used = given.copy();
    used.setAll(inUse(given, List.of()));
    return used;
  }

  /** A longer key would not fit where the program reads keys. */
  static void set(Hints hints, String key, String value) {
    if (key.getBytes(UTF_8).length > Abi.MAX_INFO_KEY) {
      throw new MpiError(
          ErrorClass.INFO_KEY, "the key \"" + key + "\" is longer than MPI_MAX_INFO_KEY");
    }
    hints.set(key, value);
  }

  static void setHex(Hints hints, String key, long value, int bytes) {
    MemorySegment given = Native.ALL.asSlice(value, CBuffer.of(value, bytes, Abi.BYTE).bytes());
    set(hints, key, HexFormat.of().formatHex(given.toArray(ValueLayout.JAVA_BYTE)));
  }

  static Hints of(long handle) {
    return handle == Abi.INFO_ENV ? EnvironmentHints.of(Session.current()) : HANDLES.get(handle);
  }

  static Hints orEmpty(long handle) {
    return handle == Abi.INFO_NULL ? new Hints() : of(handle);
  }

  static long register(Hints hints) {
    return HANDLES.add(hints);
  }

  static void free(Pointer handle) {
    if (handle.get() == Abi.INFO_ENV) {
      throw Category.INFO.cannotFree();
    }
    HANDLES.remove(handle.get());
    handle.set(Abi.INFO_NULL);
  }

  static boolean get(Hints hints, String key, int longest, Pointer value) {
    if (longest < 0) {
      throw new MpiError(ErrorClass.ARG, "the length " + longest + " is negative");
    }
    String found = hints.get(key);
    if (found != null) {
      value.setText(found, Math.min(longest, Integer.MAX_VALUE - 1) + 1);
    }
    return found != null;
  }

  /** {@code room} counts the terminator, and becomes the room that the whole value needs. */
  static boolean getString(Hints hints, String key, Pointer room, Pointer value) {
    if (room.get() != 0) {
      boolean _ = get(hints, key, room.getInt() - 1, value);
    }
    boolean isFound = getLength(hints, key, room);
    room.set(room.get() + (isFound ? 1 : 0));
    return isFound;
  }

  static boolean getLength(Hints hints, String key, Pointer length) {
    String found = hints.get(key);
    if (found != null) {
      length.set(found.getBytes(UTF_8).length);
    }
    return found != null;
  }
}
