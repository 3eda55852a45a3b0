package org.hawser.internal.core.comm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.hawser.internal.core.match.Continuation;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Sends that no request stands for: buffered ones, and those whose request was freed. They change
 * only inside the engine, where twins agree on the order of threads.
 */
public final class DetachedSends implements Supplier<List<Operation>> {
  /** What a buffered message takes beyond its data. */
  public static final int OVERHEAD_BYTES = 64;

  private static final int FEWEST_TO_SWEEP = 64;

  private record Entry(Operation send, @Nullable SendBuffer buffer, long bytes) {
    void release() {
      if (buffer != null) {
        buffer.reserved -= bytes;
      }
    }
  }

  private final Engine engine;
  private final SendBuffer ofProcess = new SendBuffer(this);
  private List<Entry> entries = new ArrayList<>();
  private int sweepAt = FEWEST_TO_SWEEP;

  DetachedSends(Engine engine) {
    this.engine = engine;
    engine.control().trackBufferedSends(this);
  }

  public SendBuffer ofProcess() {
    return ofProcess;
  }

  /** Without a {@code chosen} buffer, it takes that of the process. */
  void sendBuffered(
      @Nullable SendBuffer chosen, Payload data, long context, int destination, int tag) {
    SendBuffer buffer = chosen == null ? ofProcess : chosen;
    engine.exclusively(() -> sendFrom(buffer, data, context, destination, tag));
  }

  private void sendFrom(SendBuffer buffer, Payload data, long context, int destination, int tag) {
    long needed = data.bufferedBytes() + OVERHEAD_BYTES;
    if (needed > buffer.freeBytes()) {
      sweep();
    }
    if (needed > buffer.freeBytes()) {
      throw buffer.tooSmallFor(needed);
    }
    Operation send = data.snapshot().startSend(engine, context, destination, tag, false);
    buffer.reserved += needed;
    add(new Entry(send, buffer, needed));
  }

  void addFreed(Operation send) {
    engine.exclusively(() -> add(new Entry(send, null, 0)));
  }

  /** The buffered sends that may be incomplete. The caller holds the engine's lock. */
  @Override
  public List<Operation> get() {
    return entries.stream().filter(entry -> entry.buffer != null).map(Entry::send).toList();
  }

  void awaitThoseOf(SendBuffer buffer) {
    await(take(buffer));
  }

  Operation watchThoseOf(SendBuffer buffer) {
    List<Operation> sends = new ArrayList<>();
    engine.exclusively(() ->
        entries.stream()
            .filter(entry -> buffer.equals(entry.buffer))
            .map(Entry::send)
            .forEach(sends::add));
    Continuation watch = new Continuation(sends.toArray(Operation[]::new), () -> {});
    engine.start(watch);
    return watch;
  }

  /** Waits for all of them. */
  void finish() {
    await(take(null));
  }

  private void add(Entry entry) {
    entries.add(entry);
    if (entries.size() >= sweepAt) {
      sweep();
    }
  }

  /** Forgets the sends of one buffer, or else all. */
  private List<Entry> take(@Nullable SendBuffer buffer) {
    List<Entry> taken = new ArrayList<>();
    engine.exclusively(() -> moveInto(taken, buffer));
    return taken;
  }

  private void moveInto(List<Entry> taken, @Nullable SendBuffer buffer) {
    List<Entry> left = new ArrayList<>();
    for (Entry entry : entries) {
      (buffer == null || buffer.equals(entry.buffer) ? taken : left).add(entry);
    }
    for (Entry entry : taken) {
      entry.release();
    }
    entries = left;
  }

  private void await(List<Entry> sends) {
    for (Entry entry : sends) {
      engine.await(entry.send);
    }
  }

  /** Only the engine may say which are complete, so that twins run out of space alike. */
  private void sweep() {
    Operation[] sends = new Operation[entries.size()];
    for (int i = 0; i < sends.length; i++) {
      sends[i] = entries.get(i).send;
    }
    List<Entry> unfinished = new ArrayList<>();
    int next = 0;
    for (int done; next < sends.length && (done = engine.testAny(sends, next)) != Engine.NONE; ) {
      unfinished.addAll(entries.subList(next, done));
      entries.get(done).release();
      next = done + 1;
    }
    unfinished.addAll(entries.subList(next, sends.length));
    entries = unfinished;
    sweepAt = 2 * unfinished.size() + FEWEST_TO_SWEEP;
  }
}
