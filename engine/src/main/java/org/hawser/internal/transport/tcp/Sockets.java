package org.hawser.internal.transport.tcp;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Small things that every user of sockets here needs. */
public final class Sockets {
  /** How long a peer that has answered at all may take over each step of a handshake. */
  static final int HANDSHAKE_MILLIS = 10_000;

  private static final long PAUSE_NANOS = 200_000;

  private static final ThreadGroup THREADS = new ThreadGroup("hawser-sockets");

  private Sockets() {}

  /** For a socket or a pipe. */
  public static void close(@Nullable Closeable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException ignored) {
      // It is given up either way, and whatever it lost is sent again or has no reader.
    }
  }

  static void prepareForHandshake(SocketChannel channel) throws IOException {
    channel.socket().setSoTimeout(HANDSHAKE_MILLIS);
    channel.socket().setTcpNoDelay(true);
  }

  static Thread startDaemon(String name, Runnable body) {
    Thread thread = new Thread(THREADS, body, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /**
   * Interrupts all that {@link #startDaemon} has started, which closes the sockets they wait on.
   */
  static void endThreads() {
    while (THREADS.activeCount() > 0) {
      THREADS.interrupt();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }
}
