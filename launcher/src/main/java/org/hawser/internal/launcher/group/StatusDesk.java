package org.hawser.internal.launcher.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The socket in a job's private folder at which {@code hawser status} reads a report. */
public final class StatusDesk implements Closeable {
  public static final String SOCKET_NAME = "status";

  /** More wait in the socket's own queue. */
  private static final int MAX_CALLERS = 16;

  private final ServerSocketChannel server;
  private final JobSpec spec;
  private final long startNanos;
  private final List<SocketChannel> callers = new ArrayList<>();

  StatusDesk(Path folder, JobSpec spec, long startNanos) throws IOException {
    this.spec = spec;
    this.startNanos = startNanos;
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      server.bind(UnixDomainSocketAddress.of(folder.resolve(SOCKET_NAME))).configureBlocking(false);
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  /** Does not wait. */
  void serve(Supervisor supervisor) {
    try {
      SocketChannel caller = callers.size() < MAX_CALLERS ? server.accept() : null;
      if (caller != null) {
        callers.add(caller);
        supervisor.inspect(lines -> answer(caller, lines));
      }
    } catch (IOException e) {
      // Out of descriptors, most likely. The caller gives up by itself, and the job goes on.
    }
  }

  @Override
  public void close() throws IOException {
    try (server) {
      for (SocketChannel caller : callers) {
        caller.close();
      }
    }
  }

  /** A report is far smaller than a socket's buffer. */
  private void answer(SocketChannel caller, List<String> lines) {
    callers.remove(caller);
    String heading =
        "job of launcher %d: %s, %d ranks, for %d s"
            .formatted(
                ProcessHandle.current().pid(),
                spec.programsByRank().getFirst().title(),
                spec.shape().ranks(),
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos));
    try (caller) {
      caller.configureBlocking(false);
      caller.write(
          ByteBuffer.wrap((heading + "\n  " + String.join("\n  ", lines) + "\n").getBytes(UTF_8)));
    } catch (IOException e) {
      // The caller has gone.
    }
  }
}
