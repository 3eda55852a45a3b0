package org.hawser.internal.link.tcp;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.hawser.internal.link.tcp.Handshake.Greeting;
import org.jspecify.annotations.Nullable;

/**
 * Makes and takes a process's connections on threads of its own, where waiting does no harm, and
 * offers the proved ones to the engine's thread. A greeting's purpose is the epoch that the caller
 * knows or, when negative, the key of a port that it asks about.
 */
final class Switchboard implements Closeable {
  /**
   * A proved connection. Each peer's thread has one at most waiting.
   *
   * @param preamble what the peer opened with, if it is the side that chooses
   */
  record Offer(
      int process, SocketChannel channel, long knownEpoch, @Nullable ByteBuffer preamble) {}

  private static final long REDIAL_MILLIS = 20;

  private final Directory directory;
  private final Listener listener;
  private final long patienceMillis;
  private final Queue<Offer> offers = new ConcurrentLinkedQueue<>();

  Switchboard(Directory directory, TcpSettings settings) throws IOException {
    this.directory = directory;
    this.patienceMillis = settings.patienceMillis();
    this.listener =
        new Listener(
            Interfaces.select(settings.interfaces()), settings.firstPort(), settings.lastPort());
    listener.start(this::secretFor, this::onCall);
  }

  Endpoint endpoint() {
    return listener.endpoint(directory.self());
  }

  @Nullable Offer nextOffer() {
    return offers.poll();
  }

  /** Offers connections to {@code process} for as long as one is wanted. */
  void dial(int process, long knownEpoch, BooleanSupplier isWanted) {
    Sockets.startDaemon(
        "hawser-dialer",
        () -> {
          try {
            while (isWanted.getAsBoolean()) {
              dialOnce(process, knownEpoch, isWanted);
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  /** Asks a process whether it has that port open. */
  boolean hasPort(Endpoint callee, long portKey, long patience) throws IOException {
    try (SocketChannel channel = call(callee, portKey, patience, () -> true)) {
      return channel != null && channel.socket().getInputStream().read() == 1;
    }
  }

  @Override
  public void close() {
    listener.close();
  }

  private void dialOnce(int process, long knownEpoch, BooleanSupplier isWanted)
      throws InterruptedException {
    Endpoint callee;
    SocketChannel channel;
    try {
      callee = directory.locate(process);
      channel = call(callee, knownEpoch, patienceMillis, isWanted);
    } catch (IOException e) {
      if (isWanted.getAsBoolean()) {
        directory.onUnreachable(process, String.valueOf(e.getMessage()));
        TimeUnit.MILLISECONDS.sleep(e instanceof ConnectException ? 0 : patienceMillis);
      }
      return;
    }
    if (channel != null && offer(process, callee.name(), channel, knownEpoch)) {
      // The engine's thread adopts it or a better one, and either ends the wish.
      while (isWanted.getAsBoolean() && channel.isOpen()) {
        TimeUnit.MILLISECONDS.sleep(REDIAL_MILLIS);
      }
    } else {
      TimeUnit.MILLISECONDS.sleep(REDIAL_MILLIS);
    }
  }

  private @Nullable SocketChannel call(
      Endpoint callee, long purpose, long patience, BooleanSupplier isWanted) throws IOException {
    byte[] secret = secretFor(callee.name(), purpose);
    if (secret == null) {
      throw new IOException("this process shares no secret with that job");
    }
    Greeting greeting = new Greeting(callee.name(), directory.self(), purpose);
    return Dialer.dial(callee, greeting, secret, patience, isWanted);
  }

  private byte @Nullable [] secretFor(Greeting greeting) {
    boolean isForThis = greeting.callee().equals(directory.self());
    return isForThis ? secretFor(greeting.caller(), greeting.purpose()) : null;
  }

  /** Ports are for other jobs, so even this job's own processes ask about them as strangers. */
  private byte @Nullable [] secretFor(PeerName peer, long purpose) {
    return directory.secret(peer.job() == directory.self().job() && purpose >= 0);
  }

  private void onCall(SocketChannel channel, Greeting greeting) throws IOException {
    if (greeting.purpose() < 0) {
      channel.socket().getOutputStream().write(directory.isPortOpen(greeting.purpose()) ? 1 : 0);
      channel.close();
    } else {
      offer(directory.numberOf(greeting.caller()), greeting.caller(), channel, greeting.purpose());
    }
  }

  private boolean offer(int process, PeerName peer, SocketChannel channel, long knownEpoch) {
    ByteBuffer preamble = null;
    if (peer.compareTo(directory.self()) < 0) {
      preamble = ByteBuffer.allocate(TcpLink.PREAMBLE_BYTES);
      try {
        new DataInputStream(channel.socket().getInputStream()).readFully(preamble.array());
      } catch (IOException notChosen) {
        Sockets.close(channel);
        return false;
      }
    }
    offers.add(new Offer(process, channel, knownEpoch, preamble));
    directory.onNews();
    return true;
  }
}
