package org.hawser.internal.process;

import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.hawser.internal.wire.ControlCodec;
import org.hawser.internal.wire.ControlMessage;

/** A process's connection to its launcher. Any thread may send, and one receives. */
final class ControlSocket {
  private volatile SocketChannel channel;

  ControlSocket(String path) throws IOException {
    this.channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
  }

  /** In a copy, whose old socket leads nowhere. */
  synchronized void reconnect(String path) throws IOException {
    close();
    channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
  }

  synchronized void send(ControlMessage message) throws IOException {
    // A channel closes when a thread that uses it has an interrupt pending.
    boolean wasInterrupted = Thread.interrupted();
    try {
      ByteBuffer bytes = ControlCodec.encode(message);
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  ControlMessage receive() throws IOException {
    int length = ControlCodec.checkBodyLength(read(Integer.BYTES).getInt());
    return ControlCodec.decode(read(length));
  }

  /** Also frees the receiving thread: a JVM that exits waits 300 ms for one that is in a read. */
  void close() {
    try {
      channel.close();
    } catch (IOException ignored) {
      // The process is ending, which closes the socket in any case.
    }
  }

  private ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes) < 0) {
        throw new EOFException("the launcher has gone");
      }
    }
    return bytes.flip();
  }
}
