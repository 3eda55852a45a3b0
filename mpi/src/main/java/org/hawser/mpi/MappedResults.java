package org.hawser.mpi;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The results of a task for each item. It submits only so far ahead of its reader as keeps the
 * unread results within bounds.
 */
final class MappedResults<I extends @Nullable Object, R extends @Nullable Object>
    implements Iterator<R> {
  private static final int MOST_AHEAD = 4096;
  private static final long MOST_BYTES_AHEAD = 64 << 20;
  private static final int FEWEST_AHEAD_PER_WORKER = 2;

  /** A chain of the tasks in the order in which they have ended. */
  private record Ended(long number, MpiFuture<Ended> next) {}

  private final Iterator<? extends I> items;
  private final Function<I, PoolTask<R>> newTask;
  private final Dispatcher dispatcher;
  private final boolean isOrdered;
  private final int fewestAhead;
  private final Map<Long, PoolTask<R>> running = new LinkedHashMap<>();
  private final Map<Long, PoolTask<R>> early = new HashMap<>();
  private MpiFuture<Ended> first = new MpiFuture<>();

  /** This object's lock guards it. */
  private MpiFuture<Ended> last = first;

  private long submitted;
  private long read;
  private long largestBytes;
  private boolean isClosed;

  MappedResults(
      Iterator<? extends I> items,
      Function<I, PoolTask<R>> newTask,
      Dispatcher dispatcher,
      boolean isOrdered) {
    this.items = items;
    this.newTask = newTask;
    this.dispatcher = dispatcher;
    this.isOrdered = isOrdered;
    this.fewestAhead = FEWEST_AHEAD_PER_WORKER * Math.max(1, dispatcher.workers());
  }

  @Override
  public boolean hasNext() {
    submitAhead();
    return !isClosed && read < submitted;
  }

  @Override
  public R next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    PoolTask<R> task = early.remove(read);
    while (task == null) {
      Ended ended = first.join();
      first = ended.next;
      task = requireNonNull(running.remove(ended.number));
      largestBytes = Math.max(largestBytes, 1L + task.replyBytes);
      if (isOrdered && ended.number != read) {
        early.put(ended.number, task);
        task = null;
        submitAhead();
      }
    }
    read++;
    if (task.isCompletedExceptionally()) {
      close();
    }
    return task.join();
  }

  /** Cancels the tasks that have not ended. */
  void close() {
    isClosed = true;
    running.values().forEach(task -> task.cancel(false));
  }

  /** Until a result has come, nothing is known of their size. */
  private void submitAhead() {
    long ahead = largestBytes == 0 ? 0 : Math.min(MOST_AHEAD, MOST_BYTES_AHEAD / largestBytes);
    try {
      while (!isClosed && submitted - read < Math.max(ahead, fewestAhead) && items.hasNext()) {
        PoolTask<R> task = newTask.apply(items.next());
        long number = submitted++;
        running.put(number, task);
        var _ = task.handle((_, _) -> onEnded(number));
        dispatcher.submit(task);
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private synchronized boolean onEnded(long number) {
    MpiFuture<Ended> filled = last;
    last = new MpiFuture<>();
    return filled.complete(new Ended(number, last));
  }
}
