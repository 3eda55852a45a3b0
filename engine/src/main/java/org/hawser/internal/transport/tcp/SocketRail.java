package org.hawser.internal.transport.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.transport.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Packets to and from one process, over a series of TCP connections. Each has an <em>epoch</em>,
 * and starts with both sides saying that and how much they have consumed, so nothing is lost or
 * doubled when one breaks.
 *
 * <p>Either side may dial. The one with the lower name chooses: it takes a connection only if the
 * caller knew of the current epoch, so that two calls which cross leave one connection.
 *
 * <pre>
 * a connection   | epoch: 8 | consumed: 8 | {@linkplain Packet packets} ... |
 * </pre>
 */
final class Rail {
  static final int PREAMBLE_BYTES = 2 * Long.BYTES;
  static final int BYTES_PER_ACK = PacketStream.MAX_BYTES / 4;

  private static final long ACK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  // The words of a packet without data.
  private static final int UNREAD_NANOS = 0;
  private static final int DELIVERED = 1;

  final int process;

  /** Rail 0 takes any way to the process. Each other keeps to one network. */
  final int number;

  final RailMeter meter = new RailMeter();
  final PacketStream stream;

  /** The socket may have bytes. A network that polls every socket leaves it set. */
  boolean isReadable = true;

  boolean isPolled = true;

  private final LinkOwner owner;
  private final StreamPositions positions;
  private final PacketReader in = new PacketReader();
  private final ByteBuffer preamble = ByteBuffer.allocate(PREAMBLE_BYTES);
  private @Nullable Connection connection;

  // Dialing threads read these to learn that they are no longer needed.
  private volatile long epoch;
  private volatile boolean isClosed;
  private volatile boolean isDialing;

  /** The stream must be acknowledged up to here: the rest is only acknowledgements. */
  private long owedEnd;

  private long dataEnd;

  private boolean owesAck;
  private long lastAckNanos;
  private boolean hasHeard;
  private long lastHeardNanos;

  /** When there was last nothing to read. */
  private long emptyNanos;

  /**
   * Nothing more is sent or dialed. Unless the rail is also closed it still takes a call, since a
   * peer that has said goodbye may not have heard the answer.
   */
  private boolean isOver;

  private long overNanos;
  private boolean hasSaidGoodbye;
  private boolean hasHeardGoodbye;

  Rail(LinkOwner owner, int process, int number, StreamPositions positions) {
    this.owner = owner;
    this.process = process;
    this.number = number;
    this.positions = positions;
    this.stream = new PacketStream(owner.blocks());
  }

  /** Sends the data packet that was claimed from {@link #stream}. */
  void publish(Packet packet) {
    long start = stream.end();
    enqueue();
    dataEnd = stream.end();
    if (packet.has(Packet.TIMED)) {
      meter.onLarge(start, dataEnd, owner.nanoTime());
    }
    sendOwed();
  }

  void ping() {
    enqueueNotice(Packet.ACK | Packet.TIMED, 0);
    meter.onPing(stream.end(), owner.nanoTime());
    sendOwed();
  }

  void acknowledge() {
    say(Packet.ACK, 0);
  }

  /** The oldest data packet that has arrived, or null. It stays until {@link #consume}. */
  @Nullable Packet peek() throws ProtocolException {
    while (in.hasPacket() || (read() && in.hasPacket())) {
      Packet packet = in.packet();
      stream.acknowledge(packet.consumed());
      int role = packet.role();
      if (meter.isNewer(packet.consumed())) {
        measure(packet.consumed(), role == Packet.DATA ? 0 : packet.frame().word(UNREAD_NANOS));
      }
      if (role == Packet.DATA) {
        return packet;
      }
      onDelivered(packet.frame().word(DELIVERED));
      hasHeardGoodbye |= role == Packet.GOODBYE;
      consume(role == Packet.GOODBYE || packet.has(Packet.TIMED));
    }
    return null;
  }

  void consume() {
    owesAck = true;
    consume(in.packet().has(Packet.TIMED | Packet.AWAITED));
  }

  boolean isWanted(long knownEpoch) {
    return isDialing && !isClosed && epoch == knownEpoch;
  }

  /** Whether the peer has all that was sent to it, or never will. */
  boolean isFlushed() {
    return isOver() || stream.acknowledged() >= owedEnd;
  }

  boolean isOver() {
    return isOver || isClosed;
  }

  boolean hasBeenOverFor(long nanos) {
    return isOver && owner.nanoTime() - overNanos > nanos;
  }

  boolean hasUnwritten() {
    return !isOver && (stream.hasUnwritten() || (connection != null && connection.hasUnwritten()));
  }

  /** Takes a connection as the side that chooses, unless its caller's knowledge is out of date. */
  boolean adopt(Connection offered, long knownEpoch) {
    if (isClosed || knownEpoch < epoch) {
      return false;
    }
    preamble.clear();
    connect(offered, epoch + 1);
    return true;
  }

