package org.hawser.internal.link.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.Route;
import org.hawser.internal.link.Frame;
import org.hawser.internal.link.Link;
import org.jspecify.annotations.Nullable;

/**
 * A link over a series of TCP connections. Each has an <em>epoch</em>, and starts with both sides
 * saying that and how much they have consumed, so nothing is lost or doubled when one breaks.
 *
 * <p>Either side may dial. The one with the lower name chooses: it takes a connection only if the
 * caller knew of the current epoch, so that two calls which cross leave one connection.
 */
final class TcpLink implements Link {
  /** What a link needs from its network. */
  interface Owner {
    /** Starts to look for a new connection. It is {@linkplain #adopt offered} later. */
    void dial(TcpLink link, long knownEpoch);

    void watch(TcpLink link, SocketChannel channel) throws IOException;

    /** The peer has proved the secret and yet sent nonsense. */
    RuntimeException onGarbage(TcpLink link, ProtocolException cause);
  }

  static final int PREAMBLE_BYTES = 2 * Long.BYTES;

  private static final long ACK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final int BYTES_PER_ACK = SendQueue.MAX_BYTES / 4;

  final int process;

  /** The socket may have bytes. A network that polls every socket leaves it set. */
  boolean isReadable = true;

  boolean isPolled = true;

  private final Owner owner;
  private final SendQueue out;
  private final PacketReader in = new PacketReader();
  private final ByteBuffer preamble = ByteBuffer.allocate(PREAMBLE_BYTES);
  private @Nullable Connection channel;
  private Route route = Route.DIRECT;

  // Dialing threads read these to learn that they are no longer needed.
  private volatile long epoch;
  private volatile boolean isClosed;
  private volatile boolean isDialing;

  /** The stream must be acknowledged up to here: the rest is only acknowledgements. */
  private long owedEnd;

  private long dataEnd;
  private long consumedAtAck;
  private boolean hasNews;
  private long lastAckNanos;
  private boolean hasHeard;
  private long lastHeardNanos;
  private long closedNanos;
  private boolean hasSaidGoodbye;
  private boolean hasHeardGoodbye;

  TcpLink(Owner owner, int process, Pool<SendQueue.Block> pool) {
    this.owner = owner;
    this.process = process;
    this.out = new SendQueue(pool);
  }

  @Override
  public int maxPayloadBytes() {
    return Packet.MAX_PAYLOAD_BYTES;
  }

  @Override
  public @Nullable Frame claim(int kind, int payloadBytes) {
    return out.isFull() ? null : out.claim(Packet.DATA, kind, payloadBytes);
  }

  @Override
  public void publish() {
    enqueue();
    dataEnd = out.end();
    owedEnd = dataEnd;
    if (isClosed) {
      out.discardAll();
    } else if (channel == null) {
      dial();
    } else {
      write();
    }
  }

  @Override
  public @Nullable Frame peek() {
    try {
      while (in.hasPacket() || (read() && in.hasPacket())) {
        out.acknowledge(in.acknowledgement());
        byte role = in.role();
        if (role == Packet.DATA) {
          return in.frame();
        }
        in.consume();
        if (role == Packet.GOODBYE) {
          hasHeardGoodbye = true;
          say(Packet.ACK);
        }
      }
      return null;
    } catch (ProtocolException e) {
      throw owner.onGarbage(this, e);
    }
  }

  @Override
  public void consume() {
    in.consume();
    hasNews = true;
    if (in.consumed() - consumedAtAck >= BYTES_PER_ACK) {
      say(Packet.ACK);
    }
  }

  boolean isWanted(long knownEpoch) {
    return isDialing && !isClosed && epoch == knownEpoch;
  }

  /** Whether the peer has all that was sent to it, or never will. */
  boolean isFlushed() {
    return isClosed || out.acknowledged() >= owedEnd;
  }

  boolean hasBeenClosedFor(long nanos) {
    return isClosed && System.nanoTime() - closedNanos > nanos;
  }

  boolean hasUnwritten() {
    return out.hasUnwritten() || (channel != null && channel.hasUnwritten());
  }

