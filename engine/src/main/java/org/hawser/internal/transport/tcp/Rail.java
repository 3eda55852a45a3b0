package org.hawser.internal.transport.tcp;

import java.net.ProtocolException;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.transport.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Packets to and from one process over one network. It acknowledges and times them, and keeps those
 * that are unacknowledged, so that nothing is lost or doubled when a connection is replaced.
 */
abstract sealed class Rail permits SocketRail, FabricRail {
  static final int BYTES_PER_ACK = PacketStream.MAX_BYTES / 4;

  private static final long ACK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  // The words of a packet without data.
  private static final int UNREAD_NANOS = 0;
  private static final int DELIVERED = 1;

  final int process;
  final LinkOwner owner;
  final RailMeter meter = new RailMeter();
  final PacketStream stream;

  /** The stream must be acknowledged up to here: the rest is only acknowledgements. */
  long owedEnd;

  long dataEnd;

  /** When there was last nothing to read. */
  long emptyNanos;

  private final StreamPositions positions;
  private boolean owesAck;
  private long lastAckNanos;

  Rail(LinkOwner owner, int process, StreamPositions positions) {
    this.owner = owner;
    this.process = process;
    this.positions = positions;
    this.stream = new PacketStream(owner.blocks());
  }

  /** The oldest whole packet of any role that has arrived, or null. */
  abstract @Nullable Packet arrived() throws ProtocolException;

  /** Drops that packet, and acknowledges it by {@link #onConsumed}. */
  abstract void consume();

  /** Writes as much of the stream as the network takes. */
  abstract void write();

  abstract boolean hasUnwritten();

  /** Whether the peer has all that was sent to it, or never will. */
  abstract boolean isFlushed();

  /** Drops what is unsent, for good. */
  abstract void close();

  abstract boolean isClosed();

  /** There is something new that must reach the peer. */
  void onOwed() {
    write();
  }

  /** A packet without data has come. */
  void onNotice(Packet packet) throws ProtocolException {}

  /** Sends the data packet that was claimed from {@link #stream}. */
  final void publish(Packet packet) {
    long start = stream.end();
    enqueue();
    dataEnd = stream.end();
    if (packet.has(Packet.TIMED)) {
      meter.onLarge(start, dataEnd, owner.nanoTime());
    }
    sendOwed();
  }

  final void ping() {
    Packet _ = claimNotice(Packet.ACK | Packet.TIMED, 0, 0);
    enqueue();
    meter.onPing(stream.end(), owner.nanoTime());
    sendOwed();
  }

  final void acknowledge() {
    say(Packet.ACK, 0);
  }

  /** The oldest data packet that has arrived, or null. It stays until {@link #consume}. */
  final @Nullable Packet peek() throws ProtocolException {
    for (Packet packet = arrived(); packet != null; packet = arrived()) {
      stream.acknowledge(packet.consumed());
      int role = packet.role();
      if (meter.isNewer(packet.consumed())) {
        measure(packet.consumed(), role == Packet.DATA ? 0 : packet.frame().word(UNREAD_NANOS));
      }
      if (role == Packet.DATA) {
        return packet;
      }
      onDelivered(packet.frame().word(DELIVERED));
      onNotice(packet);
      consume();
    }
    return null;
  }

  /** The packet's memory must still hold it. */
  final void onConsumed(Packet packet) {
    int role = packet.role();
    owesAck |= role == Packet.DATA;
    stream.onReceived(packet.size());
    if (role == Packet.GOODBYE || packet.has(Packet.TIMED | Packet.AWAITED)) {
      say(Packet.ACK, owner.nanoTime() - emptyNanos);
    } else if (owesAck && stream.unreportedBytes() >= BYTES_PER_ACK) {
      acknowledge();
    }
  }

  /** Acknowledges what has waited, or shows a sender whose packet {@code isArriving} that it is. */
  final void acknowledgeIfLate(long nowNanos, boolean isArriving) {
    if (!owesAck && !isArriving) {
      lastAckNanos = nowNanos;
    } else if (nowNanos - lastAckNanos > ACK_NANOS && !stream.hasUnwritten()) {
      lastAckNanos = nowNanos;
      acknowledge();
    }
  }

  /** Writing goes on from where the peer has got to, on a new connection. */
  final void resumeAt(long position) {
    try {
      stream.resumeAt(position);
    } catch (ProtocolException e) {
      throw owner.onGarbage(process, e);
    }
    emptyNanos = owner.nanoTime();
    meter.onConnected(emptyNanos);
  }

  final void say(int role, long unreadNanos) {
    if (!isClosed()) {
      Packet _ = claimNotice(role, unreadNanos, 0);
      enqueue();
      write();
    }
  }

  final Packet claimNotice(int role, long unreadNanos, int payloadBytes) {
    Packet packet = stream.claim(role, 0, payloadBytes);
    Frame words = packet.frame();
    words.setWord(UNREAD_NANOS, unreadNanos);
    words.setWord(DELIVERED, positions.delivered);
    return packet;
  }

  final void enqueue() {
    owesAck = false;
    stream.publish();
  }

  final void sendOwed() {
    owedEnd = stream.end();
    assert dataEnd <= owedEnd;
    onOwed();
  }

  private void measure(long position, long unreadThereNanos) {
    long now = owner.nanoTime();
    meter.onAcknowledged(position, now, Math.max(0, unreadThereNanos) + now - emptyNanos);
  }

  private void onDelivered(long delivered) throws ProtocolException {
    if (delivered > positions.sent) {
      throw new ProtocolException("it has taken " + delivered + " bytes of " + positions.sent);
    }
    positions.deliveredThere = Math.max(positions.deliveredThere, delivered);
  }
}
