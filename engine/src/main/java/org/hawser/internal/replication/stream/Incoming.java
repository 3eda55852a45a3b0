package org.hawser.internal.replication.stream;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.hawser.internal.collection.TagQueue;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.RemoteReads;
import org.hawser.internal.transport.RemoteReads.Ticket;
import org.jspecify.annotations.Nullable;

/** A message whose envelope has arrived. Its payload may be here, on its way, or at the sender. */
public final class Incoming extends TagQueue.Item<Incoming> {
  /** Where a matched message goes. */
  public interface Sink extends BulkTransfer.Destination {
    /** Takes a range of the payload. After a failover, ranges may come a second time. */
    @Override
    void accept(long position, Object packed, long offset, long bytes);

    /** Where the sender can write a payload of that size by itself. */
    default long locationIn(BulkTransfer bulk, long bytes) {
      return BulkTransfer.NOWHERE;
    }

    /** Native memory that a payload of that size may be put into as it is. */
    default @Nullable MemorySegment nativeRoomFor(long bytes) {
      return null;
    }

    /** The payload is whole. {@code message} is reused once this returns. */
    void onReceived(Incoming message);
  }

  /** A sink that knows which machine's bytes it wants. */
  public interface Receiver extends Sink {
    boolean takesAsItIs(int machineWord);

    /** Where a message goes that it does not take as it is. */
    Sink sinkFor(Incoming message);

    /** The source has failed before the payload was whole. */
    void onLost(int source);

    /**
     * Where a message goes that may have come {@linkplain Peers#isMixed too early} for {@code
     * sink}.
     */
    default Sink shielding(Sink sink, Incoming message) {
      return sink;
    }
  }

  private static final byte[] NOTHING = {};
  private static final int LARGEST_SPILL = Integer.MAX_VALUE - 8;
  private static final int LARGEST_SPILL_KEPT = 1024;

  long number;
  int flags;

  /** The feeder sends the payload unasked. */
  boolean expectsPush;

  /** Where the sender keeps the payload. */
  long location;

  /** The sender may say that the payload is WRITTEN. */
  boolean awaitsWritten;

  /** While it may be read through a fabric. */
  private @Nullable Ticket ticket;

  private RemoteReads.@Nullable Fetch fetch;

  private final PayloadCopies copies;
  private @Nullable Inbox inbox;
  private int source;
  private long context;
  private long bytes;
  private int contents;
  private long arrival;
  private long received;
  private boolean isWhole;
  private boolean isUrged;
  private boolean isAsked;
  private boolean isLost;
  private @Nullable Receiver matched;
  private @Nullable Sink sink;

  /** Holds what comes before the match, and the whole of an object message. */
  private byte[] spill = NOTHING;

  private @Nullable MemorySegment spillView;

  Incoming(PayloadCopies copies) {
    this.copies = copies;
  }

  void open(Inbox inbox, long number, long arrival, Frame envelope) {
    long label = envelope.word(2);
    this.inbox = inbox;
    this.source = inbox.source;
    this.number = number;
    this.arrival = arrival;
    this.flags = envelope.kind();
    this.context = envelope.word(0);
    this.bytes = envelope.word(1);
    this.tag = StreamFrames.tagOf(label);
    this.contents = StreamFrames.contentsOf(label);
    this.expectsPush = (flags & StreamFrames.PUSHED) != 0;
    this.location = (flags & StreamFrames.LOCATED) != 0 ? envelope.word(3) : BulkTransfer.NOWHERE;
    this.awaitsWritten = false;
    this.ticket = (flags & StreamFrames.EXPOSED) != 0 ? Ticket.in(envelope) : null;
    this.received = 0;
    this.isWhole = false;
    this.isUrged = false;
    this.isAsked = false;
    this.isLost = false;
  }

  public int source() {
    return source;
  }

  public long context() {
    return context;
  }

  public long bytes() {
    return bytes;
  }

  /** Orders the messages of all sources by when their envelopes came. */
  public long arrival() {
    return arrival;
  }

  public boolean holdsObjects() {
    return (flags & StreamFrames.OBJECTS) != 0;
  }

  public int elements() {
    return holdsObjects() ? contents : 0;
  }

  /** The representation of the payload. */
  public int machineWord() {
    return holdsObjects() ? MachineWord.NONE : MachineWord.withoutElement(contents);
  }

  /** The same with what its sender has said of its contents. */
  public int markedWord() {
    return holdsObjects() ? MachineWord.NONE : contents;
  }