  LinkCounts counts() {
    return new LinkCounts(process, route, out.end(), 0);
  }

  /** Takes a connection as the side that chooses, unless its caller's knowledge is out of date. */
  void adopt(Connection offered, long knownEpoch) {
    if (isClosed || knownEpoch < epoch) {
      Sockets.close(offered);
    } else {
      preamble.clear();
      connect(offered, epoch + 1);
    }
  }

  /** Takes a connection that the other side has chosen, and opened with {@code theirs}. */
  void adopt(Connection offered, ByteBuffer theirs) {
    if (isClosed || theirs.getLong(0) <= epoch) {
      Sockets.close(offered);
      return;
    }
    preamble.clear().put(theirs.clear());
    resume();
    connect(offered, theirs.getLong(0));
  }

  /** Acknowledges what has waited, and dials again if the peer has been silent for too long. */
  void maintain(long nowNanos, long stallNanos) {
    if (!hasNews && (in.isEmpty() || !hasHeard)) {
      lastAckNanos = nowNanos;
    } else if (nowNanos - lastAckNanos > ACK_NANOS && !out.hasUnwritten()) {
      lastAckNanos = nowNanos;
      say(Packet.ACK);
    }
    if (hasHeard || isFlushed()) {
      hasHeard = false;
      lastHeardNanos = nowNanos;
      isDialing &= channel == null;
    } else if (nowNanos - lastHeardNanos > stallNanos) {
      // The old connection stays until a new one is there: the peer may only be slow.
      dial();
    }
  }

  void write() {
    try {
      if (channel != null) {
        channel.flush();
        if (!preamble.hasRemaining()) {
          out.writeTo(channel);
        }
      }
    } catch (IOException e) {
      // What the peer said last may still be unread; the read that fails after it sees the break.
      isReadable = true;
    }
  }

  void sayGoodbye() {
    if (!hasSaidGoodbye && !isClosed && (epoch > 0 || isDialing)) {
      hasSaidGoodbye = true;
      say(Packet.GOODBYE);
      owedEnd = out.end();
    }
  }

  /** Drops what is unsent, and all that is sent from now on. */
  void close() {
    closedNanos = System.nanoTime();
    isClosed = true;
    disconnect();
    out.discardAll();
  }

  /** From any thread, when the process ends. */
  void abandon() {
    isClosed = true;
  }

  private void say(byte role) {
    if (!isClosed) {
      out.claim(role, 0, 0);
      enqueue();
      write();
    }
  }

  private void enqueue() {
    consumedAtAck = in.consumed();
    hasNews = false;
    out.publish(consumedAtAck);
  }

  private boolean read() {
    if (channel == null || !isReadable) {
      return false;
    }
    try {
      boolean hasBytes = preamble.hasRemaining() ? readPreamble(channel) : in.fill(channel);
      hasHeard |= hasBytes;
      isReadable = hasBytes || isPolled;
      return hasBytes;
    } catch (IOException e) {
      onBreak();
      return false;
    }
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
      out.rewind(preamble.getLong(Long.BYTES));
    } catch (ProtocolException e) {
      throw owner.onGarbage(this, e);
    }
  }

  private void connect(Connection connection, long newEpoch) {
    disconnect();
    epoch = newEpoch;
    isDialing = false;
    hasHeard = true;
    isReadable = true;
    channel = connection;
    route = connection.route();
    try {
      // A new socket has room for this much.
      connection.socket().configureBlocking(false);
      connection.write(
          ByteBuffer.allocate(PREAMBLE_BYTES).putLong(newEpoch).putLong(in.consumed()).flip());
      owner.watch(this, connection.socket());
      write();
    } catch (IOException e) {
      onBreak();
    }
  }

  private void onBreak() {
    disconnect();
    if (hasHeardGoodbye || (hasSaidGoodbye && out.acknowledged() >= dataEnd)) {
      close();
    } else {
      dial();
    }
  }

  private void disconnect() {
    Sockets.close(channel);
    channel = null;
    in.discard();
  }

  private void dial() {
    if (!isDialing && !isClosed) {
      isDialing = true;
      owner.dial(this, epoch);
    }
  }
}
