package org.hawser.internal.transport.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.hawser.internal.transport.ofi.FabricOffer;
import org.jspecify.annotations.Nullable;

/**
 * A rail over a series of TCP connections. Each has an <em>epoch</em>, and starts with both sides
 * saying that and how much they have consumed.
 *
 * <p>Either side may dial. The one with the lower name chooses: it takes a connection only if the
 * caller knew of the current epoch, so that two calls which cross leave one connection.
 *
 * <pre>
 * a connection   | epoch: 8 | consumed: 8 | {@linkplain Packet packets} ... |
 * </pre>
 */
final class SocketRail extends Rail {
  static final int PREAMBLE_BYTES = 2 * Long.BYTES;

  /** Rail 0 takes any way to the process. Each other keeps to one network. */
  final int number;

  final SocketRest rest = new SocketRest();

  /** Hears the peer's offers of a fabric. */
  Consumer<FabricOffer> offers = _ -> {};

  /** The socket may have bytes. A network that polls every socket leaves it set. */
  boolean isReadable = true;

  boolean isPolled = true;

  private final PacketReader in = new PacketReader();
  private final ByteBuffer preamble = ByteBuffer.allocate(PREAMBLE_BYTES);
  private @Nullable Connection connection;

  // Dialing threads read these to learn that they are no longer needed.
  private volatile long epoch;
  private volatile boolean isClosed;
  private volatile boolean isDialing;

  private boolean hasHeard;
  private long lastHeardNanos;

  /**
   * Nothing more is sent or dialed. Unless the rail is also closed it still takes a call, since a
   * peer that has said goodbye may not have heard the answer.
   */
  private boolean isOver;

  private long overNanos;
  private boolean hasSaidGoodbye;
  private boolean hasHeardGoodbye;

  SocketRail(LinkOwner owner, int process, int number, StreamPositions positions) {
    super(owner, process, positions);
    this.number = number;
  }

  @Override
  @Nullable Packet arrived() throws ProtocolException {
    return in.hasPacket() || (read() && in.hasPacket()) ? in.packet() : null;
  }

  @Override
  void consume() {
    in.consume();
    onConsumed(in.packet());
  }

  @Override
  void onNotice(Packet packet) throws ProtocolException {
    hasHeardGoodbye |= packet.role() == Packet.GOODBYE;
    if (packet.role() == Packet.OFFER) {
      offers.accept(FabricOffer.readFrom(packet.payload()));
    }
  }

  void tell(FabricOffer offer) {
    if (!isOver()) {
      offer.writeTo(claimNotice(Packet.OFFER | Packet.AWAITED, 0, offer.size()).payload());
      enqueue();
      sendOwed();
    }
  }

  @Override
  void onOwed() {
    if (connection == null) {
      dial();
    } else {
      write();
    }
  }

  @Override
  boolean isClosed() {
    return isClosed;
  }

  boolean isWanted(long knownEpoch) {
    return isDialing && !isClosed && epoch == knownEpoch;
  }

  @Override
  boolean isFlushed() {
    return isOver() || stream.acknowledged() >= owedEnd;
  }

  boolean isOver() {
    return isOver || isClosed;
  }

  boolean hasBeenOverFor(long nanos) {
    return isOver && owner.nanoTime() - overNanos > nanos;
  }

  @Override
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
    resumeAt(preamble.getLong(Long.BYTES));
    connect(offered, theirs.getLong(0));
    return true;
  }

  /** Acknowledges what has waited, and dials again if the peer has been silent for too long. */
  void maintain(long nowNanos, long stallNanos) {
    acknowledgeIfLate(nowNanos, !in.isEmpty() && hasHeard);
    if (hasHeard || isFlushed()) {
      hasHeard = false;
      lastHeardNanos = nowNanos;
      isDialing &= connection == null;
    } else if (nowNanos - lastHeardNanos > stallNanos) {
      // The old connection stays until a new one is there: the peer may only be slow.
      dial();
    }
  }

  @Override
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

  /** It takes no more calls either. */
  @Override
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

  private boolean read() {
    boolean hasBytes = false;
    try {
      boolean isSkipped = rest.skipsLook(owner.roundNanos()) && isPolled;
      if (connection != null && isReadable && !isSkipped) {
        hasBytes = preamble.hasRemaining() ? readPreamble(connection) : in.fill(connection);
        hasHeard |= hasBytes;
        isReadable = hasBytes || isPolled;
      }
    } catch (IOException e) {
      onBreak();
    }
    if (hasBytes) {
      rest.onBytes();
    } else {
      emptyNanos = owner.roundNanos();
    }
    return hasBytes;
  }

  private boolean readPreamble(Connection from) throws IOException {
    if (from.read(preamble) < 0) {
      throw new EOFException();
    }
    if (!preamble.hasRemaining()) {
      resumeAt(preamble.getLong(Long.BYTES));
      write();
    }
    return !preamble.hasRemaining();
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
