package org.hawser.internal.bindings.c;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.core.match.Counter;
import org.hawser.internal.session.Session;

/**
 * One tool's view of the performance variables. A count starts at 0 and runs while it is started. A
 * level is always the current one, and cannot be changed.
 */
final class ToolSession {
  private static final Handles<ToolSession> SESSIONS = new Handles<>(Category.TOOL);
  private static final Handles<Reading> HANDLES = new Handles<>(Category.TOOL);

  private static final class Reading {
    final Counter counter;
    boolean isRunning;

    /** The value, less the engine's count if it is running. */
    long offset;

    Reading(Counter counter) {
      this.counter = counter;
      this.isRunning = !counter.onlyGrows();
    }

    /** Before the process joins its job, nothing has happened. */
    long now() {
      return isRunning && Session.current().hasBegun() ? Tools.engine().read(counter) : 0;
    }
  }

  private final Map<Long, Reading> readings = new LinkedHashMap<>();

  static int indexOf(String name, int kind) {
    int index = Tools.indexOf(Counter.values(), name);
    if (kindOf(Tools.at(Counter.values(), index)) != kind) {
      throw Tools.error(Abi.T_ERR_INVALID_NAME);
    }
    return index;
  }

  static void describe(
      int index,
      Pointer name,
      Pointer nameRoom,
      Pointer verbosity,
      Pointer kind,
      Pointer type,
      long enumeration,
      Pointer text,
      Pointer textRoom,
      Pointer binding,
      Pointer isReadOnly,
      Pointer isContinuous,
      Pointer isAtomic) {
    Counter counter = Tools.at(Counter.values(), index);
    name.offerText(Tools.nameOf(counter), nameRoom);
    verbosity.offer(Abi.T_VERBOSITY_USER_BASIC);
    kind.offer(kindOf(counter));
    type.offer(Abi.UNSIGNED_LONG_LONG);
    Tools.handleAt(enumeration).offer(Abi.T_ENUM_NULL);
    text.offerText(counter.description(), textRoom);
    binding.offer(Abi.T_BIND_NO_OBJECT);
    isReadOnly.offer(counter.onlyGrows() ? 0 : 1);
    isContinuous.offer(counter.onlyGrows() ? 0 : 1);
    isAtomic.offer(counter.onlyGrows() ? 1 : 0);
  }

  private static int kindOf(Counter counter) {
    return counter.onlyGrows() ? Abi.T_PVAR_CLASS_COUNTER : Abi.T_PVAR_CLASS_LEVEL;
  }

  static void create(long handle) {
    Tools.requireBegun();
    Tools.handleAt(handle).required().set(SESSIONS.add(new ToolSession()));
  }

  static ToolSession of(long handle) {
    return Tools.find(SESSIONS, handle, Abi.T_ERR_INVALID_SESSION);
  }

  static void free(long address) {
    Pointer handle = Tools.handleAt(address);
    of(handle.get()).closeAll();
    SESSIONS.remove(handle.get());
    handle.set(Abi.T_PVAR_SESSION_NULL);
  }

  synchronized void open(int index, long handle, Pointer count) {
    Reading reading = new Reading(Tools.at(Counter.values(), index));
    Pointer result = Tools.handleAt(handle).required();
    long number = HANDLES.add(reading);
    readings.put(number, reading);
    result.set(number);
    count.set(1);
  }

  synchronized void close(long address) {
    Pointer handle = Tools.handleAt(address);
    Reading _ = find(handle.get());
    readings.remove(handle.get());
    HANDLES.remove(handle.get());
    handle.set(Abi.T_PVAR_HANDLE_NULL);
  }

  synchronized void setRunning(long handle, boolean runs) {
    for (Reading reading : counts(handle, Abi.T_ERR_PVAR_NO_STARTSTOP)) {
      if (reading.isRunning != runs) {
        reading.offset += reading.now();
        reading.isRunning = runs;
        reading.offset -= reading.now();
      }
    }
  }

  synchronized void read(long handle, long destination, boolean resets) {
    Reading reading = resets ? count(handle, Abi.T_ERR_PVAR_NO_WRITE) : find(handle);
    long now = reading.now();
    Native.setLong(Native.nonNull(destination, "value"), reading.offset + now);
    reading.offset = resets ? -now : reading.offset;
  }

  synchronized void write(long handle, long source) {
    Reading reading = count(handle, Abi.T_ERR_PVAR_NO_WRITE);
    reading.offset = Native.getLong(Native.nonNull(source, "value")) - reading.now();
  }

  synchronized void reset(long handle) {
    for (Reading reading : counts(handle, Abi.T_ERR_PVAR_NO_WRITE)) {
      reading.offset = -reading.now();
    }
  }

  private synchronized void closeAll() {
    readings.keySet().forEach(HANDLES::remove);
    readings.clear();
  }

  /** One count, or all of them. A level is refused with that code. */
  private List<Reading> counts(long handle, int refusal) {
    return handle == Abi.ALL_PVAR_HANDLES
        ? readings.values().stream().filter(reading -> reading.counter.onlyGrows()).toList()
        : List.of(count(handle, refusal));
  }

  private Reading count(long handle, int refusal) {
    Reading reading = find(handle);
    if (!reading.counter.onlyGrows()) {
      throw Tools.error(refusal);
    }
    return reading;
  }

  private Reading find(long handle) {
    Reading reading = readings.get(handle);
    if (reading == null) {
      throw Tools.error(Abi.T_ERR_INVALID_HANDLE);
    }
    return reading;
  }
}
