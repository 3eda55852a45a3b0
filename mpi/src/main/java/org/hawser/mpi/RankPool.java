package org.hawser.mpi;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.hawser.internal.values.Expected;
import org.hawser.internal.values.ValueCodec;
import org.hawser.internal.values.ValueError;
import org.jspecify.annotations.Nullable;

/**
 * An executor whose workers are the job's other ranks, and that loses no task when they die.
 *
 * {@snippet class=Snippets region=pool}
 *
 * <p>A task is copied to its worker as it is submitted, with {@linkplain org.hawser.mpi the values}
 * that it captures and the fields of its {@code this}. Static fields stay behind: a worker has its
 * own, as {@code main} has left them before {@link #run}.
 *
 * <p>If a worker dies, its task runs again on another, so a task must be safe to repeat. The worker
 * is started again, unless the program has used MPI for anything but pools. A task on which three
 * workers have died fails with {@link RankFailureException}.
 *
 * <p>A submission waits while 65,536 tasks or 64 MiB of them are queued. A task that has begun
 * cannot be interrupted.
 */
public final class RankPool extends AbstractExecutorService {
  /**
   * What rank 0 does with a pool.
   *
   * @param <X> what it may throw
   */
  @FunctionalInterface
  public interface Body<X extends Exception> {
    void run(RankPool pool) throws X;
  }

  /**
   * A task with a result. The compiler lets only a lambda of such a type travel.
   *
   * @param <T> its result
   */
  @FunctionalInterface
  public interface Task<T extends @Nullable Object> extends Callable<T>, Serializable {}

  /** A task without a result. */
  @FunctionalInterface
  public interface Action extends Runnable, Serializable {}

  /**
   * A task for each of many items.
   *
   * @param <I> an item
   * @param <R> its result
   */
  @FunctionalInterface
  public interface Mapper<I extends @Nullable Object, R extends @Nullable Object>
      extends Serializable {
    R apply(I item) throws Exception;
  }

  private record Mapping<I extends @Nullable Object, R extends @Nullable Object>(
      Mapper<? super I, ? extends R> mapper, I item) implements Callable<R> {
    @Override
    public R call() throws Exception {
      return mapper.apply(item);
    }
  }

  private final Dispatcher dispatcher;

  /** A completion service makes a task here, and then executes a wrapper of its own instead. */
  @SuppressWarnings("ThreadLocalUsage") // It is empty between calls.
  private final ThreadLocal<@Nullable PoolTask<?>> justMade = new ThreadLocal<>();

  RankPool(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  /**
   * Runs {@code body} on rank 0, while the other ranks work. All ranks must call it, and it returns
   * on each once the body and its tasks are done. A job of one rank runs the tasks itself.
   *
   * @throws X on rank 0, at once, if the body does; the tasks that wait are then cancelled
   */
  public static <X extends Exception> void run(Body<X> body) throws X {
    Pools.run(requireNonNull(body, "body"));
  }

  /** How many workers it has, those that are being replaced included. */
  public int workers() {
    return dispatcher.workers();
  }

  /**
   * Has a worker run the task. If that throws, so does the future, with the worker's stack.
   *
   * @throws MessageException if the task cannot travel
   */
  public <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
    return submit((Callable<T>) task);
  }

