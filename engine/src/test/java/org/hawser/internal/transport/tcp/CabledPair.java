package org.hawser.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.job.Compression;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.InPlace;
import org.hawser.internal.transport.compress.Codecs;

/** The two ends of a link over {@link Cable}s, which check each frame that they get. */
final class CabledPair {
  static final long MILLI = 1_000_000;
  static final int[] NOISE = new SplittableRandom(0).ints(1 << 16).toArray();
  static final int[] KEYS = new SplittableRandom(0).ints(1 << 16, 0, 512).toArray();

  private static final long STEP_NANOS = 50_000;
  private static final long STALL_NANOS = 2_500 * MILLI;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Piece(int[] data, int from, int bytes) {}

  /** Where a link finds the payloads. */
  enum Source {
    COPY,
    ARRAY,
    NATIVE
  }

  private record Lent(MemorySegment buffer, long mark) {}

  private record Call(int rail, long epoch, BooleanSupplier isWanted) {}

  final class Side implements LinkOwner {
    final TcpLink link;
    long computesUntil;
    Source source = Source.COPY;

    private final ArrayDeque<Lent> lent = new ArrayDeque<>();

    private final ArrayDeque<Piece> unsent = new ArrayDeque<>();
    private final ArrayDeque<Piece> expected = new ArrayDeque<>();
    private final Pool<PacketBlock> blocks = new Pool<>();
    private final Codecs codecs = new Codecs(Packet.MAX_PAYLOAD_BYTES);
    private MemorySegment lastBuffer;
    private Side peer;
    private int sent;
    private int received;
    private long maintainedNanos;

    Side(int peersNumber, Compression compression) {
      link = new TcpLink(this, peersNumber, compression, null);
    }

    void send(int[] data, int bytes) {
      for (int left = bytes; left > 0; left -= Packet.MAX_PAYLOAD_BYTES) {
        int from = 4 * (unsent.size() % 1000);
        Piece piece = new Piece(data, from, Math.min(left, Packet.MAX_PAYLOAD_BYTES));
        unsent.add(piece);
        peer.expected.add(piece);
      }
    }

    boolean hasSentAll() {
      return unsent.isEmpty();
    }

    int awaited() {
      return expected.size();
    }

    boolean hasAllBuffersBack() {
      return lent.isEmpty();
    }

    private boolean trySend(Piece piece) {
      MemorySegment buffer = source == Source.COPY ? null : bufferFor(piece);
      Frame frame =
          buffer == null
              ? link.claim(1, piece.bytes)
              : link.claimInPlace(
                  1, piece.bytes, new InPlace(buffer, 0, Layout.CONTIGUOUS, 0, unsent.size() == 1));
      if (frame == null) {
        return false;
      } else if (buffer == null) {
        frame.fill(piece.data, piece.from, Layout.CONTIGUOUS, 0);
      }
      frame.setWord(3, sent++);
      link.publish();
      if (buffer != null) {
        lent.add(new Lent(buffer, link.mark()));
      }
      lastBuffer = null;
      return true;
    }

    private MemorySegment bufferFor(Piece piece) {
      if (lastBuffer == null) {
        lastBuffer =
            source == Source.ARRAY
                ? MemorySegment.ofArray(new byte[piece.bytes])
                : Arena.ofAuto().allocate(piece.bytes);
        lastBuffer.copyFrom(MemorySegment.ofArray(piece.data).asSlice(piece.from, piece.bytes));
      }
      return lastBuffer;
    }

