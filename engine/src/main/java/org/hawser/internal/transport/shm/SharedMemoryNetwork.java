package org.hawser.internal.transport.shm;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.memory.HostHeaps;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.Lane;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.Network;
import org.jspecify.annotations.Nullable;

/**
 * Links through one host's shared memory: the {@link Doorbells}, the {@link HeapDirectory}, and a
 * place for a ring from every process to every other. A ring gets storage when its first frame is
 * sent.
 */
public final class SharedMemoryNetwork implements Network {
  private final SharedMemory memory;
  private final FailureHandler failures;
  private final RingGeometry geometry;
  private final Doorbells doorbells;
  private final HeapDirectory heaps;
  private final RingFacts ringFacts;
  private final int[] processes;

  /** Places in {@link #processes} name processes in the memory. */
  private final int self;

  /** The ring that took the last frame, until it is prepared for more. */
  private @Nullable RingWriter unprepared;

  /** {@code processes} are those that share the memory, in ascending order. */
  public SharedMemoryNetwork(
      SharedMemory memory,
      CopyStyle style,
      int[] processes,
      int ownProcess,
      FailureHandler failures) {
    this.memory = memory;
    this.failures = failures;
    this.geometry = RingGeometry.forProcesses(processes.length, style);
    this.processes = processes;
    this.self = Arrays.binarySearch(processes, ownProcess);
    try {
      this.doorbells = new Doorbells(memory, processes.length, self);
    } catch (IOException e) {
      throw outOfMemory(e);
    }
    this.heaps = new HeapDirectory(memory, Doorbells.bytesFor(processes.length), processes, self);
    this.ringFacts =
        new RingFacts(
            geometry.slots(),
            geometry.bulkBytes(),
            geometry.pieceAt(0),
            geometry.maxPayloadBytes(),
            memory.segment().address() + doorbells.bellAt());
  }

  /** The size to map for that many processes. Only the rings in use take storage. */
  public static long bytesFor(int count, CopyStyle style) {
    return ringsStart(count)
        + (long) count * count * RingGeometry.forProcesses(count, style).totalBytes();
  }

  private static long ringsStart(int count) {
    return Doorbells.bytesFor(count) + HeapDirectory.bytesFor(count);
  }

  boolean reaches(int process) {
    return Arrays.binarySearch(processes, process) >= 0;
  }

  @Override
  public Link linkTo(int process) {
    return new RingPair(Arrays.binarySearch(processes, process));
  }

  @Override
  public int nextCaller() {
    int caller = doorbells.nextCaller();
    return caller == NO_CALLER ? NO_CALLER : processes[caller];
  }

  /** Each writer clears its ring before it calls. */
  @Override
  public void renew(int process) {
    unprepared = null;
    doorbells.forget(Arrays.binarySearch(processes, process));
  }

  @Override
  public boolean prepare() {
    RingWriter writer = unprepared;
    if (writer != null && !writer.prepare()) {
      unprepared = null;
    }
    return writer != null;
  }

  @Override
  public HostHeaps heaps() {
    return heaps;
  }

  @Override
  public RingFacts ringFacts() {
    return ringFacts;
  }

  private long ringAt(int from, int to) {
    return ringsStart(processes.length)
        + ((long) from * processes.length + to) * geometry.totalBytes();
  }

  private MemorySegment ring(int from, int to) {
    return memory.segment().asSlice(ringAt(from, to), geometry.totalBytes());
  }

  private JobFailure outOfMemory(IOException cause) {
    return failures.fail(
        "shared memory (/dev/shm) is full: "
            + cause.getMessage()
            + "; each pair of processes that talks needs "
            + (geometry.totalBytes() >> 10)
            + " KiB each way. Free some, or enlarge it (in Docker: --shm-size)");
  }

  private final class RingPair implements Link {
    private final int peer;
    private final int maxPayloadBytes = geometry.maxPayloadBytes();
    private final RingReader reader;
    private final RingWriter writer;
    private final BulkTransfer bulk;
    private boolean hasCalled;

    RingPair(int peer) {
      this.peer = peer;
      this.reader = new RingReader(geometry, ring(peer, self));
      this.writer = new RingWriter(geometry, ring(self, peer));
      this.bulk = new HeapTransfer(heaps, processes[peer]);
    }

    @Override
    public int maxPayloadBytes() {
      return maxPayloadBytes;
    }

    @Override
    public int pieceAt(long position) {
      return geometry.pieceAt(position);
    }

    @Override
    public @Nullable Frame claim(int kind, int payloadBytes) {
      if (!hasCalled) {
        call();
      }
      return writer.claim(kind, payloadBytes);
    }

    @Override
    public void publish() {
      writer.publish();
      unprepared = writer;
    }

    @Override
    public @Nullable Frame peek() {
      return reader.peek();
    }

    @Override
    public void consume() {
      reader.consume();
    }

    @Override
    public BulkTransfer bulk() {
      return bulk;
    }

    @Override
    public void lend(Lane lane, boolean hasPeerCalled) {
      long start = memory.segment().address();
      lane.set(Lane.RING_OUT, hasCalled ? start + ringAt(self, peer) : 0);
      lane.set(Lane.RING_IN, hasPeerCalled ? start + ringAt(peer, self) : 0);
      writer.lend(lane);
    }

    @Override
    public void reclaim(Lane lane, FrameCounter counter) {
      counter.add(writer.reclaim(lane), lane.get(Lane.RING_IN) == 0 ? 0 : reader.reclaim());
    }

    private void call() {
      try {
        memory.reserve(ringAt(self, peer), geometry.totalBytes());
      } catch (IOException e) {
        throw outOfMemory(e);
      }
      doorbells.ring(peer);
      hasCalled = true;
    }
  }
}
