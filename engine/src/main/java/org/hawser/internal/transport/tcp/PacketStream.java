package org.hawser.internal.transport.tcp;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.transport.InPlace;
import org.jspecify.annotations.Nullable;

/**
 * A rail's stream. Its packets are built in place, in blocks of about {@link #MAX_BYTES} in all.
 */
final class PacketStream extends ResumableStream {
  static final int MAX_BYTES = 4 << 20;

  private final Pool<PacketBlock> pool;
  private PacketBlock filling;
  private int blocks = 1;
  private @Nullable Packet stage;

  /** Where the packet starts whose payload is on the stage. */
  private long stagedPosition = -1;

  /** No payload before this is in its sender's buffer any more. */
  private long takenEnd;

  PacketStream(Pool<PacketBlock> pool) {
    PacketBlock first = PacketBlock.from(pool);
    super(first);
    this.pool = pool;
    this.filling = first;
  }

  /** Blocks may be only half used, so they have a bound of their own. */
  boolean isFull() {
    return end() - acknowledged() >= MAX_BYTES || blocks > 2 * MAX_BYTES / Packet.MAX_BYTES;
  }

  /** Makes room for a packet. It does so even when full, so that acknowledgements cannot jam. */
  Packet claim(int role, int kind, int payloadBytes) {
    assert payloadBytes >= 0 && payloadBytes <= Packet.MAX_PAYLOAD_BYTES;
    forgetIfDelivered();
    if (!filling.hasRoomFor(Packet.sizeFor(payloadBytes))) {
      addBlock();
    }
    return filling.packets.moveTo(filling.filled).start(role, kind, payloadBytes);
  }

  /** For a data packet whose payload is read from the sender's buffer whenever it is written. */
  Packet claimInPlace(int kind, int payloadBytes, InPlace payload) {
    if (filling.filled > 0) {
      addBlock();
    }
    Packet packet = claim(Packet.DATA, kind, payloadBytes);
    filling.payload = payload;
    return packet;
  }

  /** Copies the payloads that are still in their senders' buffers. */
  void takeAllPayloads() {
    for (Chunk chunk = oldest(); chunk != null; chunk = chunk.next) {
      PacketBlock block = (PacketBlock) chunk;
      if (block.payload != null && block.end() > acknowledged()) {
        fill(block.packets.moveTo(0), block.payload);
      }
      block.payload = null;
    }
    takenEnd = end();
  }

  /** Whether the stream up to {@code position} needs no sender's buffer any more. */
  boolean hasLetGo(long position) {
    forgetIfDelivered();
    return Math.max(acknowledged(), takenEnd) >= position;
  }

  /** The newest block is never released, and must not keep a program's buffer alive. */
  private void forgetIfDelivered() {
    if (filling.filled == 0) {
      filling.payload = null;
    }
  }

  /** The claimed packet may have shrunk. It acknowledges all that has been received. */
  void publish() {
    filling.packets.setConsumed(report());
    filling.filled += filling.packets.size();
    assert filling.filled <= Packet.MAX_BYTES;
  }

  /** Writes as much as the channel takes. */
  void writeTo(Connection connection) throws IOException {
    for (boolean hasRoom = true; hasRoom && hasUnwritten(); ) {
      ByteBuffer bytes = unwritten();
      PacketBlock block = (PacketBlock) writing();
      int wanted = bytes.remaining();
      int taken =
          block.payload == null
              ? connection.write(bytes)
              : connection.write(partsOf(block, block.payload, bytes.position()));
      onWritten(taken);
      hasRoom = taken == wanted;
    }
  }

  /** Copies the next whole packets, at most {@link Packet#MAX_BYTES}, and returns their size. */
  int copyUnwritten(Packet into) {
    ByteBuffer bytes = unwritten();
    PacketBlock block = (PacketBlock) writing();
    int size = bytes.remaining();
    if (block.payload == null) {
      into.put(bytes);
    } else {
      fill(into.put(bytes.limit(Packet.HEADER_BYTES)), block.payload);
    }
    return size;
  }

  void forEachUnacknowledged(Consumer<Packet> action) {
    for (Chunk chunk = oldest(); chunk != null; chunk = chunk.next) {
      Packet packet = ((PacketBlock) chunk).packets;
      for (int at = 0; at < chunk.filled; at += packet.size()) {
        packet.moveTo(at);
        if (chunk.start + at >= acknowledged()) {
          action.accept(packet);
        }
      }
    }
  }

  @Override
  void onReleased(Chunk chunk) {
    ((PacketBlock) chunk).payload = null;
    pool.give((PacketBlock) chunk);
    blocks--;
  }

  private void addBlock() {
    filling = PacketBlock.from(pool);
    append(filling);
    blocks++;
  }

  /** The header, the payload and the padding, from byte {@code from} of the packet on. */
  private ByteBuffer[] partsOf(PacketBlock block, InPlace payload, int from) {
    int bytes = block.packets.moveTo(0).payloadBytes();
    int end = Packet.HEADER_BYTES + bytes;
    ByteBuffer[] parts = {
      block.packets.slice(0, Packet.HEADER_BYTES),
      bytesOf(payload, bytes, block.start),
      block.packets.slice(end, block.filled)
    };
    int skipped = from;
    for (ByteBuffer part : parts) {
      part.position(Math.min(skipped, part.limit()));
      skipped -= part.position();
    }
    return parts;
  }

  /** A socket cannot read an array, so that goes through one block, which stays in the cache. */
  private ByteBuffer bytesOf(InPlace payload, int bytes, long position) {
    MemorySegment run =
        payload.layout().nativeRun(payload.buffer(), payload.origin() + payload.position(), bytes);
    if (run != null) {
      return run.asByteBuffer();
    } else if (stage == null) {
      stage = new Packet(Packet.MAX_BYTES);
    }
    if (stagedPosition != position) {
      fill(stage.start(Packet.DATA, 0, bytes), payload);
      stagedPosition = position;
    }
    return stage.slice(Packet.HEADER_BYTES, Packet.HEADER_BYTES + bytes);
  }

  private static void fill(Packet packet, InPlace payload) {
    packet.frame().fill(payload.buffer(), payload.origin(), payload.layout(), payload.position());
  }
}
