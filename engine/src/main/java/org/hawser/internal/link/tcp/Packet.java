package org.hawser.internal.link.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.hawser.internal.link.Frame;

/**
 * A frame on a TCP connection, little-endian:
 *
 * <pre>
 * | payload bytes: 4 | kind: 2 | role: 1 | version: 1 | consumed: 8 | words: 32 | payload | padding |
 * </pre>
 *
 * {@code consumed} acknowledges that many bytes of the opposite stream. Padding to whole lines
 * keeps every copy aligned.
 */
final class Packet {
  static final int PAYLOAD_BYTES_AT = 0;
  static final int KIND_AT = 4;
  static final int ROLE_AT = 6;
  static final int VERSION_AT = 7;
  static final int CONSUMED_AT = 8;
  static final int WORDS_AT = 16;
  static final int HEADER_BYTES = WORDS_AT + Frame.WORDS_BYTES;

  static final byte VERSION = 1;

  /** It carries a frame of the layer above. */
  static final byte DATA = 1;

  /** It only acknowledges. */
  static final byte ACK = 2;

  /** Its sender has no more data, and the connection's end will be no fault. */
  static final byte GOODBYE = 3;

  static final int LINE_BYTES = 64;
  static final int MAX_PAYLOAD_BYTES = 128 << 10;
  static final int MAX_BYTES = sizeFor(MAX_PAYLOAD_BYTES);

  private Packet() {}

  static int sizeFor(int payloadBytes) {
    return (HEADER_BYTES + payloadBytes + LINE_BYTES - 1) & -LINE_BYTES;
  }

  static MemorySegment allocate(int bytes) {
    return Arena.ofAuto().allocate(bytes, LINE_BYTES);
  }

  static ByteBuffer view(MemorySegment memory) {
    return memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
