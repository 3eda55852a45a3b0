package org.hawser.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * Lets a receiver read a long payload out of its sender's buffer, through a fabric. Unlike a {@link
 * BulkTransfer} that takes time and may fail, after which the payload must come in frames. No
 * process can write to another.
 */
public interface RemoteReads {
  /**
   * What a receiver needs to read one payload.
   *
   * @param pairing names the connection for which it holds
   */
  record Ticket(long pairing, long key, long address) {
    public static final int BYTES = 3 * Long.BYTES;

    private static final ValueLayout.OfLong WORD = JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);

    /** Reads a frame's payload. */
    public static Ticket in(Frame frame) {
      MemorySegment memory = frame.memory();
      long at = frame.payloadAt();
      return new Ticket(memory.get(WORD, at), memory.get(WORD, at + 8), memory.get(WORD, at + 16));
    }

    public void fill(Frame frame) {
      MemorySegment memory = frame.memory();
      long at = frame.payloadAt();
      memory.set(WORD, at, pairing);
      memory.set(WORD, at + 8, key);
      memory.set(WORD, at + 16, address);
    }
  }

  /** A payload that the peer may read. */
  interface Exposure {
    Ticket ticket();

    /** The peer has said that it has read the payload, or else that it will not. */
    void close(boolean wasRead);

    /** The peer may be reading. That has ended when this returns. */
    void revoke();
  }

  /** The reading of one payload. */
  interface Fetch {
    enum State {
      UNDER_WAY,
      DONE,
      FAILED
    }

    /** Call it until the fetch is no longer under way. */
    State advance();

    /** No byte is written after this returns. */
    void cancel();
  }

  /** Null if the peer cannot read that native memory now. */
  @Nullable Exposure expose(MemorySegment payload);

  /**
   * Null if the payload is to come in frames.
   *
   * @param into native memory for all of it; if that is null, {@code pieces} gets it in order
   */
  @Nullable Fetch fetch(
      Ticket ticket, long bytes, @Nullable MemorySegment into, BulkTransfer.Destination pieces);
}