  /** Takes a connection that the other side has chosen, and opened with {@code theirs}. */
  boolean adopt(Connection offered, ByteBuffer theirs) {
    if (isClosed || theirs.getLong(0) <= epoch) {
      return false;
    }
    preamble.clear().put(theirs.clear());
    resume();
    connect(offered, theirs.getLong(0));
    return true;
  }

  /** Acknowledges what has waited, and dials again if the peer has been silent for too long. */
  void maintain(long nowNanos, long stallNanos) {
    if (!owesAck && (in.isEmpty() || !hasHeard)) {
      lastAckNanos = nowNanos;
    } else if (nowNanos - lastAckNanos > ACK_NANOS && !stream.hasUnwritten()) {
      lastAckNanos = nowNanos;
      acknowledge();
    }
    if (hasHeard || isFlushed()) {
      hasHeard = false;
      lastHeardNanos = nowNanos;
      isDialing &= connection == null;
    } else if (nowNanos - lastHeardNanos > stallNanos) {
      // The old connection stays until a new one is there: the peer may only be slow.
      dial();
    }
  }

  void write() {
    try {
      if (connection != null) {
        connection.flush();
        if (!preamble.hasRemaining()) {
          stream.writeTo(connection);
        }
      }
    } catch (IOException e) {
      // What the peer said last may still be unread; the read that fails after it sees the break.
      isReadable = true;
    }
  }

  void sayGoodbye() {
    if (!hasSaidGoodbye && !isOver() && (epoch > 0 || isDialing)) {
      hasSaidGoodbye = true;
      say(Packet.GOODBYE, 0);
      owedEnd = stream.end();
    }
  }

  /** Drops what is unsent, and takes no more calls. */
  void close() {
    end();
    isClosed = true;
    disconnect();
    stream.discardAll();
  }

  /** From any thread, when the process ends. */
  void abandon() {
    isClosed = true;
  }

  private void consume(boolean isAnswerDue) {
    stream.onReceived(in.consume());
    if (isAnswerDue) {
      say(Packet.ACK, owner.nanoTime() - emptyNanos);
    } else if (owesAck && stream.unreportedBytes() >= BYTES_PER_ACK) {
      acknowledge();
    }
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

  private void say(int role, long unreadNanos) {
    if (!isClosed) {
      enqueueNotice(role, unreadNanos);
      write();
    }
  }

  private void enqueueNotice(int role, long unreadNanos) {
    Frame words = stream.claim(role, 0, 0).frame();
    words.setWord(UNREAD_NANOS, unreadNanos);
    words.setWord(DELIVERED, positions.delivered);
    enqueue();
  }

  private void enqueue() {

    owesAck = false;
    stream.publish();
  }

  private void sendOwed() {
    owedEnd = stream.end();
    assert dataEnd <= owedEnd;
    if (connection == null) {
      dial();
    } else {
      write();
    }
  }

  private boolean read() {
    boolean hasBytes = false;
    try {
      if (connection != null && isReadable) {
        hasBytes = preamble.hasRemaining() ? readPreamble(connection) : in.fill(connection);
        hasHeard |= hasBytes;
        isReadable = hasBytes || isPolled;
      }
    } catch (IOException e) {
      onBreak();
    }
    emptyNanos = hasBytes ? emptyNanos : owner.roundNanos();
    return hasBytes;
  }

  private boolean readPreamble(Connection from) throws IOException {
    if (from.read(preamble) < 0) {
      throw new EOFException();
    }
    if (!preamble.hasRemaining()) {
      resume();
      write();
    }
    return !preamble.hasRemaining();
  }

  private void resume() {
    try {
      stream.resumeAt(preamble.getLong(Long.BYTES));
    } catch (ProtocolException e) {
      throw owner.onGarbage(process, e);
    }
    emptyNanos = owner.nanoTime();
    meter.onConnected(emptyNanos);
  }

  private void connect(Connection chosen, long newEpoch) {
    assert newEpoch > epoch && !isClosed;
    disconnect();
    epoch = newEpoch;
    isDialing = false;
    hasHeard = true;
    isReadable = true;
    connection = chosen;
    try {
      owner.watch(this, chosen);
      // A new socket has room for this much.
      chosen.write(
          ByteBuffer.allocate(PREAMBLE_BYTES).putLong(newEpoch).putLong(stream.received()).flip());
      write();
    } catch (IOException e) {
      onBreak();
    }
  }

  private void onBreak() {
    disconnect();
    if (hasHeardGoodbye || (hasSaidGoodbye && stream.acknowledged() >= dataEnd)) {
      end();
    } else {
      dial();
    }
  }

  private void end() {
    overNanos = isOver ? overNanos : owner.nanoTime();
    isOver = true;
    isDialing = false;
  }

  private void disconnect() {
    Sockets.close(connection);
    connection = null;
    in.discard();
  }

  private void dial() {
    if (!isDialing && !isOver()) {
      isDialing = true;
      owner.dial(this, epoch);
    }
  }
}
