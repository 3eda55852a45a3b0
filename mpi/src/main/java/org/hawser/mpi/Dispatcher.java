package org.hawser.mpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.IntPredicate;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.values.Expected;
import org.hawser.internal.values.ValueCodec;
import org.hawser.mpi.PoolLine.Reply;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's half of one pool. It keeps each task until its reply has come, so a worker's death loses
 * none, and a task has one result however often it runs.
 *
 * <p>Its state changes only in the engine's order, which makes twins agree. Futures are completed
 * afterwards, since their callbacks are the program's.
 */
final class Dispatcher {
  static final int MOST_QUEUED_TASKS = 65_536;
  static final long MOST_QUEUED_BYTES = 64 << 20;
  private static final int MOST_VICTIMS = 3;
  private static final int MOST_BATCH_BYTES = 64 << 10;
  private static final Expected REPLY = Expected.of(Reply.class);

  private static final class Worker {
    final int rank;
    final ArrayDeque<PoolTask<?>> tasks = new ArrayDeque<>();
    int appetite = 1;

    /** Another has died since its order, so its reply does not show that it still lives. */
    boolean isInDoubt;

    /** It is always posted, so that the death of an idle worker shows too. */
    @Nullable RequestFuture<?> reply;

    Worker(int rank) {
      this.rank = rank;
    }
  }

  /** It is complete once the pool is shut down and has no task left. */
  final MpiFuture<Boolean> terminated = new MpiFuture<>();

  private final PoolLine line;
  private final Engine engine;
  private final Completer completer = Completer.get();
  private final int pool;
  private final IntPredicate restarts;
  private final List<Worker> workers = new ArrayList<>();
  private final ArrayDeque<Worker> idle = new ArrayDeque<>();
  private final SequencedSet<PoolTask<?>> queue = new LinkedHashSet<>();
  private long queuedBytes;

  /** Tasks that are queued or running, or whose futures are being completed. */
  private int unfinished;

  private int justFinished;

  private @Nullable MpiFuture<Boolean> room;
  private @Nullable MpiFuture<Boolean> lull;
  private boolean isShutDown;
  private boolean isStopped;

  /** {@code restarts} has a failed rank started again, if it can. */
  Dispatcher(PoolLine line, int pool, IntPredicate restarts) {
    this.line = line;
    this.engine = line.comm.engine();
    this.pool = pool;
    this.restarts = restarts;
  }

  /** Rank 0 works only if it is alone. */
  void start() {
    change(_ -> {
      for (int rank = Math.min(1, engine.size() - 1); rank < engine.size(); rank++) {
        workers.add(new Worker(rank));
        call(workers.getLast());
        listen(workers.getLast());
      }
    });
  }

  int workers() {
    return engine.inOrder(workers::size);
  }

  boolean isShutDown() {
    return engine.inOrder(() -> isShutDown);
  }

  /** Waits while the queue is full. */
  void submit(PoolTask<?> task) {
    for (MpiFuture<Boolean> wait = offer(task); wait != null; wait = offer(task)) {
      wait.awaitEnd();
    }
  }

  private @Nullable MpiFuture<Boolean> offer(PoolTask<?> task) {
    List<MpiFuture<Boolean>> waits = new ArrayList<>(0);
    change(_ -> {
      if (isShutDown) {
        throw new RejectedExecutionException("the pool is shut down");
      } else if (queue.size() >= MOST_QUEUED_TASKS || queuedBytes >= MOST_QUEUED_BYTES) {
        room = room == null ? new MpiFuture<>() : room;
        waits.add(room);
      } else {
        unfinished++;
        queuedBytes += task.bytes.length;
        queue.add(task);
      }
    });
    return waits.isEmpty() ? null : waits.getFirst();
  }

  /** Takes it out of the queue, if it is there. */
  void remove(PoolTask<?> task) {
    change(_ -> {
      if (queue.remove(task)) {
        queuedBytes -= task.bytes.length;
        unfinished--;
        task.letGo();
      }
    });
  }

  /** Returns the tasks that wait, if it {@code dropsQueue}. */
  List<PoolTask<?>> shutDown(boolean dropsQueue) {
    List<PoolTask<?>> dropped = new ArrayList<>();
    change(_ -> {
      isShutDown = true;
      while (dropsQueue && !queue.isEmpty()) {
        dropped.add(dequeue());
        unfinished--;
      }
    });
    return dropped;
  }

  /** Waits until it has no task, and may take more meanwhile. */
  void awaitAll() {
    MpiFuture<Boolean> awaited = new MpiFuture<>();
    change(_ -> lull = awaited);
    awaited.awaitEnd();
  }

  /** Lets the workers go, each once it has replied. */
  void stop() {
    engine.exclusively(() -> {
      isStopped = true;
      for (Worker worker : workers) {
        var _ = line.send(worker.rank, PoolLine.ORDER_TAG, PoolLine.STOP, PoolLine.NOTHING);
      }
      idle.forEach(worker -> requireNonNull(worker.reply).cancelRequest());
      idle.clear();
    });
  }

  private interface Change {
    /** What it adds to {@code afterwards} runs outside the engine. */
    void make(List<Runnable> afterwards);
  }

  /** A task counts until its callbacks have run, since those may submit more. */
  private void change(Change change) {
    List<Runnable> afterwards = new ArrayList<>(0);
    engine.exclusively(() -> {
      change.make(afterwards);
      dispatch(afterwards);
      int finished = justFinished;
      justFinished = 0;
      if (finished > 0) {
        afterwards.add(() -> change(_ -> unfinished -= finished));
      }
    });
    completer.runInTurn(afterwards);
  }

