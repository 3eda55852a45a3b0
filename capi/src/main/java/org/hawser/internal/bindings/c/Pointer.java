package org.hawser.internal.bindings.c;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.ValueLayout;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * An argument that points to numbers or handles. It may be null as long as nothing is accessed.
 *
 * @param width the bytes of each: 4 or 8, or 1 for text
 */
record Pointer(long address, int width, String name) {
  Pointer required() {
    Native.nonNull(address, name);
    return this;
  }

  long get() {
    return get(0);
  }

  long get(long index) {
    long at = Native.nonNull(address, name) + index * width;
    long value = width == Long.BYTES ? Native.getLong(at) : Native.getInt(at);
    Plans.onRead(at, width, value);
    return value;
  }

  int getInt() {
    return (int) get(0);
  }

  long getOrZero() {
    return address == 0 ? 0 : get(0);
  }

  /** For a result that the program may decline with a null pointer. */
  void offer(long value) {
    if (address != 0) {
      set(value);
    }
  }

  void set(boolean flag) {
    set(0, flag ? 1 : 0);
  }

  void set(long value) {
    set(0, value);
  }

  /** As the standard asks, a value that does not fit becomes {@code MPI_UNDEFINED}. */
  void set(long index, long value) {
    long at = Native.nonNull(address, name) + index * width;
    if (width == Long.BYTES) {
      Native.setLong(at, value);
    } else {
      Native.setInt(at, value == (int) value ? (int) value : Abi.UNDEFINED);
    }
  }

  /** Writes as many of the values as there is {@code room} for. */
  void setAll(int[] values, int room) {
    for (int i = 0; i < Math.min(values.length, checkedLength(room)); i++) {
      set(i, values[i]);
    }
  }

  long[] longs(long count) {
    long[] values = new long[checkedLength(count)];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(i);
    }
    return values;
  }

  int[] ints(int count) {
    int[] values = new int[checkedLength(count)];
    for (int i = 0; i < count; i++) {
      values[i] = (int) get(i);
    }
    return values;
  }

  boolean[] flags(int count) {
    boolean[] flags = new boolean[checkedLength(count)];
    for (int i = 0; i < count; i++) {
      flags[i] = get(i) != 0;
    }
    return flags;
  }

  /** Writes text and its terminator in at most {@code room} bytes, and returns its length. */
  int setText(String text, int room) {
    byte[] bytes = text.getBytes(UTF_8);
    int length = Math.min(bytes.length, room - 1);
    Memory.copy(bytes, 0, Native.ALL, Native.nonNull(address, name), length);
    Native.ALL.set(ValueLayout.JAVA_BYTE, address + length, (byte) 0);
    return length;
  }

  /** Writes as much text as {@code room} allows, which then gets the room that all of it needs. */
  void offerText(String text, Pointer room) {
    if (address != 0 && room.getOrZero() > 0) {
      int _ = setText(text, room.getInt());
    }
    room.offer(text.getBytes(UTF_8).length + 1L);
  }

  private int checkedLength(long count) {
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw new MpiError(
          ErrorClass.COUNT,
          "the length " + count + " of " + name + (count < 0 ? " is negative" : " is too great"));
    }
    return (int) count;
  }
}
