package org.hawser.internal.pmi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;

/**
 * The socket that {@code PMI_FD} names, which Java can open by no other means. In a child of a rank
 * that number is some other file, so this uses {@code send} and {@code recv}, which refuse those.
 */
final class InheritedSocket {
  private static final int EINTR = 4;
  private static final FunctionDescriptor TRANSFER =
      FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT);
  private static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();
  private static final long ERRNO_OFFSET =
      CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));

  private final int descriptor;
  private final CFunction send;
  private final CFunction receive;

  InheritedSocket(int descriptor) throws IOException {
    Linker.Option errno = Linker.Option.captureCallState("errno");
    this.descriptor = descriptor;
    this.send = new CFunction(CFunction.libc(), "send", TRANSFER, errno);
    this.receive = new CFunction(CFunction.libc(), "recv", TRANSFER, errno);
  }

  InputStream input() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
          MemorySegment buffer = arena.allocate(length);
          int count = transfer(receive, buffer, arena);
          MemorySegment.copy(buffer, JAVA_BYTE, 0, bytes, offset, count);
          return count == 0 && length > 0 ? -1 : count;
        }
      }
    };
  }

  OutputStream output() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
          MemorySegment left = arena.allocateFrom(JAVA_BYTE, bytes).asSlice(offset, length);
          while (left.byteSize() > 0) {
            left = left.asSlice(transfer(send, left, arena));
          }
        }
      }
    };
  }

  private int transfer(CFunction function, MemorySegment buffer, Arena arena) throws IOException {
    MemorySegment state = arena.allocate(CALL_STATE);
    while (true) {
      long count = function.call(state, descriptor, buffer, buffer.byteSize(), 0);
      int errno = state.get(JAVA_INT, ERRNO_OFFSET);
      if (count >= 0) {
        return (int) count;
      } else if (errno != EINTR) {
        throw new IOException(
            "PMI_FD="
                + descriptor
                + " is no open connection to the launcher (errno "
                + errno
                + ")");
      }
    }
  }
}