  private void dispatch(List<Runnable> afterwards) {
    while (!queue.isEmpty() && !idle.isEmpty()) {
      feed(idle.remove());
    }
    while (!queue.isEmpty() && workers.isEmpty()) {
      fail(dequeue(), "the pool has no worker left", afterwards);
    }
    MpiFuture<Boolean> awaited = room;
    // A submitter is woken seldom, since each time costs about as much as a short task.
    if (awaited != null
        && (isShutDown
            || (queue.size() <= MOST_QUEUED_TASKS / 2 && queuedBytes <= MOST_QUEUED_BYTES / 2))) {
      room = null;
      afterwards.add(() -> awaited.complete(true));
    }
    MpiFuture<Boolean> quiet = lull;
    if (quiet != null && unfinished == 0) {
      lull = null;
      afterwards.add(() -> quiet.complete(true));
    }
    if (isShutDown && unfinished == 0) {
      afterwards.add(() -> terminated.complete(true));
    }
  }

  /** A task that a worker has died with goes alone, so that the next death is surely its own. */
  private void feed(Worker worker) {
    int share = Math.min(worker.appetite, Math.ceilDiv(queue.size(), workers.size()));
    long bytes = 0;
    do {
      worker.tasks.add(dequeue());
      bytes += worker.tasks.getLast().bytes.length;
    } while (worker.tasks.size() < share
        && bytes + queue.getFirst().bytes.length <= MOST_BATCH_BYTES
        && worker.tasks.getLast().victims.isEmpty()
        && queue.getFirst().victims.isEmpty());
    byte[][] batch = worker.tasks.stream().map(task -> task.bytes).toArray(byte[][]::new);
    var _ =
        line.send(worker.rank, PoolLine.ORDER_TAG, PoolLine.RUN, ValueCodec.encodeEnvelope(batch));
  }

  private PoolTask<?> dequeue() {
    PoolTask<?> task = queue.removeFirst();
    queuedBytes -= task.bytes.length;
    return task;
  }

  private void call(Worker worker) {
    worker.isInDoubt = false;
    var _ = line.send(worker.rank, PoolLine.ORDER_TAG, PoolLine.CALL, ValueCodec.encode(pool));
  }

  private void listen(Worker worker) {
    Parcel answer = new Parcel(REPLY);
    RequestFuture<Reply> reply =
        new RequestFuture<>(
            completer,
            "RankPool",
            RequestFuture.Kind.NEEDED_RECEIVE,
            line.receive(answer, worker.rank, pool),
            _ -> answer.<Reply>value());
    worker.reply = reply;
    var _ =
        reply
            .handle((came, failure) -> {
              if (came != null) {
                change(afterwards -> onReply(worker, came, afterwards));
              } else if (failure instanceof RankFailureException) {
                change(afterwards -> onDeath(worker, afterwards));
              } else if (!reply.isCancelled()) {
                throw new CompletionException(failure);
              }
              return true;
            })
            .exceptionally(cause -> {
              throw engine.endJob("the pool has failed: " + cause.getCause());
            });
    completer.add(reply);
  }

  private void onReply(Worker worker, Reply reply, List<Runnable> afterwards) {
    for (int i = 0; i < reply.outcomes().length; i++) {
      PoolTask<?> task = worker.tasks.remove();
      byte[] outcome = reply.outcomes()[i];
      boolean isThrown = reply.thrown()[i];
      finish(task, () -> task.onOutcome(outcome, isThrown), afterwards);
    }
    while (worker.tasks.size() > (reply.keepsNext() ? 1 : 0)) {
      takeBack(worker.tasks.removeLast(), afterwards);
    }
    worker.appetite = reply.appetite();
    if (reply.keepsNext() || !isStopped) {
      listen(worker);
    }
    if (reply.keepsNext() || isStopped) {
      return;
    } else if (worker.isInDoubt) {
      call(worker);
    } else {
      idle.add(worker);
    }
  }

  private void onDeath(Worker worker, List<Runnable> afterwards) {
    idle.remove(worker);
    // Others may have died with it, and must not be laid at the door of a task that they never ran.
    workers.forEach(other -> other.isInDoubt = true);
    idle.forEach(this::call);
    idle.clear();
    if (!isStopped && restarts.test(worker.rank)) {
      call(worker);
      listen(worker);
    } else {
      workers.remove(worker);
    }
    while (!worker.tasks.isEmpty()) {
      PoolTask<?> task = worker.tasks.removeLast();
      task.victims.add(worker.rank);
      if (task.victims.size() == MOST_VICTIMS) {
        fail(
            task,
            "the task is given up, since the workers of the ranks "
                + task.victims
                + " died as they ran it",
            afterwards);
      } else {
        takeBack(task, afterwards);
      }
    }
  }

  private void takeBack(PoolTask<?> task, List<Runnable> afterwards) {
    if (isStopped) {
      finish(task, () -> task.cancel(false), afterwards);
    } else {
      queuedBytes += task.bytes.length;
      queue.addFirst(task);
    }
  }

  private void fail(PoolTask<?> task, String reason, List<Runnable> afterwards) {
    finish(task, () -> task.completeExceptionally(new RankFailureException(reason)), afterwards);
  }

  private void finish(PoolTask<?> task, Runnable completion, List<Runnable> afterwards) {
    task.letGo();
    afterwards.add(completion);
    justFinished++;
  }
}
