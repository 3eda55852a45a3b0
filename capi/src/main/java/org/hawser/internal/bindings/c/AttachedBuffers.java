package org.hawser.internal.bindings.c;

import org.hawser.internal.core.comm.SendBuffer;
import org.hawser.internal.session.Session;

/** Attaches and detaches the buffers of buffered sends. */
final class AttachedBuffers {
  private AttachedBuffers() {}

  static SendBuffer ofProcess() {
    return Session.current().world().detachedSends().ofProcess();
  }

  static void attach(SendBuffer buffer, long address, long bytes) {
    buffer.attach(
        address,
        address == Abi.BUFFER_AUTOMATIC
            ? SendBuffer.AUTOMATIC
            : CBuffer.of(address, bytes, Abi.BYTE).bytes());
  }

  /** Returns the buffer's size. */
  static long detach(SendBuffer buffer, long destination) {
    Native.nonNull(destination, "buffer_address");
    SendBuffer.Attached old = buffer.detach();
    Native.setLong(destination, old.address());
    return old.bytes() == SendBuffer.AUTOMATIC ? 0 : old.bytes();
  }
}
