package org.hawser.internal.transport.tcp;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.Route;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.InPlace;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.RemoteReads;
import org.hawser.internal.transport.compress.Compressor;
import org.hawser.internal.transport.ofi.Fabric;
import org.hawser.internal.transport.ofi.FabricChannel;
import org.hawser.internal.transport.ofi.FabricOffer;
import org.jspecify.annotations.Nullable;

/**
 * The link to one process: its frames as packets, compressed if that pays, on one rail or more. The
 * first is a TCP connection, and one may be a fabric.
 */
final class TcpLink implements Link {
  // A link that is too fast to compress for is timed only now and then, since that costs answers.
  private static final int PACKETS_PER_PERIOD = 256;
  private static final int TIMED_PER_PERIOD = 8;

  /** So slow that any saving pays. */
  private static final double ENDLESS_NANOS_PER_BYTE = 1e9;

  private static final long LONGEST_AWAITED_NANOS = 1_000_000;

  final int process;

  private final LinkOwner owner;
  private final StreamPositions positions = new StreamPositions();
  private final SocketRail first;
  private volatile SocketRail[] rails;

  /** Null unless this process has a fabric that may reach the other. */
  private final @Nullable FabricChannel channel;

  /** Null until the other is known to have the same, or is bound to. */
  private @Nullable FabricRail fabric;

  /** Null while there is one rail. */
  private @Nullable RailSet railSet;

  private Compression compression;
  private @Nullable PacketCompressor compressor;
  private Route route = Route.DIRECT;
  private boolean isConnected;
  private boolean isWithinHost;
  private long largePackets;
  private long bytesSaved;
  private boolean isLeaving;

  private Rail claimedOn;
  private @Nullable Packet claimed;
  private boolean isClaimedInPlace;
  private int peekedBytes;

  TcpLink(LinkOwner owner, int process, Compression compression, @Nullable FabricChannel channel) {
    this.owner = owner;
    this.process = process;
    this.compression = compression;
    this.first = new SocketRail(owner, process, 0, positions);
    this.rails = new SocketRail[] {first};
    this.claimedOn = first;
    this.channel = channel;
    if (channel != null) {
      first.offers = channel::onOffer;
    }
  }

  @Override
  public int maxPayloadBytes() {
    return Packet.MAX_PAYLOAD_BYTES;
  }

  @Override
  public @Nullable Frame claim(int kind, int payloadBytes) {
    Rail rail = railWithRoom(payloadBytes);
    if (rail == null) {
      return null;
    }
    claimedOn = rail;
    claimed = rail.stream.claim(Packet.DATA, kind, payloadBytes);
    return claimed.frame();
  }

  /** A send then lasts until its last byte is acknowledged, which must not take long. */
  @Override
  public boolean sendsInPlace() {
    RailMeter meter = first.meter;
    boolean isQuick =
        meter.knowsPace()
            && !Compressor.couldPay(meter.nanosPerByte())
            && meter.roundTripNanos() < LONGEST_AWAITED_NANOS;
    return compression != Compression.ON
        && (railSet == null ? isWithinHost || isQuick : railSet.usesFabric());
  }

  @Override
  public @Nullable Frame claimInPlace(int kind, int payloadBytes, InPlace payload) {
    Rail rail = railWithRoom(payloadBytes);
    if (rail == null) {
      return null;
    }
    claimedOn = rail;
    if (first.isOver() || (railSet != null && rail != fabric)) {
      claimed = rail.stream.claim(Packet.DATA, kind, payloadBytes);
      claimed
          .frame()
          .fill(payload.buffer(), payload.origin(), payload.layout(), payload.position());
      return claimed.frame();
    }
    claimed = rail.stream.claimInPlace(kind, payloadBytes, payload);
    isClaimedInPlace = true;
    if (payload.isLast()) {
      claimed.raise(Packet.AWAITED);
    }
    return claimed.frame();
  }

  /** A position in the fabric's stream is told from one in the first rail's by its sign. */
  @Override
  public long mark() {
    return fabric == null ? first.stream.end() : ~fabric.stream.end();
  }

