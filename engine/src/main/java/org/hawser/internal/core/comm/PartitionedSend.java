package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hawser.internal.core.match.Continuation;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Latch;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** A partitioned send, which leaves as one message when its last partition is ready. */
public final class PartitionedSend extends RequestState {
  private final Engine engine;
  private final int partitions;
  private final Supplier<RequestState> starter;
  private final BitSet ready = new BitSet();
  private int readyCount;
  private Latch sent = new Latch();
  private volatile RequestState current = new RequestState(null);

  PartitionedSend(Engine engine, int partitions, Supplier<RequestState> starter) {
    super(null);
    this.engine = engine;
    this.partitions = partitions;
    this.starter = starter;
  }

  public static PartitionedSend of(RequestState request) {
    if (request instanceof PartitionedSend send) {
      return send;
    }
    throw new MpiError(ErrorClass.REQUEST, "the request is not that of a partitioned send");
  }

  /** Any thread may call, as for the other form. */
  public void markReady(int first, int last) {
    checkPartition(first, partitions);
    checkPartition(last, partitions);
    engine.exclusively(() -> IntStream.rangeClosed(first, last).forEach(this::mark));
  }

  public void markReady(int[] listed) {
    for (int partition : listed) {
      checkPartition(partition, partitions);
    }
    engine.exclusively(() -> IntStream.of(listed).forEach(this::mark));
  }

  static void checkPartition(int partition, int partitions) {
    if (partition < 0 || partition >= partitions) {
      throw new MpiError(
          ErrorClass.ARG, "there is no partition " + partition + " among " + partitions);
    }
  }

  @Override
  protected Operation launch() {
    ready.clear();
    readyCount = 0;
    sent = new Latch();
    sendIfReady();
    return sent;
  }

  @Override
  protected MessageStatus onComplete(Operation complete) {
    return current.inspect();
  }

  private void mark(int partition) {
    if (!isActive()) {
      throw new MpiError(ErrorClass.REQUEST, "the partitioned send has not been started");
    } else if (ready.get(partition)) {
      throw new MpiError(ErrorClass.ARG, "the partition " + partition + " is ready already");
    }
    ready.set(partition);
    readyCount++;
    sendIfReady();
  }

  private void sendIfReady() {
    if (readyCount == partitions) {
      RequestState started = starter.get();
      Operation send = requireNonNull(started.awaited());
      current = started;
      Latch latch = sent;
      engine.start(new Continuation(new Operation[] {send}, latch::open));
    }
  }
}
