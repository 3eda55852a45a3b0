package org.hawser.internal.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/** Reads and writes libfabric's own structures, by their addresses. */
@SuppressWarnings("restricted") // Libfabric.load has asked whether it may.
final class Pointers {
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private Pointers() {}

  static long word(long struct, int field) {
    return ALL.get(JAVA_LONG, struct + field);
  }

  static void setWord(long struct, int field, long value) {
    ALL.set(JAVA_LONG, struct + field, value);
  }

  static int integer(long struct, int field) {
    return ALL.get(JAVA_INT, struct + field);
  }

  static void setInteger(long struct, int field, int value) {
    ALL.set(JAVA_INT, struct + field, value);
  }

  /** A function in one of an object's tables. */
  static long method(long object, int table, int entry) {
    return word(word(object, table), entry);
  }

  static MemorySegment segment(long address, long bytes) {
    return ALL.asSlice(address, bytes);
  }

  static String string(long address) {
    return ALL.getString(address);
  }

  static byte[] bytes(long address, int count) {
    return segment(address, count).toArray(JAVA_BYTE);
  }
}
