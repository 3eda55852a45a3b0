package org.hawser.mpi;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.hawser.internal.core.comm.Completions;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Latch;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * The thread that completes futures for which nobody waits directly.
 *
 * <p>A second thread in the engine slows the first, so a future begins <em>free</em>, and its own
 * {@code join} does the work. This thread adopts the free ones once any has a callback or has been
 * left alone. It cannot be told of a callback, and so it looks. In a rank with twins nothing may
 * depend on a look, and it adopts each future at once.
 */
final class Completer {
  private static final long LOOK_NANOS = 100_000;
  private static final int LOOKS_BEFORE_ADOPTING = 64;
  private static final int LOOKS_BEFORE_RESTING = 64;

  /**
   * Beyond so many, all that are complete are taken at once, or each would cost a pass over all.
   */
  private static final int MOST_TAKEN_SINGLY = 16;

  private static volatile @Nullable Completer ofProcess;

  final Engine engine;

  /** An idle executor's thread does not keep a deadlock from being reported. */
  private final ExecutorService executor = Executors.newSingleThreadExecutor(this::newThread);

  // This object's lock guards these. It is taken after the engine's.
  private final Set<RequestFuture<?>> free = new LinkedHashSet<>();
  private boolean isAtWork;
  private boolean isEnding;

  // Only its own thread uses these.
  private final List<RequestFuture<?>> adopted = new ArrayList<>();
  private final Queue<Runnable> due = new ArrayDeque<>();

  /** Ends the thread's wait, while it has one. The engine's lock guards it. */
  private @Nullable Latch alarm;

  private volatile @Nullable Thread thread;

  private Completer(Session session) {
    engine = session.engine();
    int _ = session.grant(Session.THREAD_MULTIPLE);
    session.beforeEnd(this::completeAll);
  }

  static Completer get() {
    Completer known = ofProcess;
    return known == null ? make() : known;
  }

  private static synchronized Completer make() {
    Completer known = ofProcess;
    if (known == null) {
      known = new Completer(Session.current());
      ofProcess = known;
    }
    return known;
  }

  /** It runs the program's callbacks, so its name must not mark it as Hawser's own. */
  private Thread newThread(Runnable work) {
    Thread made = Thread.ofPlatform().name("mpi-completer").daemon().unstarted(work);
    made.setUncaughtExceptionHandler(
        (_, cause) -> engine.endJob("the thread that completes futures failed: " + cause));
    thread = made;
    return made;
  }

  <T extends @Nullable Object> RequestFuture<T> watch(
      String call,
      RequestFuture.Kind kind,
      RequestState request,
      Function<MessageStatus, T> result) {
    RequestFuture<T> future = new RequestFuture<>(this, call, kind, request, result);
    if (request.isFinished()) {
      future.finishHere();
    } else {
      add(future);
    }
    return future;
  }

  /** Its callbacks run on this thread, if they were attached before. */
  void add(RequestFuture<?> future) {
    if (engine.inOrder(() -> enlist(future))) {
      executor.execute(this::work);
    }
  }

  /** Returns whether the thread must be set to work. */
  private synchronized boolean enlist(RequestFuture<?> future) {
    free.add(future);
    wake();
    boolean wasAtWork = isAtWork;
    isAtWork = true;
    return !wasAtWork;
  }

  private void wake() {
    if (alarm != null) {
      alarm.open();
    }
  }

  synchronized boolean isFree(RequestFuture<?> future) {
    return !engine.hasTwins() && free.contains(future);
  }

  /** Returns whether the caller must now finish it. */
  synchronized boolean claim(RequestFuture<?> future) {
    return !engine.hasTwins() && free.remove(future);
  }

  /** On its own thread they are queued, since the callback of one may wait for the next. */
  void runInTurn(List<Runnable> completions) {
    if (Thread.currentThread().equals(thread)) {
      due.addAll(completions);
    } else {
      completions.forEach(Runnable::run);
    }
  }

  static void serveIfCompleter(MpiFuture<?> awaited) {
    Completer known = ofProcess;
    while (known != null && Thread.currentThread().equals(known.thread) && !awaited.hasResult()) {
      if (!known.completeSome()) {
        return; // It is for another thread to complete.
      }
    }
  }

  private void work() {
    do {
      while (completeSome()) {
        // Callbacks may have added more.
      }
    } while (goesOn());
  }

  private boolean goesOn() {
    return engine.hasTwins() ? engine.inOrder(() -> !restsIfIdle()) : looksForWork();
  }

  private synchronized boolean restsIfIdle() {
    isAtWork = !free.isEmpty();
    return !isAtWork;
  }

  private boolean looksForWork() {
    for (int idleLooks = 0; !isAnyDue(); idleLooks++) {
      if ((idleLooks >= LOOKS_BEFORE_RESTING || isEnding()) && restsIfIdle()) {
        return false;
      }
      LockSupport.parkNanos(LOOK_NANOS);
    }
    return true;
  }

  private synchronized boolean isEnding() {
    return isEnding;
  }

  private synchronized boolean isAnyDue() {
    for (RequestFuture<?> future : free) {
      if (isEnding
          || future.getNumberOfDependents() > 0
          || ++future.looks > LOOKS_BEFORE_ADOPTING) {
        return true;
      }
    }
    return false;
  }

  /** Takes one step, for which it may wait. Returns false if it has nothing to do. */
  private boolean completeSome() {
    if (!due.isEmpty()) {
      due.remove().run();
      return true;
    }
    return (engine.hasTwins() || !adopted.isEmpty() || isAnyDue())
        && engine.inOrder(this::concludeSome);
  }

  /** Waits until a request is complete, or there is a new one. */
  private boolean concludeSome() {
    synchronized (this) {
      adopted.addAll(free);
      free.clear();
    }
    if (adopted.isEmpty()) {
      return false;
    }
    RequestState[] requests = new RequestState[adopted.size() + 1];
    for (int i = 0; i < adopted.size(); i++) {
      RequestFuture<?> future = adopted.get(i);
      if (future.kind == RequestFuture.Kind.RECEIVE && isEnding()) {
        future.cancelRequest();
      }
      requests[i] = future.request;
    }
    alarm = new Latch();
    requests[adopted.size()] = new RequestState(alarm);
    Completions all = new Completions(engine, requests);
    int[] complete =
        requests.length > MOST_TAKEN_SINGLY ? all.some(true) : new int[] {all.any(true)};
    alarm = null;
    for (int index : complete) {
      if (index < adopted.size()) {
        adopted.get(index).conclude(all.receipt(index), all.error(index));
        due.add(adopted.get(index)::publish);
      }
    }
    adopted.removeIf(future -> !future.request.isActive());
    return true;
  }

  /** Before {@code Finalize}: cancels the receives, and waits for all else. */
  private void completeAll() {
    setEnding(true);
    if (Thread.currentThread().equals(thread)) {
      work();
    } else if (thread != null) {
      CompletableFuture.runAsync(() -> {}, executor).join();
    }
    setEnding(false);
  }

  private void setEnding(boolean is) {
    engine.exclusively(() -> {
      synchronized (this) {
        isEnding = is;
        wake();
      }
    });
  }
}
