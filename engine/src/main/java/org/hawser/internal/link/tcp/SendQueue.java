package org.hawser.internal.link.tcp;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.link.Frame;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one outgoing stream that the peer has not acknowledged, from which any connection
 * can go on. They are a chain of blocks, of about {@link #MAX_BYTES} at most.
 */
final class SendQueue {
  static final int MAX_BYTES = 4 << 20;

  /** Whole packets, back to back. */
  static final class Block {
    private final MemorySegment memory = Packet.allocate(Packet.MAX_BYTES);
    private final ByteBuffer headers = Packet.view(memory);
    private final ByteBuffer io = Packet.view(memory);
    private final Frame frame = new Frame(memory);
    private long start;
    private int filled;
    private @Nullable Block next;

    private long end() {
      return start + filled;
    }
  }

  private final Pool<Block> pool;
  private Block oldest;
  private Block writing;
  private Block newest;
  private long acknowledged;
  private long written;
  private int blocks = 1;
  private int claimedBytes;

  SendQueue(Pool<Block> pool) {
    this.pool = pool;
    this.oldest = newBlock(0);
    this.writing = oldest;
    this.newest = oldest;
  }

  long acknowledged() {
    return acknowledged;
  }

  long end() {
    return newest.end();
  }

  boolean hasUnwritten() {
    return written < end();
  }

  /** Blocks may be only half used, so they have a bound of their own. */
  boolean isFull() {
    return end() - acknowledged >= MAX_BYTES || blocks > 2 * MAX_BYTES / Packet.MAX_BYTES;
  }

  /** Makes room for a packet. It does so even when full, so that acknowledgements cannot jam. */
  Frame claim(byte role, int kind, int payloadBytes) {
    claimedBytes = Packet.sizeFor(payloadBytes);
    if (newest.filled + claimedBytes > Packet.MAX_BYTES) {
      Block block = newBlock(end());
      newest.next = block;
      newest = block;
      blocks++;
    }
    int at = newest.filled;
    newest.headers.putInt(at + Packet.PAYLOAD_BYTES_AT, payloadBytes);
    newest.headers.putChar(at + Packet.KIND_AT, (char) kind);
    newest.headers.put(at + Packet.ROLE_AT, role);
    newest.headers.put(at + Packet.VERSION_AT, Packet.VERSION);
    return newest.frame.moveTo(kind, at + Packet.WORDS_AT, at + Packet.HEADER_BYTES, payloadBytes);
  }

  void publish(long consumed) {
    newest.headers.putLong(newest.filled + Packet.CONSUMED_AT, consumed);
    newest.filled += claimedBytes;
  }

  /** Writes as much as the channel takes. */
  void writeTo(WritableByteChannel channel) throws IOException {
    while (hasUnwritten()) {
      while (written >= writing.end() && writing.next != null) {
        writing = writing.next;
      }
      ByteBuffer bytes = writing.io.limit(writing.filled).position((int) (written - writing.start));
      written += channel.write(bytes);
      if (bytes.hasRemaining()) {
        return;
      }
    }
  }

  /** The peer has consumed the stream up to {@code position}. */
  void acknowledge(long position) throws ProtocolException {
    if (position > written) {
      throw new ProtocolException("it acknowledged " + position + " bytes of " + written);
    }
    release(position);
  }

  /** A new connection goes on from where the peer says that it is. */
  void rewind(long position) throws ProtocolException {
    if (position < acknowledged || position > end()) {
      throw new ProtocolException(
          "it resumed at byte " + position + ", not from " + acknowledged + " to " + end());
    }
    written = position;
    writing = oldest;
    release(position);
  }

  void discardAll() {
    written = end();
    release(written);
  }

  @SuppressWarnings("ReferenceEquality") // Blocks have identity.
  private void release(long position) {
    acknowledged = Math.max(acknowledged, position);
    for (Block next = oldest.next; next != null && oldest.end() <= acknowledged; next = next.next) {
      if (writing == oldest) {
        writing = next;
      }
      pool.give(oldest);
      oldest = next;
      blocks--;
    }
    // Starting over keeps an exchange of small messages in the same few cache lines.
    if (acknowledged == end()) {
      newest.start = acknowledged;
      newest.filled = 0;
    }
  }

  private Block newBlock(long start) {
    Block spare = pool.take();
    Block block = spare == null ? new Block() : spare;
    block.start = start;
    block.filled = 0;
    block.next = null;
    return block;
  }
}
