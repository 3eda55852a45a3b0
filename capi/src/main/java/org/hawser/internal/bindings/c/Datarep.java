package org.hawser.internal.bindings.c;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.file.Direction;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.jspecify.annotations.Nullable;

/**
 * A data representation of the program's. The engine sees only its bytes: each access is converted
 * as a whole, in a buffer of its size in the file.
 *
 * @param mostItems what one call of a conversion function takes
 */
record Datarep(long onRead, long onWrite, long measure, long state, long mostItems) {
  private static final Set<String> PREDEFINED = Set.of("native", "internal", "external32");
  private static final Map<String, Datarep> registered = new ConcurrentHashMap<>();

  /** So many predefined items, which take so many bytes in memory. */
  private record Amount(long items, long bytes) {}

  static void register(
      String name, long onRead, long onWrite, long measure, long state, long mostItems) {
    Datarep added =
        new Datarep(onRead, onWrite, Native.nonNull(measure, "extent function"), state, mostItems);
    if (name.isEmpty() || name.getBytes(UTF_8).length >= Abi.MAX_DATAREP_STRING) {
      throw new MpiError(
          ErrorClass.ARG, "the name is empty, or longer than MPI_MAX_DATAREP_STRING");
    } else if (PREDEFINED.contains(name) || registered.putIfAbsent(name, added) != null) {
      throw new MpiError(
          ErrorClass.DUP_DATAREP, "the data representation \"" + name + "\" exists already");
    }
  }

  static @Nullable Datarep find(String name) {
    return registered.get(name);
  }

  /** The datatype as the file holds it, made of bytes. */
  TypeMap inFile(CDatatype type) {
    if (!type.recipe.isPredefined()) {
      return type.recipe.rebuild(this::inFile);
    } else if (type.map.size() == 0) {
      return type.map;
    }
    try (Arena arena = Arena.ofConfined()) {
      long extent = arena.allocate(ValueLayout.JAVA_LONG).address();
      check(CFunctions.call(measure, type.handle(), extent, state), "extent");
      if (Native.getLong(extent) <= 0) {
        throw new MpiError(
            ErrorClass.CONVERSION,
            "the extent function gives " + type.name() + " " + Native.getLong(extent) + " bytes");
      }
      return Types.contiguous(Native.getLong(extent), Types.BYTE);
    }
  }

  /** {@code move} reads or writes bytes. The status counts those in memory. */
  MessageStatus access(Direction direction, CBuffer items, Function<CBuffer, MessageStatus> move) {
    long function = direction == Direction.READ ? onRead : onWrite;
    if (function == 0) {
      return move.apply(items);
    }
    long _ = items.bytes();
    CDatatype type = CDatatype.of(items.handle());
    long bytes = inFile(type).packedSize(items.count());
    try (Arena arena = Arena.ofConfined()) {
      long staged = arena.allocate(Math.max(bytes, 1), 2 * Long.BYTES).address();
      if (direction == Direction.WRITE) {
        convert(function, items, staged, amountIn(type, bytes));
      }
      Amount moved = amountIn(type, move.apply(CBuffer.of(staged, bytes, Abi.BYTE)).bytes());
      if (direction == Direction.READ) {
        convert(function, items, staged, moved);
      }
      return MessageStatus.ofBytes(moved.bytes);
    }
  }

  private void convert(long function, CBuffer items, long staged, Amount amount) {
    if (amount.items > mostItems) {
      throw new MpiError(
          ErrorClass.VALUE_TOO_LARGE, amount.items + " items need MPI_Register_datarep_c");
    } else if (amount.items > 0) {
      check(
          CFunctions.call(
              function, items.address(), items.handle(), amount.items, staged, 0, state),
          "conversion");
    }
  }

  /** What is whole in the first {@code fileBytes} of consecutive items of a type. */
  private Amount amountIn(CDatatype type, long fileBytes) {
    List<CDatatype> parts = type.recipe.parts();
    if (fileBytes == 0) {
      return new Amount(0, 0);
    } else if (parts.size() == 1) {
      return amountIn(parts.getFirst(), fileBytes);
    }
    long size = inFile(type).size();
    long whole = fileBytes / size;
    if (parts.isEmpty()) {
      return new Amount(whole, whole * type.map.size());
    }
    Amount sum = new Amount(0, 0);
    long rest = fileBytes % size;
    for (int i = 0; i < parts.size(); i++) {
      long block = type.recipe.lengthOfBlock(i) * inFile(parts.get(i)).size();
      Amount part = amountIn(parts.get(i), whole * block + Math.min(rest, block));
      sum = new Amount(sum.items + part.items, sum.bytes + part.bytes);
      rest -= Math.min(rest, block);
    }
    return sum;
  }

  private static void check(long result, String kind) {
    if ((int) result != Abi.SUCCESS) {
      throw new MpiError(
          ErrorClass.CONVERSION,
          "the program's " + kind + " function returned the error " + (int) result);
    }
  }
}
