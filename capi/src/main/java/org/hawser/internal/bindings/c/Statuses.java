package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/**
 * Reads and writes {@code MPI_Status}, in whose private part two ints hold the size in bytes. The
 * lowest bit of the second is the cancelled flag.
 *
 * <p>A probe of a message from a machine with other sizes has nowhere else to say so, and writes as
 * its size: {@code | PROBED: 8 | bits 22 to 8 of the machine word: 15 | bytes: 40 |}.
 */
final class Statuses {

  private static final long PROBED = 0x5B;
  private static final int MARK_SHIFT = 55;
  private static final int SIZES_SHIFT = 32;
  private static final int SIZES = 0x7F_FF00;
  private static final long PROBED_BYTES = (1L << 40) - 1;

  private Statuses() {}

  static boolean isIgnored(long status) {
    return status == Abi.STATUS_IGNORE;
  }

  /** In some interfaces a null pointer ignores the status. */
  static long orIgnored(long status, String name) {
    return isIgnored(status) ? status : Native.nonNull(status, name);
  }

  /** One status of an array, which may be ignored as a whole. */
  static long at(long statuses, int index) {
    return isIgnored(statuses)
        ? statuses
        : Native.nonNull(statuses, "statuses") + (long) index * Abi.STATUS_BYTES;
  }

  static void write(long status, MessageStatus receipt) {
    write(status, receipt.source(), receipt.tag(), sizeOf(receipt));
    if (receipt.isCancelled() && !isIgnored(status)) {
      setCancelled(status, true);
    }
  }

  /** The error field is left to the calls that complete several requests. */
  static void write(long status, int source, int tag, long bytes) {
    if (!isIgnored(status)) {
      setBytes(status, bytes, false);
      Native.setInt(status + Abi.F_SOURCE * (long) Integer.BYTES, Codes.ofRank(source));
      Native.setInt(status + Abi.F_TAG * (long) Integer.BYTES, Codes.ofTag(tag));
    }
  }

  static void writeEmpty(long status) {
    write(status, MessageStatus.EMPTY);
    writeError(status, Abi.SUCCESS);
  }

  static void writeError(long status, int code) {
    if (!isIgnored(status)) {
      field(status, Abi.F_ERROR).set(code);
    }
  }

  static Pointer field(long status, int index) {
    return new Pointer(real(status) + (long) index * Integer.BYTES, Integer.BYTES, "status");
  }

  /** A status is the same integers in every language. */
  static void copy(long from, long to) {
    Memory.copy(Native.ALL, real(from), Native.ALL, real(to), Abi.STATUS_BYTES);
  }

  static boolean isCancelled(long status) {
    return (Native.getInt(sizeIn(status) + Integer.BYTES) & 1) != 0;
  }

  static void setCancelled(long status, boolean isCancelled) {
    setBytes(status, bytesOf(status), isCancelled);
  }

  static long count(long status, CDatatype type) {
    long count = MessageStatus.countIn(type.map, bytesAs(status, type));
    return count < 0 ? Abi.UNDEFINED : count;
  }

  static long elements(long status, CDatatype type) {
    long elements = type.map.elementsIn(bytesAs(status, type));
    return elements < 0 ? Abi.UNDEFINED : elements;
  }

  static void setElements(long status, CDatatype type, long count) {
    setBytes(status, type.map.bytesOfElements(count), isCancelled(status));
  }

  private static long sizeOf(MessageStatus receipt) {
    int word = receipt.machineWord();
    if (word == MachineWord.NONE
        || ((word ^ Representation.HOST.word()) & SIZES) == 0
        || receipt.bytes() > PROBED_BYTES) {
      return receipt.bytes();
    }
    return PROBED << MARK_SHIFT | (long) (word & SIZES) << SIZES_SHIFT | receipt.bytes();
  }

  private static long bytesAs(long status, CDatatype type) {
    long size = bytesOf(status);
    if (size >>> MARK_SHIFT != PROBED) {
      return size;
    }
    int word = (Representation.HOST.word() & ~SIZES) | ((int) (size >>> SIZES_SHIFT) & SIZES);
    return MessageStatus.bytesAs(
        type.map, size & PROBED_BYTES, word, field(status, Abi.F_SOURCE).getInt());
  }

  private static long bytesOf(long status) {
    long high = Integer.toUnsignedLong(Native.getInt(sizeIn(status) + Integer.BYTES)) >>> 1;
    return high << Integer.SIZE | Integer.toUnsignedLong(Native.getInt(sizeIn(status)));
  }

  private static void setBytes(long status, long bytes, boolean isCancelled) {
    Native.setInt(sizeIn(status), (int) bytes);
    Native.setInt(
        sizeIn(status) + Integer.BYTES,
        (int) (bytes >>> Integer.SIZE) << 1 | (isCancelled ? 1 : 0));
  }

  private static long sizeIn(long status) {
    return real(status) + Abi.STATUS_SIZE_OFFSET;
  }

  private static long real(long status) {
    if (isIgnored(status)) {
      throw new MpiError(ErrorClass.ARG, "the status is MPI_STATUS_IGNORE");
    }
    return Native.nonNull(status, "status");
  }
}
