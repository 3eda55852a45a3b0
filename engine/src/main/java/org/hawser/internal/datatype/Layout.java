package org.hawser.internal.datatype;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Maps the packed bytes of a message to their places in a user's buffer. Any range of the packed
 * bytes can be moved, in any order, so that messages flow in pieces and can be sent again.
 *
 * <p>Every {@code Object} here is {@linkplain Memory memory}, and every offset counts bytes. The
 * caller has checked that the layout stays inside the buffer.
 */
public interface Layout {
  /** Bytes of no known type that lie in the buffer as they are, and are never converted. */
  Layout CONTIGUOUS =
      new Layout() {
        @Override
        public boolean isContiguous() {
          return true;
        }

        @Override
        public int elementBytes() {
          return 0;
        }

        @Override
        public void pack(
            Object buffer, long origin, long position, Object packed, long offset, long bytes) {
          Memory.copy(buffer, origin + position, packed, offset, bytes);
        }

        @Override
        public void unpack(
            Object buffer, long origin, long position, Object packed, long offset, long bytes) {
          Memory.copy(packed, offset, buffer, origin + position, bytes);
        }
      };

  /**
   * Copies {@code bytes} of the message, from {@code position} on, to {@code packed} at {@code
   * offset}. The message's first element lies in {@code buffer} at {@code origin}.
   */
  void pack(Object buffer, long origin, long position, Object packed, long offset, long bytes);

  /** The reverse of {@link #pack}. */
  void unpack(Object buffer, long origin, long position, Object packed, long offset, long bytes);

  /** That of a Java primitive's {@code type}, for messages that say what they hold. */
  static Layout naming(Primitive element, TypeMap type) {
    return new DenseLayout(type, MachineWord.markOf(element));
  }

  /** That of the bytes of an encoded value. */
  static Layout ofValue() {
    return new DenseLayout(Types.BYTE, MachineWord.VALUE);
  }

  /** Copies packed bytes from one buffer to the same position in another. */
  static void copy(
      Layout source,
      Object from,
      long fromOrigin,
      Layout destination,
      Object to,
      long toOrigin,
      long position,
      long bytes) {
    if (destination.isContiguous()) {
      source.pack(from, fromOrigin, position, to, toOrigin + position, bytes);
    } else if (source.isContiguous()) {
      destination.unpack(to, toOrigin, position, from, fromOrigin + position, bytes);
    } else {
      byte[] chunk = new byte[(int) Math.min(bytes, 8 << 10)];
      for (long done = 0; done < bytes; done += chunk.length) {
        long length = Math.min(chunk.length, bytes - done);
        source.pack(from, fromOrigin, position + done, chunk, 0, length);
        destination.unpack(to, toOrigin, position + done, chunk, 0, length);
      }
    }
  }

  /** The datatype whose items these are. */
  default TypeMap type() {
    return Types.BYTE;
  }

  /** Whether the packed bytes lie in the buffer as they are. */
  default boolean isContiguous() {
    return false;
  }

  /** Those packed bytes where they lie, if that is in one run of native memory; else null. */
  default @Nullable MemorySegment nativeRun(Object buffer, long origin, long bytes) {
    return isContiguous() && buffer instanceof MemorySegment memory && memory.isNative()
        ? memory.asSlice(origin, bytes)
        : null;
  }

  /** The bytes of each number, if all are of one basic type, and otherwise 0. */
  default int elementBytes() {
    Scalar leaf = type().leaf();
    return leaf == null ? 0 : leaf.width;
  }

  /** The {@link MachineWord} of the packed bytes. A receiver with another word converts them. */
  default int machineWord() {
    return MachineWord.NONE;
  }

  /** Whether the type is made of {@code PACKED}. */
  default boolean isPacked() {
    return false;
  }

  /** The same places, for messages that are not converted. */
  default Layout verbatim() {
    return this;
  }
}
