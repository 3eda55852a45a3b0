package org.hawser.internal.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hawser.internal.transport.tcp.Sockets;

/**
 * The sockets in a job's private folder at which commands call. To call one is the whole request.
 */
public final class JobSockets implements Closeable {
  public static final String STATUS = "status";
  public static final String CHECKPOINT = "checkpoint";
  public static final String STOP = "stop";

  /**
   * A file beside them, in a job with checkpoints: the launcher's id, a line's end, and their
   * folder.
   */
  public static final String IDENTITY = "identity";

  /** Starts the answer for a checkpoint that is whole. */
  public static final String DONE = "done: ";

  /** More wait in a socket's own queue. */
  private static final int MAX_CALLERS = 16;

  private final Path folder;
  private final Map<String, ServerSocketChannel> servers = new HashMap<>();
  private final List<SocketChannel> callers = new ArrayList<>();

  JobSockets(Path folder) {
    this.folder = folder;
  }

  /** Once the sockets for checkpoints are open. */
  void announce(Path checkpoints) throws IOException {
    Files.writeString(folder.resolve(IDENTITY), ProcessHandle.current().pid() + "\n" + checkpoints);
  }

  /**
   * Does not wait. The first call opens the socket, which a very short job is so spared.
   *
   * @param handler is given what takes the answer, now or later
   */
  void serve(String name, Consumer<Consumer<String>> handler) {
    try {
      ServerSocketChannel server = servers.containsKey(name) ? servers.get(name) : open(name);
      SocketChannel caller = callers.size() < MAX_CALLERS ? server.accept() : null;
      if (caller != null) {
        callers.add(caller);
        handler.accept(text -> answer(caller, text));
      }
    } catch (IOException e) {
      // Out of descriptors, most likely. The caller gives up by itself, and the job goes on.
    }
  }

  @Override
  public void close() {
    servers.values().forEach(Sockets::close);
    callers.forEach(Sockets::close);
  }

  private ServerSocketChannel open(String name) throws IOException {
    ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      socket.bind(UnixDomainSocketAddress.of(folder.resolve(name))).configureBlocking(false);
      servers.put(name, socket);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** An answer is far smaller than a socket's buffer. */
  private void answer(SocketChannel caller, String text) {
    callers.remove(caller);
    try (caller) {
      caller.configureBlocking(false);
      caller.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
    } catch (IOException e) {
      // The caller has gone.
    }
  }
}
