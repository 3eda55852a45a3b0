package org.hawser.internal.transport.tcp;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.hawser.internal.transport.tcp.Handshake.Greeting;
import org.jspecify.annotations.Nullable;

/**
 * Makes and takes a process's connections on threads of its own, where waiting does no harm, and
 * offers the proved ones to the engine's thread. A greeting's purpose is for {@link TcpNetwork} to
 * read or, when negative, the key of a port that it asks about.
 */
final class Connector implements Closeable {
  /**
   * A proved connection. Each peer's thread has one at most waiting.
   *
   * @param preamble what the peer opened with, if it is the side that chooses
   */
  record Offer(int process, Connection connection, long purpose, @Nullable ByteBuffer preamble) {}

  private interface Dialing {
    void run() throws InterruptedException;
  }

  private static final long REDIAL_MILLIS = 20;
  private static final long ASK_AGAIN_MILLIS = 1_000;

  private final PeerDirectory directory;
  private final Routing routing;
  private final Listener listener;
  private final @Nullable Registration registration;
  private final long patienceMillis;
  private final Queue<Offer> offers = new ConcurrentLinkedQueue<>();
  private final Set<Integer> callingBack = ConcurrentHashMap.newKeySet();
  private volatile boolean isClosed;

  Connector(PeerDirectory directory, TcpSettings settings) throws IOException {
    this.directory = directory;
    this.routing = directory.routing();
    this.patienceMillis = settings.patienceMillis();
    this.listener =
        new Listener(
            Interfaces.select(settings.interfaces()), settings.firstPort(), settings.lastPort());
    listener.start(this::secretFor, (socket, greeting) -> onCall(socket, greeting, null));
    RelayPass relay = routing.ownRelay();
    this.registration =
        relay == null
            ? null
            : new Registration(
                relay,
                directory.self().process(),
                this::secretFor,
                (socket, greeting) -> onCall(socket, greeting, relay));
  }

  Endpoint endpoint() {
    return listener.endpoint(directory.self());
  }

  @Nullable Offer nextOffer() {
    return offers.poll();
  }

  /** Offers connections to {@code process} for as long as one is wanted. */
  void dial(int process, long purpose, BooleanSupplier isWanted) {
    startDialer(() -> {
      while (isWanted.getAsBoolean()) {
        if (routing.mustBeCalledBy(process)) {
          askOnce(process, purpose, isWanted);
        } else {
          dialOnce(process, purpose, isWanted);
        }
      }
    });
  }

  /** The same for a rail that the link can do without, at some addresses only. */
  void dialQuietly(
      int process, List<InetAddress> addresses, long purpose, BooleanSupplier isWanted) {
    startDialer(() -> {
      while (isWanted.getAsBoolean()) {
        try {
          Endpoint whole = directory.locate(process);
          Endpoint callee = new Endpoint(whole.name(), whole.port(), addresses);
          awaitAdoption(callAndOffer(process, callee, purpose, isWanted), isWanted);
        } catch (IOException down) {
          TimeUnit.MILLISECONDS.sleep(ASK_AGAIN_MILLIS);
        }
      }
    });
  }

  /** Makes the one call that {@code process} would make, if it could. */
  void callBack(int process, long purpose) {
    if (callingBack.add(process)) {
      startDialer(() -> {
        try {
          var _ = callAndOffer(process, directory.locate(process), purpose, () -> !isClosed);
        } catch (IOException e) {
          directory.onUnreachable(process, "asked to call back: " + e.getMessage());
        } finally {
          callingBack.remove(process);
        }
      });
    }
  }

  /** Asks a process whether it has that port open. */
  boolean hasPort(Endpoint callee, long portKey, long patience) throws IOException {
    try (Connection connection =
        call(ConnectionMethod.PLAIN, callee, portKey, patience, () -> true)) {
      return connection != null && connection.input().read() == 1;
    }
  }

  @Override
  public void close() {
    isClosed = true;
    listener.close();
    Sockets.close(registration);
  }

