package org.hawser.mpi;

import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The future of one request. Whoever has {@linkplain Completer#claim claimed} it waits for the
 * request and {@linkplain #conclude concludes} it under the engine's lock, and then {@linkplain
 * #publish publishes} the result outside that.
 */
final class RequestFuture<T extends @Nullable Object> extends MpiFuture<T> {
  enum Kind {
    /** A send or a collective, which cannot be taken back. */
    BINDING,
    RECEIVE,
    /** A receive that the end of the program must wait for. */
    NEEDED_RECEIVE
  }

  final RequestState request;
  final Kind kind;

  /** How often the completer has seen that nobody waits for it. */
  int looks;

  private final Completer completer;
  private final Engine engine;
  private final String call;
  private final Function<MessageStatus, T> result;
  private @Nullable MessageStatus status;
  private @Nullable MpiError error;

  /** What completes it if its receive is cancelled. */
  private volatile @Nullable Runnable onWithdrawn;

  RequestFuture(
      Completer completer,
      String call,
      Kind kind,
      RequestState request,
      Function<MessageStatus, T> result) {
    this.completer = completer;
    this.engine = completer.engine;
    this.call = call;
    this.kind = kind;
    this.request = request;
    this.result = result;
  }

  void conclude(MessageStatus outcome, @Nullable MpiError failure) {
    status = outcome;
    error =
        failure == null || kind == Kind.BINDING
            ? failure
            : PointToPoint.withdraw(engine, request, failure);
  }

  void publish() {
    Runnable ending = onWithdrawn;
    if (error != null) {
      super.completeExceptionally(Exceptions.of(call, error));
    } else if (wasWithdrawn() && ending != null) {
      ending.run();
    } else if (wasWithdrawn() || status == null) {
      super.completeExceptionally(new CancellationException(call + ": no message had come"));
    } else {
      try {
        super.complete(result.apply(status));
      } catch (RuntimeException | Error e) {
        super.completeExceptionally(
            e instanceof RuntimeException known ? Exceptions.of(call, known) : e);
      }
    }
  }

  private boolean wasWithdrawn() {
    return status != null && status.isCancelled();
  }

  @Override
  void help() {
    if (completer.claim(this)) {
      finishHere();
    } else {
      super.help();
    }
  }

  /** For the thread that has claimed it. */
  void finishHere() {
    engine.exclusively(() -> {
      try {
        conclude(request.await(engine), null);
      } catch (MpiError e) {
        conclude(MessageStatus.EMPTY, e);
      }
    });
    publish();
  }

  /** Twins must all get the same answer, so it is asked in the engine's order. */
  @Override
  public boolean isDone() {
    if (hasResult() && !engine.hasTwins()) {
      return true;
    } else if (!engine.inOrder(() -> status != null || (completer.isFree(this) && isComplete()))) {
      return false;
    } else if (engine.hasTwins()) {
      awaitEnd();
    } else {
      help();
    }
    return hasResult();
  }

  private boolean isComplete() {
    try {
      return request.peek(engine) != null;
    } catch (MpiError _) {
      return true;
    }
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return kind != Kind.BINDING
        && withdraw(() -> super.completeExceptionally(new CancellationException()));
  }

  // A time-out comes by these two. It must not leave a receive behind that swallows a message.

  @Override
  public boolean complete(T value) {
    return kind == Kind.BINDING ? super.complete(value) : withdraw(() -> super.complete(value));
  }

  @Override
  public boolean completeExceptionally(Throwable thrown) {
    return kind == Kind.BINDING
        ? super.completeExceptionally(thrown)
        : withdraw(() -> super.completeExceptionally(thrown));
  }

  /** Returns false if a message has come first. */
  private boolean withdraw(Runnable ending) {
    if (hasResult() && !engine.hasTwins()) {
      return isCancelled();
    }
    engine.exclusively(() -> {
      onWithdrawn = onWithdrawn == null ? ending : onWithdrawn;
      cancelRequest();
    });
    awaitEnd();
    return wasWithdrawn();
  }

  /** Under the engine's lock. */
  void cancelRequest() {
    if (request.isActive()) {
      request.cancel();
    }
  }
}
