package org.hawser.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.hawser.internal.wire.ControlCodec;
import org.hawser.internal.wire.ControlMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlSocketTest {
  private static final int MESSAGES = 20_000;

  /** A cut interrupts the threads that dial, and a program may interrupt its own. */
  @Test
  void interruptsOfASenderLoseNeitherAMessageNorTheLauncher(@TempDir Path folder) throws Exception {
    Path path = folder.resolve("control");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(path));
      ControlSocket socket = new ControlSocket(path.toString());
      ControlMessage message = new ControlMessage.Locate(7);
      FutureTask<Void> sending =
          new FutureTask<>(() -> {
            try {
              for (int i = 0; i < MESSAGES; i++) {
                socket.send(message);
              }
              return null;
            } finally {
              socket.close();
            }
          });
      Thread sender = Thread.ofPlatform().start(sending);
      try (SocketChannel launcher = server.accept()) {
        long received = 0;
        ByteBuffer piece = ByteBuffer.allocate(256);
        for (int count = 0; count >= 0; count = launcher.read(piece.clear())) {
          received += count;
          sender.interrupt();
        }
        sending.get();
        assertThat(received).isEqualTo((long) MESSAGES * ControlCodec.encode(message).remaining());
      }
    }
  }
}
