package org.hawser.internal.link;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.job.JobShape;
import org.jspecify.annotations.Nullable;

/**
 * Links through one host's shared memory: the {@link Doorbells}, then a place for a ring from every
 * process to every other. A ring gets storage when its first frame is sent.
 */
public final class SharedMemoryNetwork implements Network {
  private final SharedMemory memory;
  private final FailureHandler failures;
  private final RingGeometry geometry;
  private final Doorbells doorbells;
  private final int processLimit;
  private final int self;

  public SharedMemoryNetwork(
      SharedMemory memory, JobShape shape, int self, FailureHandler failures) {
    this.memory = memory;
    this.failures = failures;
    this.geometry = geometryFor(shape);
    this.processLimit = shape.processLimit();
    this.self = self;
    try {
      this.doorbells = new Doorbells(memory, processLimit, self);
    } catch (IOException e) {
      throw outOfMemory(e);
    }
  }

  /** The size to map. Only the rings in use take storage. */
  public static long bytesFor(JobShape shape) {
    long limit = shape.processLimit();
    return Doorbells.bytesFor(shape.processLimit())
        + limit * limit * geometryFor(shape).totalBytes();
  }

  private static RingGeometry geometryFor(JobShape shape) {
    return RingGeometry.forProcesses(shape.processes().length);
  }

  @Override
  public Link linkTo(int process) {
    return new RingPair(process);
  }

  @Override
  public int nextCaller() {
    return doorbells.nextCaller();
  }

  private long ringAt(int from, int to) {
    return Doorbells.bytesFor(processLimit)
        + ((long) from * processLimit + to) * geometry.totalBytes();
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
    private final int process;
    private final int maxPayloadBytes = geometry.maxPayloadBytes();
    private final RingReader reader;
    private final RingWriter writer;
    private boolean hasCalled;

    RingPair(int process) {
      this.process = process;
      this.reader = new RingReader(geometry, ring(process, self));
      this.writer = new RingWriter(geometry, ring(self, process));
    }

    @Override
    public int maxPayloadBytes() {
      return maxPayloadBytes;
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
    }

    @Override
    public @Nullable Frame peek() {
      return reader.peek();
    }

    @Override
    public void consume() {
      reader.consume();
    }

    private void call() {
      try {
        memory.reserve(ringAt(self, process), geometry.totalBytes());
      } catch (IOException e) {
        throw outOfMemory(e);
      }
      doorbells.ring(process);
      hasCalled = true;
    }
  }
}
