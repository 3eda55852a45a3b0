package org.hawser.mpi;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.values.Expected;
import org.hawser.internal.values.Throwables;
import org.hawser.internal.values.ValueCodec;
import org.hawser.internal.values.ValueError;
import org.jspecify.annotations.Nullable;

/** A rank's work in pools: it runs one task at a time. */
final class PoolWorker {
  private final PoolLine line;
  private final Engine engine;

  /** The pool that has called last. */
  private int called;

  private boolean owesReady;

  PoolWorker(PoolLine line) {
    this.line = line;
    this.engine = line.comm.engine();
  }

  /** A worker that was started again passes through the pools that are over. */
  void serve(int pool) {
    while (called <= pool) {
      if (owesReady) {
        owesReady = false;
        reply(PoolLine.READY, PoolLine.NOTHING);
      }
      Parcel order = new Parcel(Expected.of(Integer.class));
      var _ = line.receive(order, PoolLine.MASTER, PoolLine.ORDER_TAG).await(engine);
      if (order.number() == PoolLine.STOP) {
        return;
      } else if (order.number() == PoolLine.CALL) {
        called = order.<Integer>value();
        owesReady = true;
      } else {
        run(order.bytes());
      }
    }
  }

  private void run(byte[] task) {
    byte[] answer;
    int kind = PoolLine.RESULT;
    try {
      answer = encodeResult(resultOf(requireNonNull(ValueCodec.decodeTask(task))));
    } catch (Throwable e) {
      Throwable thrown = e instanceof ValueError unfit ? Exceptions.of("RankPool", unfit) : e;
      // The compiler drops the stacks of some exceptions, and not at the same time on twins.
      answer = engine.once(() -> Throwables.encode(thrown));
      kind = PoolLine.THROWN;
    }
    var _ = Thread.interrupted();
    reply(kind, answer);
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

  private void reply(int kind, byte[] bytes) {
    var _ = line.send(PoolLine.MASTER, called, kind, bytes).await(engine);
  }
}