  @Override
  public boolean hasLetGo(long mark) {
    return (mark < 0 ? requireNonNull(fabric).stream.hasLetGo(~mark) : first.stream.hasLetGo(mark))
        || first.isOver();
  }

  @Override
  public @Nullable RemoteReads remoteReads() {
    return fabric;
  }

  @Override
  public void publish() {
    if (first.isOver()) {
      return;
    }
    Packet packet = requireNonNull(claimed);
    if (packet.payloadBytes() >= Compressor.SMALLEST_BYTES) {
      prepare(packet, claimedOn.meter);
    }
    isClaimedInPlace = false;
    packet.setSequence(positions.sent);
    positions.sent += packet.size();
    claimedOn.publish(packet);
  }

  @Override
  public @Nullable Frame peek() {
    try {
      Packet packet = railSet == null ? first.peek() : railSet.peek();
      if (packet == null) {
        return null;
      } else if (packet.sequence() != positions.delivered) {
        throw new ProtocolException(
            "frame " + packet.sequence() + " in place of " + positions.delivered);
      }
      peekedBytes = packet.size();
      return (packet.has(Packet.COMPRESSED) ? compressor().expand(packet) : packet).frame();
    } catch (ProtocolException e) {
      throw owner.onGarbage(process, e);
    }
  }

  @Override
  public void consume() {
    assert peekedBytes > 0;
    positions.delivered += peekedBytes;
    if (railSet == null) {
      first.consume();
    } else {
      railSet.consume(positions.delivered - peekedBytes);
    }
    if (fabric != null && fabric.ways != null) {
      fabric.ways.onDelivered(peekedBytes);
    }
  }

  /** Adds the rail if it is new. */
  SocketRail rail(int number) {
    for (SocketRail rail : rails) {
      if (rail.number == number) {
        return rail;
      }
    }
    SocketRail rail = new SocketRail(owner, process, number, positions);
    SocketRail[] more = Arrays.copyOf(rails, rails.length + 1);
    more[rails.length] = rail;
    rails = more;
    if (first.isOver()) {
      rail.close();
    } else {
      railSet().add(rail);
    }
    return rail;
  }

  /** Whenever the fabric may have changed, and no frame is being read. */
  void reviewFabric(long nowNanos) {
    if (channel == null || first.isOver()) {
      return;
    }
    Fabric own = channel.fabric();
    boolean isAlike = channel.peersKind().equals(own.kind());
    if (own.isForced() && !isAlike && !channel.peersKind().isEmpty()) {
      throw owner.onUnlikeFabrics(own.kind(), channel.peersKind());
    } else if (fabric == null && (own.isForced() || isAlike)) {
      fabric = new FabricRail(owner, process, positions, channel);
      railSet().addFabric(fabric, own.isForced());
    }
    FabricOffer offer = channel.review(fabric == null ? 0 : fabric.stream.received(), nowNanos);
    if (offer != null) {
      first.tell(offer);
    }
    if (fabric != null) {
      fabric.follow();
      if (fabric.ways == null && isConnected && !isWithinHost) {
        fabric.ways = new ReadsOrStripes(owner::nanoTime);
      }
    }
  }

  /** Whether its sockets need to be looked at only now and then. */
  boolean rests() {
    for (SocketRail rail : rails) {
      if (!rail.rest.isResting()) {
        return first.isOver();
      }
    }
    return true;
  }

  /** The first rail has a new connection. Within a host, only the processors could be slow. */
  void onConnected(Route newRoute, boolean isWithinHost) {
    route = newRoute;
    isConnected = true;
    this.isWithinHost = isWithinHost;
    compression = isWithinHost && compression == Compression.AUTO ? Compression.OFF : compression;
  }

  void write() {
    for (SocketRail rail : rails) {
      if (rail.hasUnwritten()) {
        rail.write();
      }
    }
    if (fabric != null && fabric.hasUnwritten()) {
      fabric.write();
    }
  }

  boolean hasUnwritten() {
    return railSet == null ? first.hasUnwritten() : !first.isOver() && railSet.hasUnwritten();
  }

