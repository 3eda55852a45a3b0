package org.hawser.internal.runtime.host;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.transport.tcp.Sockets;
import org.jspecify.annotations.Nullable;

/** The sockets in a job's directory by which an image leaves its host, or comes to another. */
final class ImageSockets implements Closeable {
  private final Path directory;

  /** By process, the one at which its restorer is awaited. */
  private final Map<Integer, ServerSocketChannel> offers = new HashMap<>();

  ImageSockets(Path directory) {
    this.directory = directory;
  }

  /**
   * From the writer of that name. An image that cannot be had is empty, which its restorer says.
   */
  InputStream read(String name) {
    try {
      return Channels.newInputStream(
          SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve(name))));
    } catch (IOException e) {
      return InputStream.nullInputStream();
    }
  }

  /** To the restorer of {@code process}, for which the first write waits. */
  OutputStream offer(int process, String name) throws IOException {
    Path path = directory.resolve(name);
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    offers.put(process, server);
    server.bind(UnixDomainSocketAddress.of(path));
    return Channels.newOutputStream(
        new WritableByteChannel() {
          private @Nullable SocketChannel restorer;

          private SocketChannel restorer() throws IOException {
            if (restorer == null) {
              try (server) {
                restorer = server.accept();
              } finally {
                Files.deleteIfExists(path);
              }
            }
            return restorer;
          }

          @Override
          public int write(ByteBuffer bytes) throws IOException {
            return restorer().write(bytes);
          }

          @Override
          public boolean isOpen() {
            return true;
          }

          @Override
          public void close() throws IOException {
            restorer().close();
          }
        });
  }

  void onEnd(int process) {
    Sockets.close(offers.remove(process));
  }

  @Override
  public void close() {
    offers.values().forEach(Sockets::close);
  }
}