  private static void startDialer(Dialing dialing) {
    Sockets.startDaemon(
        "hawser-dialer",
        () -> {
          try {
            dialing.run();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  /** If the other's call fails, it reports that itself. */
  private void askOnce(int process, long purpose, BooleanSupplier isWanted)
      throws InterruptedException {
    try {
      var _ = directory.locate(process);
      directory.askToCall(process, purpose);
    } catch (IOException e) {
      directory.onUnreachable(process, String.valueOf(e.getMessage()));
    }
    long millis = Math.clamp(patienceMillis / 4, REDIAL_MILLIS, ASK_AGAIN_MILLIS);
    for (; millis > 0 && isWanted.getAsBoolean(); millis -= REDIAL_MILLIS) {
      TimeUnit.MILLISECONDS.sleep(REDIAL_MILLIS);
    }
  }

  private void dialOnce(int process, long purpose, BooleanSupplier isWanted)
      throws InterruptedException {
    try {
      Endpoint callee = directory.locate(process);
      awaitAdoption(callAndOffer(process, callee, purpose, isWanted), isWanted);
    } catch (RelayPass.UnansweredException e) {
      // It is paused, or has lost its way to the relay. Only in the second case will it try this.
      directory.askToCall(process, purpose);
    } catch (IOException e) {
      if (isWanted.getAsBoolean()) {
        directory.onUnreachable(process, String.valueOf(e.getMessage()));
        TimeUnit.MILLISECONDS.sleep(e instanceof ConnectException ? 0 : patienceMillis);
      }
    }
  }

  /** The engine's thread adopts the offer or a better one, and either ends the wish. */
  private static void awaitAdoption(@Nullable Connection offered, BooleanSupplier isWanted)
      throws InterruptedException {
    do {
      TimeUnit.MILLISECONDS.sleep(REDIAL_MILLIS);
    } while (offered != null && offered.isOpen() && isWanted.getAsBoolean());
  }

  private @Nullable Connection callAndOffer(
      int process, Endpoint callee, long purpose, BooleanSupplier isWanted) throws IOException {
    Connection connection =
        call(routing.methodTo(process), callee, purpose, patienceMillis, isWanted);
    return connection != null && offer(process, callee.name(), connection, purpose)
        ? connection
        : null;
  }

  private @Nullable Connection call(
      ConnectionMethod method,
      Endpoint callee,
      long purpose,
      long patience,
      BooleanSupplier isWanted)
      throws IOException {
    byte[] secret = secretFor(callee.name(), purpose);
    if (secret == null) {
      throw new IOException("this process shares no secret with that job");
    }
    Greeting greeting = new Greeting(callee.name(), directory.self(), purpose);
    return method.dial(callee, greeting, secret, patience, isWanted);
  }

  private byte @Nullable [] secretFor(Greeting greeting) {
    boolean isForThis = greeting.callee().equals(directory.self());
    return isForThis ? secretFor(greeting.caller(), greeting.purpose()) : null;
  }

  /** Ports are for other jobs, so even this job's own processes ask about them as strangers. */
  private byte @Nullable [] secretFor(PeerName peer, long purpose) {
    return directory.secret(peer.job() == directory.self().job() && purpose >= 0);
  }

  private void onCall(SocketChannel channel, Greeting greeting, @Nullable RelayPass relay)
      throws IOException {
    if (greeting.purpose() < 0) {
      channel.socket().getOutputStream().write(directory.isPortOpen(greeting.purpose()) ? 1 : 0);
      channel.close();
    } else {
      int process = directory.numberOf(greeting.caller());
      Connection connection = routing.methodFor(process, relay).accept(channel, greeting);
      offer(process, greeting.caller(), connection, greeting.purpose());
    }
  }

  private boolean offer(int process, PeerName peer, Connection connection, long purpose) {
    ByteBuffer preamble = null;
    if (peer.compareTo(directory.self()) < 0) {
      preamble = ByteBuffer.allocate(SocketRail.PREAMBLE_BYTES);
      try {
        new DataInputStream(connection.input()).readFully(preamble.array());
      } catch (IOException notChosen) {
        Sockets.close(connection);
        return false;
      }
    }
    offers.add(new Offer(process, connection, purpose, preamble));
    directory.onNewAddress();
    return true;
  }
}
