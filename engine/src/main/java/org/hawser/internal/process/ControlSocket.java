package org.hawser.internal.process;

import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.transport.tcp.Sockets;
import org.hawser.internal.wire.ControlCodec;
import org.hawser.internal.wire.ControlMessage;

/**
 * A process's connection to its launcher. Any thread may send, and one receives. The channel does
 * not block, because one that does is closed by an interrupt of any thread that is using it.
 */
final class ControlSocket {
  private static final long FULL_PAUSE_NANOS = 100_000;

  private volatile SocketChannel channel;
  private volatile Selector arrivals;

  ControlSocket(String path) throws IOException {
    channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
    arrivals = watch(channel);
  }

  /** In a copy, whose old socket leads nowhere. */
  synchronized void reconnect(String path) throws IOException {
    close();
    channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
    arrivals = watch(channel);
  }

  private static Selector watch(SocketChannel channel) throws IOException {
    Selector selector = Selector.open();
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    return selector;
  }

  synchronized void send(ControlMessage message) throws IOException {
    ByteBuffer bytes = ControlCodec.encode(message);
    while (bytes.hasRemaining()) {
      if (channel.write(bytes) == 0) {
        LockSupport.parkNanos(FULL_PAUSE_NANOS);
      }
    }
  }

  ControlMessage receive() throws IOException {
    int length = ControlCodec.checkBodyLength(read(Integer.BYTES).getInt());
    return ControlCodec.decode(read(length));
  }

  /** Also frees the receiving thread: a JVM that exits waits 300 ms for one that is in a call. */
  void close() {
    Sockets.close(arrivals);
    Sockets.close(channel);
  }

  private ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      int count = channel.read(bytes);
      if (count < 0) {
        throw new EOFException("the launcher has gone");
      } else if (count == 0) {
        awaitArrival();
      }
    }
    return bytes.flip();
  }

  private void awaitArrival() throws IOException {
    Thread.interrupted(); // A selector does not wait while one is pending.
    try {
      arrivals.select();
      arrivals.selectedKeys().clear();
    } catch (ClosedSelectorException e) {
      throw new IOException("this process has closed its connection", e);
    }
  }
}