  /** As {@link #submit(Task)}, for an object of the program's own class. */
  @Override
  public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
    return enqueue(taskWithResult(task, task));
  }

  /** As {@link #submit(Task)}. */
  public CompletableFuture<@Nullable Void> submit(Action task) {
    return this.<@Nullable Void>submit(task, null);
  }

  @Override
  public CompletableFuture<?> submit(Runnable task) {
    return this.<@Nullable Void>submit(task, null);
  }

  @Override
  public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
    return enqueue(taskOf(task, result));
  }

  /** As {@link #submit(Task)}, but what it throws is printed. */
  public void execute(Action task) {
    reportFailureOf(submit(task));
  }

  @Override
  public void execute(Runnable task) {
    PoolTask<?> wrapped = justMade.get();
    justMade.remove();
    if (task instanceof PoolTask<?> own) {
      dispatcher.submit(own);
    } else if (wrapped != null && task instanceof FutureTask) {
      var _ = wrapped.whenComplete((_, _) -> task.run());
      dispatcher.submit(wrapped);
    } else {
      reportFailureOf(submit(task));
    }
  }

  /**
   * The result for each item, in their order.
   *
   * @throws java.util.concurrent.CompletionException for the first that fails; the rest are
   *     cancelled
   */
  public <I extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<? extends I> items, Mapper<? super I, ? extends R> mapper) {
    return this.<I, R>stream(items, mapper).toList();
  }

  /**
   * As {@link #map}, but tasks run only as the stream is read, and ahead of that by no more than
   * 4,096 results or about 64 MiB. There may be any number of items. Closing it cancels the rest.
   */
  public <I extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
      Iterable<? extends I> items, Mapper<? super I, ? extends R> mapper) {
    return results(items, mapper, true);
  }

  /** As {@link #stream}, with each result as soon as it has come. */
  public <I extends @Nullable Object, R extends @Nullable Object> Stream<R> streamUnordered(
      Iterable<? extends I> items, Mapper<? super I, ? extends R> mapper) {
    return results(items, mapper, false);
  }

  private <I extends @Nullable Object, R extends @Nullable Object> Stream<R> results(
      Iterable<? extends I> items, Mapper<? super I, ? extends R> mapper, boolean isOrdered) {
    MappedResults<I, R> results =
        new MappedResults<I, R>(
            items.iterator(),
            item -> taskWithResult(new Mapping<I, R>(mapper, item), mapper),
            dispatcher,
            isOrdered);
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(results, isOrdered ? Spliterator.ORDERED : 0),
            false)
        .onClose(results::close);
  }

  @Override
  public void shutdown() {
    var _ = dispatcher.shutDown(false);
  }

  /** Cancels the tasks that wait, and returns them in a form that runs on this rank. */
  @Override
  public List<Runnable> shutdownNow() {
    List<Runnable> left = new ArrayList<>();
    for (PoolTask<?> task : dispatcher.shutDown(true)) {
      left.add(new FutureTask<>(requireNonNull(task.work)));
      task.cancel(false);
    }
    return left;
  }

  @Override
  public boolean isShutdown() {
    return dispatcher.isShutDown();
  }

  @Override
  public boolean isTerminated() {
    return dispatcher.terminated.isDone();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    try {
      return dispatcher.terminated.get(timeout, unit);
    } catch (TimeoutException | ExecutionException _) {
      return false;
    }
  }

  @Override
  protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task) {
    return remember(taskWithResult(task, task));
  }

  @Override
  protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result) {
    return remember(taskOf(task, result));
  }

  private <T extends @Nullable Object> PoolTask<T> remember(PoolTask<T> task) {
    justMade.set(task);
    return task;
  }

  private <T extends @Nullable Object> PoolTask<T> enqueue(PoolTask<T> task) {
    dispatcher.submit(task);
    return task;
  }

  /** {@code function} is the lambda whose type says what the result must be. */
  @SuppressWarnings({"unchecked", "NullAway"}) // It is checked, and null if that was returned.
  private <T extends @Nullable Object> PoolTask<T> taskWithResult(
      Callable<T> task, Object function) {
    byte[] bytes = encode(task);
    Expected expected = ValueCodec.resultOf(function);
    return new PoolTask<T>(
        dispatcher, task, bytes, reply -> (T) ValueCodec.decode(reply, expected));
  }

  private <T extends @Nullable Object> PoolTask<T> taskOf(Runnable task, T result) {
    return new PoolTask<T>(dispatcher, Executors.callable(task, result), encode(task), _ -> result);
  }

  private static byte[] encode(Object task) {
    try {
      return ValueCodec.encodeTask(requireNonNull(task, "task"));
    } catch (ValueError e) {
      throw Exceptions.of("RankPool", e);
    }
  }

  private static void reportFailureOf(CompletableFuture<?> task) {
    var _ =
        task.whenComplete((_, thrown) -> {
          if (thrown != null && !task.isCancelled()) {
            Thread here = Thread.currentThread();
            here.getThreadGroup().uncaughtException(here, thrown);
          }
        });
  }
}