  void maintain(long nowNanos, long stallNanos) {
    if (first.isOver()) {
      closeFrom(1);
      return;
    }
    for (SocketRail rail : rails) {
      rail.maintain(nowNanos, stallNanos);
    }
    if (fabric != null) {
      fabric.acknowledgeIfLate(nowNanos, false);
    }
    if (railSet != null) {
      railSet.maintain(nowNanos, isLeaving);
      for (SocketRail rail : rails) {
        rail.rest.allow(railSet.usesFabric());
      }
    }
    if (isLeaving) {
      sayGoodbye();
    }
  }

  /** A goodbye lets the peer close every rail, so it must overtake no data. */
  void sayGoodbye() {
    isLeaving = true;
    if (railSet == null || railSet.isFlushed()) {
      first.sayGoodbye();
    }
  }

  /** Whether the peer has all that was sent to it, or never will. */
  boolean isFlushed() {
    if (railSet == null || first.isOver()) {
      return first.isFlushed();
    } else if (railSet.isFlushed() && isLeaving) {
      first.sayGoodbye();
      return first.isFlushed();
    }
    return railSet.isFlushed();
  }

  boolean hasBeenClosedFor(long nanos) {
    return first.hasBeenOverFor(nanos);
  }

  /** Those of TCP, and then those of the fabric if there is one. */
  List<LinkCounts> counts() {
    long bytesSent = 0;
    for (SocketRail rail : rails) {
      bytesSent += rail.stream.end();
    }
    LinkCounts ofTcp = new LinkCounts(process, route, "", bytesSent, bytesSaved, 0);
    return fabric == null ? List.of(ofTcp) : List.of(ofTcp, fabric.counts());
  }

  /** Drops what is unsent, and all that is sent from now on. */
  void close() {
    closeFrom(0);
  }

  /** The same for a process that has been given up, and may yet be running. */
  void shutOut() {
    if (channel != null) {
      channel.shutOut();
    }
    close();
  }

  /** From any thread, when the process ends. */
  void abandon() {
    for (SocketRail rail : rails) {
      rail.abandon();
    }
  }

  private void closeFrom(int index) {
    for (int i = index; i < rails.length; i++) {
      rails[i].close();
    }
    if (channel != null) {
      channel.close();
    }
    if (fabric != null) {
      fabric.close();
    }
  }

  private RailSet railSet() {
    if (railSet == null) {
      // A rail that falls silent keeps its packets for good.
      first.stream.takeAllPayloads();
      railSet = new RailSet(owner, positions, first);
    }
    return railSet;
  }

  /** Within a host the processors are the limit, and no second rail adds to a fabric. */
  private boolean stripes() {
    return fabric == null || (isConnected && !isWithinHost);
  }

  private @Nullable Rail railWithRoom(int payloadBytes) {
    if (first.isOver()) {
      return first;
    }
    Rail rail = railSet == null ? first : railSet.choose(payloadBytes, stripes());
    return rail == null || rail.stream.isFull() ? null : rail;
  }

  private void prepare(Packet packet, RailMeter meter) {
    boolean isAuto = compression == Compression.AUTO;
    boolean isSlow = isAuto && meter.knowsPace() && Compressor.couldPay(meter.nanosPerByte());
    if (packet.payloadBytes() >= RailMeter.LARGE_BYTES) {
      boolean isDue = largePackets++ % PACKETS_PER_PERIOD < TIMED_PER_PERIOD || !meter.knowsPace();
      if ((railSet != null && stripes()) || isSlow || (isDue && !isWithinHost)) {
        packet.raise(Packet.TIMED);
      }
    }
    if (!isClaimedInPlace && claimedOn != fabric && (isSlow || compression == Compression.ON)) {
      bytesSaved +=
          compressor().compress(packet, isSlow ? meter.nanosPerByte() : ENDLESS_NANOS_PER_BYTE);
    }
  }

  private PacketCompressor compressor() {
    if (compressor == null) {
      compressor = new PacketCompressor(owner.codecs());
    }
    return compressor;
  }
}
