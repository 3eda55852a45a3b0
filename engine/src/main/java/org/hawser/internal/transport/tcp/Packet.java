package org.hawser.internal.transport.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.hawser.internal.transport.Frame;

/**
 * A buffer of packets, and a view that moves from one to the next. A packet is little-endian:
 *
 * <pre>
 * | payload bytes: 4 | kind: 2 | role and flags: 1 | version: 1 | consumed: 8 | sequence: 8 |
 * | words: 32 | payload | padding |
 * </pre>
 *
 * {@code consumed} acknowledges that many bytes of the rail's opposite stream. {@code sequence} is
 * how many bytes of data packets its link has sent before, on any rail. Padding to whole lines
 * keeps every copy aligned.
 */
final class Packet {
  private static final int KIND_AT = 4;
  private static final int ROLE_AT = 6;
  private static final int VERSION_AT = 7;
  private static final int CONSUMED_AT = 8;
  private static final int SEQUENCE_AT = 16;
  private static final int WORDS_AT = 24;
  private static final byte VERSION = 1;

  static final int HEADER_BYTES = WORDS_AT + Frame.WORDS_BYTES;

  /** It carries a frame of the layer above. */
  static final int DATA = 1;

  /** It only acknowledges. */
  static final int ACK = 2;

  /** Its sender has no more data, and the connection's end will be no fault. */
  static final int GOODBYE = 3;

  /** Its payload is a {@link org.hawser.internal.transport.ofi.FabricOffer}. */
  static final int OFFER = 4;

  /** A flag: the sender is timing this one, so acknowledge it at once. */
  static final int TIMED = 0x10;

  /** A flag: see {@link PacketCompressor}. */
  static final int COMPRESSED = 0x20;

  /** A flag: its sender waits for this one to be acknowledged. */
  static final int AWAITED = 0x40;

  static final int LINE_BYTES = 64;

  /**
   * The packet fills one of the kernel's segments of just under 64 KiB. A few bytes more would cost
   * another, which takes as long as copying 30 KiB.
   */
  static final int SEGMENT_PAYLOAD_BYTES = (64 << 10) - 2 * LINE_BYTES;

  static final int MAX_PAYLOAD_BYTES = 2 * SEGMENT_PAYLOAD_BYTES;

  static final int MAX_BYTES = sizeFor(MAX_PAYLOAD_BYTES);

  private final ByteBuffer fields;
  private final ByteBuffer window;
  private final Frame frame;
  private int at;

  Packet(int capacity) {
    this(Arena.ofAuto().allocate(capacity, LINE_BYTES));
  }

  Packet(MemorySegment memory) {
    fields = memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    window = memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    frame = new Frame(memory);
  }

  static int sizeFor(int payloadBytes) {
    return (HEADER_BYTES + payloadBytes + LINE_BYTES - 1) & -LINE_BYTES;
  }

  Packet moveTo(int offset) {
    at = offset;
    return this;
  }

  /** Any bytes of the buffer. The result is reused by the next call. */
  ByteBuffer window(int from, int to) {
    return window.limit(to).position(from);
  }

  /** Like {@link #window}, in a buffer of its own. */
  ByteBuffer slice(int from, int to) {
    return fields.slice(from, to - from);
  }

  /** As a {@link #window}. */
  ByteBuffer payload() {
    return window(at + HEADER_BYTES, at + HEADER_BYTES + payloadBytes());
  }

  Frame frame() {
    return frame.moveTo(
        fields.getChar(at + KIND_AT), at + WORDS_AT, at + HEADER_BYTES, payloadBytes());
  }

  Packet start(int role, int kind, int payloadBytes) {
    setPayloadBytes(payloadBytes);
    fields.putChar(at + KIND_AT, (char) kind);
    fields.put(at + ROLE_AT, (byte) role);
    fields.put(at + VERSION_AT, VERSION);
    return this;
  }

  /** Takes the first {@code bytes} of another. */
  Packet copy(Packet other, int bytes) {
    fields.put(at, other.fields, other.at, bytes);
    return this;
  }

  /** Takes the remaining bytes of a buffer. */
  Packet put(ByteBuffer bytes) {
    fields.put(at, bytes, bytes.position(), bytes.remaining());
    return this;
  }

  int size() {
    return sizeFor(payloadBytes());
  }

  int payloadBytes() {
    return fields.getInt(at);
  }

  void setPayloadBytes(int bytes) {
    fields.putInt(at, bytes);
  }

  int role() {
    return fields.get(at + ROLE_AT) & ~(TIMED | COMPRESSED | AWAITED);
  }

  boolean has(int flag) {
    return (fields.get(at + ROLE_AT) & flag) != 0;
  }

  void raise(int flag) {
    fields.put(at + ROLE_AT, (byte) (fields.get(at + ROLE_AT) | flag));
  }

  long consumed() {
    return fields.getLong(at + CONSUMED_AT);
  }

  void setConsumed(long position) {
    fields.putLong(at + CONSUMED_AT, position);
  }

  long sequence() {
    return fields.getLong(at + SEQUENCE_AT);
  }

  void setSequence(long sequence) {
    fields.putLong(at + SEQUENCE_AT, sequence);
  }

  /** Of a header that has just arrived. */
  int checkedSize() throws ProtocolException {
    byte version = fields.get(at + VERSION_AT);
    int payloadBytes = payloadBytes();
    if (version != VERSION) {
      throw new ProtocolException("a frame of version " + version + ", not " + VERSION);
    } else if (payloadBytes < 0 || payloadBytes > MAX_PAYLOAD_BYTES) {
      throw new ProtocolException(
          "a frame of " + Integer.toUnsignedString(payloadBytes) + " bytes");
    } else if (role() < DATA || role() > OFFER) {
      throw new ProtocolException("a frame of unknown role " + role());
    }
    return sizeFor(payloadBytes);
  }
}
