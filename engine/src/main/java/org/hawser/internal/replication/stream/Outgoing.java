package org.hawser.internal.replication.stream;

import java.lang.foreign.MemorySegment;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.InPlace;
import org.jspecify.annotations.Nullable;

/** A message in its sender's log. Get one from {@link Streams#newMessage}, fill it and send it. */
public final class Outgoing {
  /** Hears when the sender's buffer is free again. */
  public interface Completion {
    void onSent();
  }

  private static final byte[] NOTHING = {};

  long number;
  long context;
  long label;
  int flags;
  long bytes;

  /** The decisions that must be safe before this may leave. */
  long stamp;

  /** The sender's {@link CallTrace} at this message, which receivers echo to its twins. */
  long mark;

  /** Its number among the sender's calls. */
  long call;

  /** The stream's weight up to and including this message. */
  long weightEnd;

  /**
   * How the receiver has asked for the payload: from where on, and into which location of its own.
   */
  long pulledFrom;

  long pulledInto;

  /** Whether two parts are under way: the one that is sent, and the one that the receiver reads. */
  boolean isInTwoParts;

  private final PayloadCopies copies;
  private byte[] copy = NOTHING;
  private Object buffer = NOTHING;
  private long origin;
  private Layout layout = Layout.CONTIGUOUS;
  private @Nullable Completion completion;

  Outgoing(PayloadCopies copies) {
    this.copies = copies;
  }

  public Outgoing data(Object buffer, long origin, Layout layout, long bytes) {
    this.buffer = buffer;
    this.origin = origin;
    this.layout = layout;
    this.bytes = bytes;
    this.flags = 0;
    this.pulledFrom = 0;
    this.pulledInto = BulkTransfer.NOWHERE;
    this.isInTwoParts = false;
    this.label = StreamFrames.label(layout.machineWord(), 0);
    return this;
  }

  /** The message takes over {@code serialized}. */
  public Outgoing objects(byte[] serialized, int elements) {
    data(serialized, 0, Layout.CONTIGUOUS, serialized.length);
    this.flags = StreamFrames.OBJECTS;
    this.label = StreamFrames.label(elements, 0);
    return this;
  }

  /** Call after {@link #data} or {@link #objects}. */
  public Outgoing envelope(long context, int tag, boolean synchronous, Completion completion) {
    this.context = context;
    this.label |= StreamFrames.label(0, tag);
    this.flags |= synchronous ? StreamFrames.SYNCHRONOUS : 0;
    this.completion = completion;
    return this;
  }

  boolean isPushed() {
    return (flags & StreamFrames.PUSHED) != 0;
  }

  boolean holdsObjects() {
    return (flags & StreamFrames.OBJECTS) != 0;
  }

  long checksum(Checksum checksum) {
    return checksum.of(buffer, origin, layout, bytes);
  }

  void packInto(Frame frame, long position) {
    frame.fill(buffer, origin, layout, position);
  }

  InPlace inPlace(long position, int piece) {
    return new InPlace(buffer, origin, layout, position, position + piece == bytes);
  }

  /** Where the receiver can read the payload by itself. */
  long locationIn(BulkTransfer bulk) {
    return layout.isContiguous() ? bulk.locationOf(buffer, origin, bytes) : BulkTransfer.NOWHERE;
  }

  /** Null unless the payload is one run of native memory. */
  @Nullable MemorySegment nativePayload() {
    return layout.nativeRun(buffer, origin, bytes);
  }

  /** Writes what the receiver has asked for to its location. */
  void writeBy(BulkTransfer bulk) {
    bulk.write(pulledInto, buffer, origin, layout, pulledFrom, bytes);
  }

  /** Completes the send, and keeps a copy of the payload for those who may still ask for it. */
  void detach() {
    if (!holdsObjects()) {
      copy = copies.take((int) bytes);
      moveTo(copy);
    }
    complete();
  }

  void copyPayload() {
    if (!holdsObjects() && bytes > 0) {
      moveTo(Primitive.BYTE.newArray(bytes));
    }
  }

  private void moveTo(Object array) {
    if (bytes > 0) {
      layout.pack(buffer, origin, 0, array, 0, bytes);
    }
    buffer = array;
    origin = 0;
    layout = Layout.CONTIGUOUS;
  }

  /** Completes the send, if it is not complete yet, and lets go of its memory. */
  void finish() {
    copies.give(copy);
    copy = NOTHING;
    buffer = NOTHING;
    complete();
  }

  private void complete() {
    Completion waiting = completion;
    completion = null;
    if (waiting != null) {
      waiting.onSent();
    }
  }
}
