package org.hawser.mpi;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.values.Expected;
import org.hawser.internal.values.Throwables;
import org.hawser.internal.values.ValueCodec;
import org.hawser.internal.values.ValueError;
import org.hawser.mpi.PoolLine.Reply;
import org.jspecify.annotations.Nullable;

/**
 * A rank's work in pools. It runs one task at a time, but takes short ones in batches, since a
 * message and a wait would cost more than they do. If one of those turns out long, another thread
 * delivers the results before it and gives back the tasks behind it.
 */
final class PoolWorker {
  private static final int MOST_IN_BATCH = 256;
  private static final long BATCH_NANOS = 1_000_000;
  private static final long LONGEST_BATCH_NANOS = 5_000_000;
  private static final long MOST_BATCH_BYTES = 1 << 20;

  private final PoolLine line;
  private final Engine engine;
  private @Nullable ScheduledThreadPoolExecutor timer;

  /** The pool that has called last. */
  private int called;

  private boolean owesReply;

  PoolWorker(PoolLine line) {
    this.line = line;
    this.engine = line.comm.engine();
  }

  /** A worker that was started again passes through the pools that are over. */
  void serve(int pool) {
    while (called <= pool) {
      if (owesReply) {
        owesReply = false;
        new Batch(new byte[0][]).run();
      }
      Parcel order = new Parcel(Expected.ANYTHING);
      var _ = line.receive(order, PoolLine.MASTER, PoolLine.ORDER_TAG).await(engine);
      if (order.number() == PoolLine.STOP) {
        return;
      } else if (order.number() == PoolLine.CALL) {
        called = order.<Integer>value();
        owesReply = true;
      } else {
        new Batch(order.value()).run();
      }
    }
  }

  private ScheduledThreadPoolExecutor timer() {
    if (timer == null) {
      timer =
          new ScheduledThreadPoolExecutor(
              1, Thread.ofPlatform().name("hawser-batch-timer").daemon().factory());
      timer.setRemoveOnCancelPolicy(true);
    }
    return timer;
  }

  private final class Batch {
    private final byte[][] tasks;
    private final int pool = called;

    // This object's lock guards these.
    private final List<byte[]> outcomes = new ArrayList<>();
    private final boolean[] thrown;
    private long bytes;
    private boolean isCutShort;

    Batch(byte[][] tasks) {
      this.tasks = tasks;
      this.thrown = new boolean[tasks.length];
    }

    /** Twins would not agree on a time, and so take one task at once. */
    void run() {
      Future<?> alarm =
          tasks.length > 1
              ? timer().schedule(this::cutShort, LONGEST_BATCH_NANOS, NANOSECONDS)
              : null;
      long start = engine.hasTwins() ? 0 : System.nanoTime();
      int ran = 0;
      for (boolean goesOn = tasks.length > 0; goesOn; ) {
        goesOn = runOne(tasks[ran++], ran < tasks.length);
      }
      long fitting = engine.hasTwins() ? 1 : ran * BATCH_NANOS / (System.nanoTime() - start + 1);
      if (alarm != null) {
        alarm.cancel(false);
      }
      reply(false, Math.clamp(Math.min(fitting, 4L * ran), 1, MOST_IN_BATCH));
    }

    /** Returns whether the next is to begin. */
    private boolean runOne(byte[] task, boolean hasNext) {
      byte[] outcome;
      boolean isThrown = false;
      try {
        outcome = encodeResult(resultOf(requireNonNull(ValueCodec.decodeTask(task))));
      } catch (Throwable e) {
        Throwable cause = e instanceof ValueError unfit ? Exceptions.of("RankPool", unfit) : e;
        // The compiler drops the stacks of some exceptions, and not at the same time on twins.
        outcome = engine.once(() -> Throwables.encode(cause));
        isThrown = true;
      }
      var _ = Thread.interrupted();
      synchronized (this) {
        thrown[outcomes.size()] = isThrown;
        outcomes.add(outcome);
        bytes += outcome.length;
        isCutShort |= !hasNext || bytes > MOST_BATCH_BYTES;
        return !isCutShort;
      }
    }

    private synchronized void cutShort() {
      if (!isCutShort) {
        isCutShort = true;
        reply(true, 1);
      }
    }

    private synchronized void reply(boolean keepsNext, int appetite) {
      Reply reply =
          new Reply(
              outcomes.toArray(new byte[0][]),
              Arrays.copyOf(thrown, outcomes.size()),
              keepsNext,
              appetite);
      outcomes.clear();
      var _ = line.send(PoolLine.MASTER, pool, 0, ValueCodec.encodeEnvelope(reply)).await(engine);
    }
  }

  private static @Nullable Object resultOf(Object task) throws Exception {
    if (task instanceof Callable<?> callable) {
      return callable.call();
    }
    ((Runnable) task).run();
    return null;
  }

  private static byte[] encodeResult(@Nullable Object result) {
    try {
      return ValueCodec.encode(result);
    } catch (ValueError e) {
      throw Exceptions.of("the task's result", e);
    }
  }
}