  /** The payload of an object message, in {@link Sink#onReceived}. */
  public byte[] serialized() {
    return spill;
  }

  long received() {
    return received;
  }

  boolean isMatched() {
    return sink != null;
  }

  boolean isWanted() {
    return isMatched() || isUrged;
  }

  /** The sender is exiting, so the payload must wait here, if an array can hold it. */
  void urge() {
    if (!isWanted() && bytes <= LARGEST_SPILL) {
      isUrged = true;
      pullIfNeeded();
    }
  }

  /** Matches this message. The sink may be complete when this returns. */
  public void deliverTo(Receiver receiver) {
    assert !isMatched() : "a message is matched once";
    if (isLost) {
      receiver.onLost(source);
      return;
    }
    matched = receiver;
    Sink destination = receiver.takesAsItIs(contents) ? receiver : receiver.sinkFor(this);
    Inbox owner = requireNonNull(inbox);
    if (owner.isMixed() && !holdsObjects()) {
      destination = receiver.shielding(destination, this);
    }
    sink = destination;
    owner.onMatched(this);
    if (received > 0 && !holdsObjects()) {
      destination.accept(0, spillView(), 0, received);
    }
    if (isWhole) {
      finishIfMatched();
    } else {
      pullIfNeeded();
    }
  }

  /** Takes the next piece of a payload of {@code total} bytes; returns whether it was the last. */
  boolean accept(Frame frame, long total) {
    int piece = frame.payloadBytes();
    if (sink != null && !holdsObjects()) {
      sink.accept(received, frame.memory(), frame.payloadAt(), piece);
    } else {
      if (received == 0 && holdsObjects()) {
        spillTo(new byte[(int) total]);
      } else if (received == 0 && spill.length < total) {
        spillTo(copies.take((int) total));
      }
      Memory.copy(frame.memory(), frame.payloadAt(), spill, received, piece);
    }
    bytes = total;
    expectsPush = true;
    received += piece;
    isWhole = received == total;
    return isWhole;
  }

  long offerLocation(BulkTransfer bulk) {
    long own = requireNonNull(sink).locationIn(bulk, bytes);
    awaitsWritten = own != BulkTransfer.NOWHERE;
    return own;
  }

  /** Reads the start of the payload from the sender's buffer. */
  void read(BulkTransfer bulk, long share) {
    bulk.read(location, share, requireNonNull(sink));
    received = share;
  }

  /** Starts to read the payload through a fabric, if that can be done. */
  RemoteReads.@Nullable Fetch startFetch(Link link) {
    RemoteReads reads = ticket == null ? null : link.remoteReads();
    if (ticket != null && sink != null && reads != null) {
      fetch = reads.fetch(ticket, bytes, sink.nativeRoomFor(bytes), sink);
    }
    return fetch;
  }

  /** Whether that has been neither ended nor cancelled. */
  boolean isFetchedBy(RemoteReads.Fetch started) {
    return started.equals(fetch);
  }

  void endFetch() {
    ticket = null;
    fetch = null;
  }

  private void cancelFetch() {
    if (fetch != null) {
      fetch.cancel();
    }
    endFetch();
  }

  /** Starts the payload again from a new feeder, whose objects may be serialized differently. */
  void restart() {
    cancelFetch();
    awaitsWritten = false;
    received = 0;
    expectsPush = false;
    isAsked = false;
    pullIfNeeded();
  }

  /** The rest of the payload will never come. */
  void lose() {
    cancelFetch();
    isLost = true;
    spillTo(NOTHING);
    if (matched != null) {
      matched.onLost(source);
    }
  }

  void finishIfMatched() {
    Sink destination = sink;
    if (destination != null) {
      destination.onReceived(this);
      sink = null;
      matched = null;
      if (holdsObjects()) {
        spillTo(NOTHING);
      } else if (spill.length > LARGEST_SPILL_KEPT) {
        copies.give(spill);
        spillTo(NOTHING);
      }
      requireNonNull(inbox).recycle(this);
    }
  }

  private void spillTo(byte[] array) {
    spill = array;
    spillView = null;
  }

  /** A copy between arrays of unlike types would make such a view each time. */
  private MemorySegment spillView() {
    if (spillView == null) {
      spillView = MemorySegment.ofArray(spill);
    }
    return spillView;
  }

  private void pullIfNeeded() {
    if (isWanted() && !expectsPush && !isAsked) {
      isAsked = true;
      requireNonNull(inbox).pull(this);
    }
  }
}
