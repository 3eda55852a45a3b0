package org.hawser.internal.transport.tcp;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.collection.Pool;
import org.jspecify.annotations.Nullable;

/** Copies of packets that have overtaken one on another rail, by their sequence. */
final class EarlyPackets {
  /** A block lives while the window passes twice, and may be half empty. */
  private static final int MAX_BLOCKS = 4 * RailSet.WINDOW_BYTES / Packet.MAX_BYTES + 4;

  private record Place(PacketBlock block, int at) {}

  private final Pool<PacketBlock> pool;
  private final LongMap<Place> places = new LongMap<>();
  private @Nullable PacketBlock newest;
  private int blocks;

  EarlyPackets(Pool<PacketBlock> pool) {
    this.pool = pool;
  }

  void add(Packet packet) throws ProtocolException {
    if (places.containsKey(packet.sequence())) {
      return;
    }
    if (newest == null || !newest.hasRoomFor(packet.size())) {
      if (++blocks > MAX_BLOCKS) {
        throw new ProtocolException("more frames out of order than the window allows");
      }
      newest = PacketBlock.from(pool);
    }
    newest.packets.moveTo(newest.filled).copy(packet, packet.size());
    places.put(packet.sequence(), new Place(newest, newest.filled));
    newest.filled += packet.size();
    newest.held++;
  }

  @Nullable Packet find(long sequence) {
    Place place = places.isEmpty() ? null : places.get(sequence);
    return place == null ? null : place.block.packets.moveTo(place.at);
  }

  @SuppressWarnings("ReferenceEquality") // Blocks have identity.
  void remove(long sequence) {
    PacketBlock block = requireNonNull(places.remove(sequence)).block;
    assert block.held > 0 && blocks > 0;
    if (--block.held == 0) {
      newest = block == newest ? null : newest;
      pool.give(block);
      blocks--;
    }
  }
}
