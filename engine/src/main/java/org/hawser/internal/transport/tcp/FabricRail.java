package org.hawser.internal.transport.tcp;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.Route;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.RemoteReads;
import org.hawser.internal.transport.ofi.FabricChannel;
import org.hawser.internal.transport.ofi.Pairing;
import org.jspecify.annotations.Nullable;

/** A rail over a series of libfabric's pairings. Each of their messages holds whole packets. */
final class FabricRail extends Rail implements RemoteReads {
  /** Null where there is no other rail that could add speed. */
  @Nullable ReadsOrStripes ways;

  private final FabricChannel channel;
  private final Packet incoming;
  private final Packet outgoing;

  private @Nullable Pairing receiving;

  /** The same, once the peer is ready. */
  private @Nullable Pairing sending;

  /** What is left of the oldest message. */
  private int head;

  private int end;

  private boolean hasBeenUp;
  private boolean isClosed;
  private long bytesWritten;

  FabricRail(LinkOwner owner, int process, StreamPositions positions, FabricChannel channel) {
    super(owner, process, positions);
    this.channel = channel;
    this.incoming = new Packet(channel.fabric().memory());
    this.outgoing = new Packet(channel.fabric().memory());
  }

  /** After the channel's review. */
  void follow() {
    Pairing pairing = channel.pairing();
    if (pairing != receiving) {
      receiving = pairing;
      sending = null;
      head = end;
    }
    if (sending == null && channel.isAgreed()) {
      resumeAt(channel.receivedThere());
      sending = pairing;
      hasBeenUp = true;
      write();
    }
  }

  /** Whether it has had a pairing, and has none now. */
  boolean isDown() {
    return hasBeenUp && sending == null;
  }

  /** The peer answers on another rail, and not on this one. */
  void onSilent() {
    if (stream.acknowledged() == 0) {
      String kind = channel.fabric().kind();
      channel.fabric().warn("a process does not answer through provider " + kind + "; using TCP");
    }
    channel.fail();
  }

  LinkCounts counts() {
    long read = channel.bytesRead();
    return new LinkCounts(
        process, Route.FABRIC, channel.fabric().kind(), bytesWritten + read, 0, read);
  }

  @Override
  @Nullable Packet arrived() throws ProtocolException {
    if (head == end) {
      int at = receiving == null ? Pairing.NONE : receiving.peek();
      if (at == Pairing.NONE) {
        emptyNanos = owner.roundNanos();
        return null;
      }
      head = at;
      end = at + requireNonNull(receiving).peekedBytes();
    }
    if (end - head < Packet.HEADER_BYTES || incoming.moveTo(head).checkedSize() > end - head) {
      throw new ProtocolException("a message that ends within a frame");
    }
    return incoming;
  }

  @Override
  void consume() {
    head += incoming.size();
    Pairing pairing = receiving;
    if (pairing != null) {
      if (head == end) {
        pairing.consume();
      }
      onConsumed(incoming);
      if (pairing.hasUnsent()) {
        pairing.flush();
      }
    }
  }

  @Override
  void write() {
    Pairing pairing = sending;
    while (pairing != null && stream.hasUnwritten()) {
      int at = pairing.claim();
      int bytes = at == Pairing.NONE ? 0 : stream.copyUnwritten(outgoing.moveTo(at));
      if (bytes == 0 || !pairing.publish(bytes)) {
        break;
      }
      stream.onWritten(bytes);
      bytesWritten += bytes;
    }
    if (receiving != null && receiving.hasUnsent()) {
      receiving.flush();
    }
  }

  @Override
  boolean hasUnwritten() {
    return stream.hasUnwritten() || (receiving != null && receiving.hasUnsent());
  }

  @Override
  boolean isFlushed() {
    return isClosed || stream.acknowledged() >= owedEnd;
  }

  @Override
  void close() {
    isClosed = true;
    receiving = null;
    sending = null;
    head = end;
    stream.discardAll();
  }

  @Override
  boolean isClosed() {
    return isClosed;
  }

  @Override
  public @Nullable Exposure expose(MemorySegment payload) {
    return sending == null ? null : sending.expose(payload);
  }

  @Override
  public @Nullable Fetch fetch(
      Ticket ticket, long bytes, @Nullable MemorySegment into, BulkTransfer.Destination pieces) {
    Pairing pairing = receiving;
    if (pairing == null || !pairing.honours(ticket)) {
      return null;
    } else if (ways == null) {
      return pairing.fetch(ticket, bytes, into, pieces);
    }
    return ways.choosesStripes(bytes)
        ? null
        : ways.timed(pairing.fetch(ticket, bytes, into, pieces), bytes);
  }
}
