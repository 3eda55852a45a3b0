package org.hawser.internal.transport.ofi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The memory that a process registers once, however many peers it has: pieces that each hold one
 * message, and a context for each. It outlasts every endpoint. A message is little-endian:
 *
 * <pre>
 * | pairing: 8 | number: 4 | taken: 4 | body |
 * </pre>
 */
final class Pieces {
  static final int HEADER_BYTES = 16;
  static final int BODY_BYTES = 128 << 10;
  static final int MESSAGE_BYTES = HEADER_BYTES + BODY_BYTES;

  /** The first this many are for receives, and the others for sends and reads. */
  static final int RECEIVES = 16;

  static final int COUNT = RECEIVES + 24;

  private static final int NUMBER_AT = 8;
  private static final int TAKEN_AT = 12;
  private static final int LINE_BYTES = 64;
  private static final int PAGE_BYTES = 4096;
  private static final int STRIDE = LINE_BYTES + BODY_BYTES;

  /** One piece, and what is being done with it on one endpoint. */
  final class Piece {
    final int index;

    /** In {@link #memory}. It starts a cache line. */
    final int bodyAt;

    /** The address of its {@code fi_context2}. */
    final long context;

    /** Of the message's body, or of the read. */
    int bytes;

    Piece(int index) {
      this.index = index;
      this.bodyAt = index * STRIDE + LINE_BYTES;
      this.context = contexts.address() + (long) index * FabricAbi.SIZEOF_FI_CONTEXT2;
    }

    long messageAddress() {
      return bodyAddress() - HEADER_BYTES;
    }

    long bodyAddress() {
      return memory.address() + bodyAt;
    }

    void setHeader(long pairing, int number, int taken) {
      int at = bodyAt - HEADER_BYTES;
      fields.putLong(at, pairing).putInt(at + NUMBER_AT, number).putInt(at + TAKEN_AT, taken);
    }

    long pairing() {
      return fields.getLong(bodyAt - HEADER_BYTES);
    }

    int number() {
      return fields.getInt(bodyAt - HEADER_BYTES + NUMBER_AT);
    }

    int taken() {
      return fields.getInt(bodyAt - HEADER_BYTES + TAKEN_AT);
    }
  }

  /** Whole pages, since registration may keep a page from a child process. */
  final MemorySegment memory =
      Arena.ofAuto()
          .allocate((long) Math.ceilDiv(COUNT * STRIDE, PAGE_BYTES) * PAGE_BYTES, PAGE_BYTES);

  private final ByteBuffer fields = memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  private final MemorySegment contexts =
      Arena.ofAuto().allocate((long) COUNT * FabricAbi.SIZEOF_FI_CONTEXT2, LINE_BYTES);
  private final Piece[] all = new Piece[COUNT];

  Pieces() {
    for (int i = 0; i < COUNT; i++) {
      all[i] = new Piece(i);
    }
  }

  Piece get(int index) {
    return all[index];
  }

  /** The index of the piece with that context, or -1. */
  int indexOf(long context) {
    long at = context - contexts.address();
    return at < 0 || at >= contexts.byteSize() ? -1 : (int) (at / FabricAbi.SIZEOF_FI_CONTEXT2);
  }
}
