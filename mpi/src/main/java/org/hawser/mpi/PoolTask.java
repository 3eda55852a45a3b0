package org.hawser.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.RunnableFuture;
import java.util.function.Function;
import org.hawser.internal.values.Throwables;
import org.hawser.internal.values.ValueError;
import org.jspecify.annotations.Nullable;

/** A task on rank 0, from its submission until its result. */
final class PoolTask<T extends @Nullable Object> extends MpiFuture<T> implements RunnableFuture<T> {
  /** The ranks that have died with it. */
  final List<Integer> victims = new ArrayList<>();

  private final Dispatcher dispatcher;
  private final Function<byte[], T> result;

  /** As it was submitted, and as it travels. It lets go of both when it ends. */
  @Nullable Callable<T> work;

  byte[] bytes;

  /** Of its reply. */
  int replyBytes;

  PoolTask(Dispatcher dispatcher, Callable<T> work, byte[] bytes, Function<byte[], T> result) {
    this.dispatcher = dispatcher;
    this.work = work;
    this.bytes = bytes;
    this.result = result;
  }

  void onOutcome(byte[] outcome, boolean isThrown) {
    replyBytes = outcome.length;
    try {
      if (isThrown) {
        completeExceptionally(Throwables.decode(outcome));
      } else {
        complete(result.apply(outcome));
      }
    } catch (ValueError e) {
      completeExceptionally(Exceptions.of("the task's result", e));
    } catch (OutOfMemoryError e) {
      completeExceptionally(e);
    }
  }

  void letGo() {
    work = null;
    bytes = PoolLine.NOTHING;
  }

  /** One that has begun runs to its end, and its result is dropped. */
  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    dispatcher.remove(this);
    return super.cancel(mayInterruptIfRunning);
  }

  /** A worker runs it. */
  @Override
  public void run() {
    awaitEnd();
  }
}
