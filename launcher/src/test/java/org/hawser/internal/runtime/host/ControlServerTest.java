package org.hawser.internal.runtime.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.wire.ControlCodec;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Crash;
import org.hawser.internal.wire.ControlMessage.Hello;
import org.hawser.internal.wire.ControlMessage.Verdict;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ControlServerTest implements JobHost.Listener {
  @TempDir Path folder;
  private final List<String> events = new ArrayList<>();
  private final List<SocketChannel> clients = new ArrayList<>();
  private ControlServer server;

  @BeforeEach
  void listen() throws IOException {
    server = new ControlServer(folder.resolve("s"), JobShape.uniform(2, 1));
  }

  @AfterEach
  void close() throws IOException {
    for (SocketChannel client : clients) {
      client.close();
    }
    server.close();
  }

  private SocketChannel connect(ByteBuffer firstBytes) throws IOException {
    clients.add(SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve("s"))));
    clients.getLast().write(firstBytes);
    server.poll(0, this);
    return clients.getLast();
  }

  private SocketChannel join(int rank) throws IOException {
    return connect(ControlCodec.encode(new Hello(rank, 0)));
  }

  @Test
  void aStrangersNonsenseCostsOnlyItsOwnConnection() throws IOException {
    SocketChannel oversized = connect(ByteBuffer.allocate(4).putInt(0, Integer.MAX_VALUE));
    SocketChannel noSuchRank = join(2);
    SocketChannel noHello = connect(ControlCodec.encode(new Crash("")));
    connect(ByteBuffer.allocate(1));
    join(1);
    assertThat(events).containsExactly("hello 1");
    for (SocketChannel client : List.of(oversized, noSuchRank, noHello)) {
      assertThat(client.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
  }

  @Test
  void aSecondHelloForOneProcessIsAnError() throws IOException {
    join(0);
    join(0);
    assertThat(events)
        .containsExactly("hello 0", "0 started a second program that called MPI.Init");
  }

  @Test
  void lastWordsArriveAlthoughSendingFailed() throws IOException {
    SocketChannel client = join(0);
    client.write(ControlCodec.encode(new Crash("why")));
    client.close();
    server.send(0, new Verdict(1, 1, false));
    server.drain(0, this);
    assertThat(events).containsExactly("hello 0", "0 " + new Crash("why"), "0 left");
  }

  @Test
  void aProcessThatDoesNotReadBlocksNothingAndMissesNothing() throws IOException {
    SocketChannel client = join(0);
    int count = 50_000;
    ByteBuffer expected =
        ByteBuffer.allocate(count * ControlCodec.encode(new Verdict(0, 0, false)).limit());
    for (int number = 0; number < count; number++) {
      server.send(0, new Verdict(number, 1, false));
      expected.put(ControlCodec.encode(new Verdict(number, 1, false)));
    }
    ByteBuffer received = ByteBuffer.allocate(expected.capacity());
    client.configureBlocking(false);
    while (received.hasRemaining()) {
      client.read(received);
      server.poll(0, this);
    }
    assertThat(received.array()).isEqualTo(expected.array());
  }

  @Override
  public boolean onHello(int process) {
    return events.add("hello " + process);
  }

  @Override
  public void onMessage(int process, ControlMessage message) {
    events.add(process + " " + message);
  }

  @Override
  public void onProtocolError(int process, String problem) {
    events.add(process + " " + problem);
  }

  @Override
  public void onPmi(int process, PmiEvent event) {}

  @Override
  public void onStarted(int process, long pid) {}

  @Override
  public void onJournal(int process, JournalUpdate update) {}

  @Override
  public void onDisconnect(int process) {
    events.add(process + " left");
  }

  @Override
  public void onExit(int process, int exitCode) {
    events.add(process + " exited");
  }
}
