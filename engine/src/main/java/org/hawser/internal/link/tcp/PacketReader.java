package org.hawser.internal.link.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.hawser.internal.link.Frame;

/** Cuts an incoming stream into {@linkplain Packet packets}, in a buffer of fixed size. */
final class PacketReader {
  /** Reads stop here or at the end of a packet, so a packet always fits and nothing is moved. */
  private static final int READ_AHEAD_BYTES = Packet.MAX_BYTES;

  private final MemorySegment memory = Packet.allocate(READ_AHEAD_BYTES + Packet.MAX_BYTES);
  private final ByteBuffer headers = Packet.view(memory);
  private final ByteBuffer io = Packet.view(memory);
  private final Frame frame = new Frame(memory);
  private int head;
  private int filled;
  private long consumed;

  /** The size of the first packet, or 0 until its header is here. */
  private int headBytes;

  /** The position in the stream of the first packet. */
  long consumed() {
    return consumed;
  }

  boolean isEmpty() {
    return head == filled;
  }

  /** Whether the first packet is whole. */
  boolean hasPacket() throws ProtocolException {
    if (headBytes == 0 && filled - head >= Packet.HEADER_BYTES) {
      headBytes = checkedSize();
    }
    return headBytes != 0 && filled - head >= headBytes;
  }

  /** Reads once, when {@link #hasPacket} is false. Returns whether any bytes came. */
  boolean fill(ReadableByteChannel channel) throws IOException {
    int limit = Math.max(READ_AHEAD_BYTES, head + Math.max(headBytes, Packet.LINE_BYTES));
    int count = channel.read(io.limit(limit).position(filled));
    if (count < 0) {
      throw new EOFException("the connection was closed");
    }
    filled += count;
    return count > 0;
  }

  byte role() {
    return headers.get(head + Packet.ROLE_AT);
  }

  long acknowledgement() {
    return headers.getLong(head + Packet.CONSUMED_AT);
  }

  Frame frame() {
    return frame.moveTo(
        headers.getChar(head + Packet.KIND_AT),
        head + Packet.WORDS_AT,
        head + Packet.HEADER_BYTES,
        headers.getInt(head + Packet.PAYLOAD_BYTES_AT));
  }

  void consume() {
    head += headBytes;
    consumed += headBytes;
    headBytes = 0;
    if (isEmpty()) {
      discard();
    }
  }

  /** Forgets what is not consumed; a new connection sends it again. */
  void discard() {
    head = 0;
    filled = 0;
    headBytes = 0;
  }

  private int checkedSize() throws ProtocolException {
    byte version = headers.get(head + Packet.VERSION_AT);
    int payloadBytes = headers.getInt(head + Packet.PAYLOAD_BYTES_AT);
    if (version != Packet.VERSION) {
      throw new ProtocolException("a frame of version " + version + ", not " + Packet.VERSION);
    } else if (payloadBytes < 0 || payloadBytes > Packet.MAX_PAYLOAD_BYTES) {
      throw new ProtocolException(
          "a frame of " + Integer.toUnsignedString(payloadBytes) + " bytes");
    } else if (role() < Packet.DATA || role() > Packet.GOODBYE) {
      throw new ProtocolException("a frame of unknown role " + role());
    }
    return Packet.sizeFor(payloadBytes);
  }
}
