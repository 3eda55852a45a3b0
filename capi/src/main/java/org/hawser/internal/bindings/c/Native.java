package org.hawser.internal.bindings.c;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** The program's memory and its functions. */
@SuppressWarnings("restricted") // The library starts the JVM with native access.
final class Native {
  /** Every address is an offset into this, so a buffer needs no object of its own. */
  static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  /** No program has memory below this address. */
  static final long LOWEST_ADDRESS = 4096;

  /** The address of the library's {@code struct abi}. */
  static long abi;

  /** The address of a function that flushes C's standard output. */
  static long flushOutput;

  /** The address of {@code hawser_copy_heap_on_fork}. */
  static long copyHeapOnFork;

  private Native() {}

  static long argument(long arguments, int place) {
    return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, arguments + (long) Long.BYTES * place);
  }

  static int getInt(long address) {
    return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
  }

  static void setInt(long address, int value) {
    ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
  }

  static long getLong(long address) {
    return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
  }

  static void setLong(long address, long value) {
    ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
  }

  static long[] words(long address, int count) {
    return ALL.asSlice(address, (long) Long.BYTES * count).toArray(ValueLayout.JAVA_LONG_UNALIGNED);
  }

  /** Fills in fields of a struct of the library's. */
  static void setWords(long address, long... words) {
    for (int i = 0; i < words.length; i++) {
      setLong(address + (long) Long.BYTES * i, words[i]);
    }
  }

  static long nonNull(long address, String name) {
    if (address == 0) {
      throw new MpiError(ErrorClass.ARG, "the argument " + name + " is a null pointer");
    }
    return address;
  }

  static String text(long address, String name) {
    return new String(bytesOfText(address, name), UTF_8);
  }

  static byte[] bytesOfText(long address, String name) {
    int length = 0;
    while (ALL.get(ValueLayout.JAVA_BYTE, nonNull(address, name) + length) != 0) {
      length++;
    }
    return ALL.asSlice(address, length).toArray(ValueLayout.JAVA_BYTE);
  }

  /** The texts of an array that ends with a null pointer. The array may be null itself. */
  static List<String> texts(long array) {
    List<String> texts = new ArrayList<>();
    while (array != 0 && argument(array, texts.size()) != 0) {
      texts.add(text(argument(array, texts.size()), "argv"));
    }
    return texts;
  }

  /** Memory for the life of the process, for a program that wants a pointer to a value. */
  static long constant(int value) {
    return Arena.global().allocateFrom(ValueLayout.JAVA_INT, value).address();
  }
}
