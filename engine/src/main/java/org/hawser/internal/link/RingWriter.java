package org.hawser.internal.link;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The writing end of a {@linkplain RingGeometry ring}. */
final class RingWriter {
  private final RingGeometry geometry;
  private final ByteBuffer ring;
  private final Frame frame;
  private long published;
  private long bulkWritten;

  // The reader's counters, as last seen. They are read again only when the ring looks full.
  private long slotLimit;
  private long bulkLimit;

  RingWriter(RingGeometry geometry, MemorySegment memory) {
    this.geometry = geometry;
    this.ring = memory.asByteBuffer().order(ByteOrder.nativeOrder());
    this.frame = new Frame(memory);
  }

  @Nullable Frame claim(int kind, int payloadBytes) {
    boolean inline = payloadBytes <= RingGeometry.MAX_INLINE_BYTES;
    long bulkEnd = inline ? bulkWritten : geometry.bulkEnd(bulkWritten, payloadBytes);
    if ((published == slotLimit || bulkEnd > bulkLimit) && !hasGainedRoom(bulkEnd)) {
      return null;
    }
    bulkWritten = bulkEnd;
    int slot = geometry.slotAt(published);
    int payloadAt =
        inline ? slot + RingGeometry.PAYLOAD_IN_SLOT : geometry.payloadAt(bulkEnd, payloadBytes);
    return frame.moveTo(kind, slot + RingGeometry.WORDS_IN_SLOT, payloadAt, payloadBytes);
  }

  void publish() {
    int slot = geometry.slotAt(published++);
    VarHandle.releaseFence();
    ring.putLong(slot, published << 32 | (long) frame.kind() << 16 | frame.payloadBytes());
  }

  private boolean hasGainedRoom(long bulkEnd) {
    slotLimit = ring.getLong(RingGeometry.SLOTS_CONSUMED_AT) + geometry.slots();
    bulkLimit = ring.getLong(RingGeometry.BULK_CONSUMED_AT) + geometry.bulkBytes();
    VarHandle.acquireFence();
    return published < slotLimit && bulkEnd <= bulkLimit;
  }
}