    private void step() {
      link.write();
      if (now - maintainedNanos > 10 * MILLI) {
        maintainedNanos = now;
        link.maintain(now, STALL_NANOS);
      }
      while (!lent.isEmpty() && link.hasLetGo(lent.peek().mark)) {
        lent.remove().buffer.fill((byte) 0);
      }
      while (!unsent.isEmpty() && trySend(unsent.peek())) {
        unsent.remove();
      }
      for (Frame frame = link.peek(); frame != null; frame = link.peek()) {
        Piece piece = expected.remove();
        MemorySegment payload = frame.memory().asSlice(frame.payloadAt(), frame.payloadBytes());
        assertThat(frame.word(3)).isEqualTo(received++);
        assertThat(
                payload.mismatch(
                    MemorySegment.ofArray(piece.data).asSlice(piece.from, piece.bytes)))
            .isEqualTo(-1);
        link.consume();
      }
    }

    @Override
    public Pool<PacketBlock> blocks() {
      return blocks;
    }

    @Override
    public Codecs codecs() {
      return codecs;
    }

    @Override
    public long nanoTime() {
      return now;
    }

    @Override
    public long roundNanos() {
      return now;
    }

    @Override
    public void dial(SocketRail rail, long knownEpoch) {
      if (rail.number == 0 || link.process == 1) {
        calls.add(new Call(rail.number, knownEpoch, () -> rail.isWanted(knownEpoch)));
      }
    }

    @Override
    public void watch(SocketRail rail, Connection connection) {}

    @Override
    public RuntimeException onUnlikeFabrics(String own, String theirs) {
      return new IllegalStateException("a cable is no fabric");
    }

    @Override
    public RuntimeException onGarbage(int process, ProtocolException cause) {
      return new IllegalStateException(cause);
    }
  }

  final Side low;
  final Side high;
  long now = 1;

  private final List<Cable> cables;
  private final List<Call> calls = new ArrayList<>();
  private final List<Runnable> preamblesAwaited = new ArrayList<>();

  CabledPair(Compression compression, Cable... cables) {
    this.cables = List.of(cables);
    this.cables.forEach(cable -> cable.clock = () -> now);
    low = new Side(1, compression);
    high = new Side(0, compression);
    low.peer = high;
    high.peer = low;
  }

  /** Returns the nanoseconds until all that was sent has arrived. */
  long deliver() {
    return runUntil(() -> low.awaited() == 0 && high.awaited() == 0);
  }

  void runFor(long nanos) {
    long end = now + nanos;
    runUntil(() -> now >= end);
  }

  long runUntil(BooleanSupplier isDone) {
    long start = now;
    for (; !isDone.getAsBoolean(); now += STEP_NANOS) {
      if (now - start > 60_000 * MILLI) {
        throw new AssertionError("the link is stuck");
      }
      takeCalls();
      for (Side side : List.of(low, high)) {
        if (now >= side.computesUntil) {
          side.step();
        }
      }
    }
    return now - start;
  }

  /** As a {@link TcpNetwork} and its {@link RailFinder} do. */
  private void takeCalls() {
    List.copyOf(preamblesAwaited).forEach(Runnable::run);
    for (Call call : List.copyOf(calls)) {
      Cable cable =
          call.rail == 0
              ? cables.stream().filter(each -> !each.isDown).findFirst().orElse(cables.getFirst())
              : cables.get(call.rail - 1);
      if (!call.isWanted.getAsBoolean()
          || (!cable.isDown && connect(call.rail, call.epoch, cable))) {
        calls.remove(call);
      }
    }
  }

  private boolean connect(int rail, long epoch, Cable cable) {
    Cable.End[] ends = cable.connect();
    if (!low.link.rail(rail).adopt(ends[0], epoch)) {
      return false;
    }
    ByteBuffer preamble = ByteBuffer.allocate(SocketRail.PREAMBLE_BYTES);
    preamblesAwaited.add(() -> {
      if (preamble.hasRemaining() && ends[1].read(preamble) > 0 && !preamble.hasRemaining()) {
        var _ = high.link.rail(rail).adopt(ends[1], preamble);
      }
    });
    for (int other = 0; rail == 0 && other < cables.size(); other++) {
      if (other != cables.indexOf(cable)) {
        var _ = low.link.rail(other + 1);
      }
    }
    return true;
  }
}
