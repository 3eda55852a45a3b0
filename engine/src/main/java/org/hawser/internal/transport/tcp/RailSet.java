package org.hawser.internal.transport.tcp;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Several rails as one stream: packets leave on any of them, and are delivered once, in order. It
 * only sorts: what is sent again comes from the rails' own streams.
 */
final class RailSet {
  /** How far a sender may be ahead of what is delivered. It bounds the {@link EarlyPackets}. */
  static final int WINDOW_BYTES = 2 * PacketStream.MAX_BYTES;

  private static final long PING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** A link that has carried no data for this long is left alone. */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final StreamPositions positions;
  private Rail[] rails;
  private final RailScheduler scheduler;
  private final EarlyPackets early;

  /** Where the packet is that was last peeked at; null if it came early. */
  private @Nullable Rail source;

  private int firstToRead;
  private long deliveredAtNotice;
  private long traffic = -1;
  private long busyNanos;
  private long pingedNanos;

  RailSet(LinkOwner owner, StreamPositions positions, Rail first) {
    this.positions = positions;
    this.scheduler = new RailScheduler(first);
    this.early = new EarlyPackets(owner.blocks());
    this.pingedNanos = owner.nanoTime();
    this.rails = new Rail[] {first};
    first.ping();
  }

  void add(Rail rail) {
    append(rail);
    scheduler.add(rail);
  }

  /** See {@link RailScheduler#addFabric}. */
  void addFabric(FabricRail rail, boolean isAwaited) {
    append(rail);
    scheduler.addFabric(rail, isAwaited);
  }

  boolean usesFabric() {
    return scheduler.usesFabric();
  }

  /** Null while there is no room. Unless it {@code stripes}, all go the way of the small ones. */
  @Nullable Rail choose(int payloadBytes, boolean stripes) {
    assert positions.deliveredThere <= positions.sent;
    if (positions.sent - positions.deliveredThere >= WINDOW_BYTES) {
      return null;
    }
    return stripes ? scheduler.choose(payloadBytes) : scheduler.forSmall(payloadBytes);
  }

  /** Drains the rails until the next packet is found, so that a slow one holds up no other. */
  @Nullable Packet peek() throws ProtocolException {
    source = null;
    Packet next = early.find(positions.delivered);
    for (int i = 0; next == null && i < rails.length; i++) {
      source = rails[after(firstToRead, i)];
      next = drain(source);
    }
    return next;
  }

  /** Takes the packet of that sequence, which {@link StreamPositions#delivered} now counts. */
  void consume(long sequence) {
    assert sequence < positions.delivered;
    if (source == null) {
      early.remove(sequence);
    } else {
      source.consume();
      firstToRead = after(firstToRead, 1);
    }
    if (positions.delivered - deliveredAtNotice >= Rail.BYTES_PER_ACK) {
      deliveredAtNotice = positions.delivered;
      scheduler.forSmall(0).acknowledge();
    }
  }

  boolean hasUnwritten() {
    return scheduler.hasUnwritten();
  }

  boolean isFlushed() {
    return positions.deliveredThere == positions.sent;
  }

  /** {@code isLeaving} asks more often how much is delivered. */
  void maintain(long nowNanos, boolean isLeaving) {
    if (traffic != positions.sent + positions.delivered || !isFlushed()) {
      traffic = positions.sent + positions.delivered;
      busyNanos = nowNanos;
    }
    scheduler.review(nowNanos);
    boolean isPingDue = nowNanos - pingedNanos > PING_NANOS || (isLeaving && !isFlushed());
    if (isPingDue && nowNanos - busyNanos < IDLE_NANOS) {
      pingedNanos = nowNanos;
      for (int i = 0; i < rails.length; i++) {
        if (!rails[i].meter.isPinging()) {
          rails[i].ping();
        }
      }
    }
  }

  private void append(Rail rail) {
    rails = Arrays.copyOf(rails, rails.length + 1);
    rails[rails.length - 1] = rail;
  }

  /** Without a division, which would take as long as a look at a fabric. */
  private int after(int index, int steps) {
    return index + steps < rails.length ? index + steps : index + steps - rails.length;
  }

  private @Nullable Packet drain(Rail rail) throws ProtocolException {
    for (Packet packet = rail.peek(); packet != null; packet = rail.peek()) {
      if (packet.sequence() == positions.delivered) {
        return packet;
      } else if (packet.sequence() > positions.delivered) {
        early.add(packet);
      }
      rail.consume();
    }
    return null;
  }
}
