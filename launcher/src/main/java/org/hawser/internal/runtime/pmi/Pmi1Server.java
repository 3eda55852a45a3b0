package org.hawser.internal.runtime.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.hawser.internal.pmi.Pmi1Line;
import org.hawser.internal.recording.Events;
import org.hawser.internal.transport.tcp.Sockets;

/**
 * The loopback port at which one job's ranks speak PMI-1. A caller is known by nothing but its
 * {@code PMI_ID}, so those are random. Whoever drives the selector runs the keys' attachments.
 */
public final class Pmi1Server implements PmiService {
  /** Open MPI 4 reads this only when it is about to run as a job of one, fails, and shows it. */
  static final String SINGLETON_GUARD = "OMPI_MCA_ess_singleton_server";

  private static final int SPARE_CONNECTIONS = 128;
  private static final int UNKNOWN = -1;

  private final PmiJobLayout layout;
  private final int[] ranks;
  private final Events events;
  private final Selector selector;
  private final ServerSocketChannel server;
  private final Pmi1Responder responder;
  private final List<String> ids = new ArrayList<>();
  private final Map<String, Integer> rankById = new HashMap<>();
  private final Map<Integer, Pmi1Connection> connections = new HashMap<>();
  private final Deque<Pmi1Connection> strangers = new ArrayDeque<>();

  public Pmi1Server(
      PmiJobLayout layout, int host, Selector selector, IntSupplier random, Events events)
      throws IOException {
    this.layout = layout;
    this.ranks = layout.ranksAt(host);
    this.events = events;
    this.selector = selector;
    responder = new Pmi1Responder(layout, host, this::send, events);
    while (ids.size() < ranks.length) {
      String id = Integer.toString(random.getAsInt() >>> 1);
      if (rankById.putIfAbsent(id, ranks[ids.size()]) == null) {
        ids.add(id);
      }
    }
    server = ServerSocketChannel.open(StandardProtocolFamily.INET);
    try {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      server.bind(new InetSocketAddress(loopback, 0), ranks.length + SPARE_CONNECTIONS);
      Runnable acceptor = this::accept;
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, acceptor);
    } catch (IOException e) {
      server.close();
      throw new IOException("cannot open a port for PMI on 127.0.0.1: " + e.getMessage(), e);
    }
  }

  @Override
  public void addVariables(int rank, Map<String, String> environment) {
    int index = Arrays.binarySearch(ranks, rank);
    environment.put("PMI_PORT", "127.0.0.1:" + server.socket().getLocalPort());
    environment.put("PMI_ID", ids.get(index));

    if (layout.ranks() > 1) {
      environment.put(
          SINGLETON_GUARD, "file:hawser: this program uses Open MPI, so it needs --pmi pmix");
    }
  }

  private void accept() {
    try {
      for (SocketChannel channel = server.accept(); channel != null; channel = server.accept()) {
        Pmi1Connection connection = new Pmi1Connection(channel);
        strangers.add(connection);
        if (strangers.size() > ranks.length + SPARE_CONNECTIONS) {
          strangers.getFirst().close();
        }
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, connection);
      }
    } catch (IOException e) {
      events.post(ranks[0], new PmiEvent.Broken("could not be served PMI: " + e.getMessage()));
    }
  }

  /** A rank awaits each answer, so a socket never has more to hold than one. */
  private void send(int rank, String lines) {
    Pmi1Connection connection = connections.get(rank);
    if (connection != null) {
      ByteBuffer bytes = ISO_8859_1.encode(lines + "\n");
      try {
        if (connection.channel.write(bytes) < bytes.limit()) {
          connection.fail("does not read PMI's answers");
        }
      } catch (IOException e) {
        // It has ended, and the supervisor will hear how.
      }
    }
  }

  @Override
  public void release(PmiEvent.Fence fence) {
    responder.release(fence);
  }

  @Override
  public void drain(int rank) {
    Pmi1Connection connection = connections.get(rank);
    if (connection != null) {
      connection.run();
    }
  }

  @Override
  public void close() throws IOException {
    List.copyOf(strangers).forEach(Pmi1Connection::close);
    List.copyOf(connections.values()).forEach(Pmi1Connection::close);
    server.close();
  }

  private final class Pmi1Connection implements Runnable {
    private final SocketChannel channel;
    private final ByteBuffer input = ByteBuffer.allocate(Pmi1Line.MAX_BYTES);
    private int rank = UNKNOWN;

    Pmi1Connection(SocketChannel channel) {
      this.channel = channel;
    }

    /** Reads once, so that a flood holds nothing else up. */
    @Override
    public void run() {
      try {
        if (channel.read(input) < 0) {
          close();
          return;
        }
        String text = ISO_8859_1.decode(input.flip()).toString();
        int start = 0;
        for (int end = text.indexOf('\n');
            end >= 0 && channel.isOpen();
            end = text.indexOf('\n', start)) {
          onLine(text.substring(start, end));
          start = end + 1;
        }
        if (!input.position(start).compact().hasRemaining()) {
          throw Pmi1Responder.parse(text).refusal("it is too long");
        }
      } catch (ProtocolException e) {
        fail(String.valueOf(e.getMessage()));
      } catch (IOException e) {
        close();
      }
    }

    private void onLine(String line) throws ProtocolException {
      if (rank != UNKNOWN) {
        responder.onLine(rank, line);
        return;
      }
      Pmi1Line fields = Pmi1Responder.parse(line);
      Integer known = rankById.get(fields.find("pmiid"));
      if (known == null || !"initack".equals(fields.find("cmd"))) {
        close(); // Anyone on this machine may have called, so it must not end the job.
        return;
      }
      strangers.remove(this);
      rank = known;
      drain(rank); // A script may run one program after another.
      if (connections.putIfAbsent(rank, this) != null) {
        throw new ProtocolException("started a second program that called MPI_Init");
      }
      responder.greet(rank);
    }

    void fail(String problem) {
      if (rank != UNKNOWN) {
        events.post(rank, new PmiEvent.Broken(problem));
      }
      close();
    }

    void close() {
      strangers.remove(this);
      connections.remove(rank, this);
      Sockets.close(channel);
    }
  }
}
