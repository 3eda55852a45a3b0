package org.hawser.mpi;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A future for which a callback may wait, although it runs on the thread that must complete it. */
class MpiFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  /** Does on the waiting thread what it can. */
  void help() {
    Completer.serveIfCompleter(this);
  }

  /** As {@link #isDone}, but it never calls the engine. */
  final boolean hasResult() {
    return super.isDone();
  }

  /** Waits, whatever the result. */
  final void awaitEnd() {
    help();
    var _ = exceptionally(_ -> null).join();
  }

  @Override
  public final T join() {
    help();
    return super.join();
  }

  @Override
  public final T get() throws InterruptedException, ExecutionException {
    help();
    return super.get();
  }

  @Override
  public final <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new MpiFuture<>();
  }
}
