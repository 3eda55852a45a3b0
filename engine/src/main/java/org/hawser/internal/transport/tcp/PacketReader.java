package org.hawser.internal.transport.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.ReadableByteChannel;

/** Cuts an incoming stream into {@linkplain Packet packets}, in a buffer of fixed size. */
final class PacketReader {
  /** Reads stop here or at the end of a packet, so a packet always fits and nothing is moved. */
  private static final int READ_AHEAD_BYTES = Packet.MAX_BYTES;

  private final Packet packets = new Packet(READ_AHEAD_BYTES + Packet.MAX_BYTES);
  private int head;
  private int filled;

  /** The size of the first packet, or 0 until its header is here. */
  private int headBytes;

  boolean isEmpty() {
    return head == filled;
  }

  /** Whether the first packet is whole. */
  boolean hasPacket() throws ProtocolException {
    if (headBytes == 0 && filled - head >= Packet.HEADER_BYTES) {
      headBytes = packets.moveTo(head).checkedSize();
    }
    return headBytes != 0 && filled - head >= headBytes;
  }

  /** Reads once, when {@link #hasPacket} is false. Returns whether any bytes came. */
  boolean fill(ReadableByteChannel channel) throws IOException {
    int limit = Math.max(READ_AHEAD_BYTES, head + Math.max(headBytes, Packet.LINE_BYTES));
    int count = channel.read(packets.window(filled, limit));
    if (count < 0) {
      throw new EOFException("the connection was closed");
    }
    filled += count;
    return count > 0;
  }

  /** The first packet, when {@link #hasPacket} is true. */
  Packet packet() {
    return packets;
  }

  /** Drops the first packet. {@link #packet} still shows it until another method is called. */
  void consume() {
    assert headBytes > 0 && head + headBytes <= filled;
    head += headBytes;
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
}
