package org.hawser.internal.core.comm;

import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The state of one request. It is <em>active</em> from its start until the program learns that it
 * is complete. Only one thread at a time may complete it, as in MPI.
 */
public class RequestState {
  private @Nullable Operation operation;
  private boolean isPersistent;
  private @Nullable ErrorScope errors;

  /** The outcome of the active operation, once it has been looked at. */
  private @Nullable MessageStatus receipt;

  /** A request for {@code operation}, or the null request. */
  public RequestState(@Nullable Operation operation) {
    this.operation = operation;
  }

  /** A request whose operation succeeded in the call that started it. */
  public static RequestState finished(MessageStatus receipt) {
    RequestState request = new RequestState(Operation.COMPLETE);
    request.receipt = receipt;
    return request;
  }

  /**
   * Runs once, on the program's thread, when the program learns that the operation is complete and
   * has no error of its own. It may throw one.
   */
  protected MessageStatus onComplete(Operation complete) {
    return MessageStatus.EMPTY;
  }

  /**
   * Runs before {@link #onComplete} and before the operation's own error, and may throw another.
   */
  protected void checkOutcome(Operation complete) {
    // Most operations know all their errors.
  }

  /** What to wait for in place of {@code active}. It may complete sooner, if that is held up. */
  protected Operation signalOf(Operation active) {
    return active;
  }

  /**
   * Throws if the {@linkplain #signalOf signal} has come without the operation. That stays active.
   */
  protected void checkNotHeldUp(Operation active) {
    // Only a wildcard receive can be.
  }

  /** Starts the operation of a request that was made without one. */
  protected Operation launch() {
    throw new MpiError(ErrorClass.REQUEST, "the request is not persistent");
  }

  /** The program has freed the request, and will never wait for {@code active}. */
  protected void onAbandoned(Operation active) {
    // Most operations need nobody to wait for them.
  }

  /** Cancels {@code active} if it can. */
  protected void onCancel(Operation active) {
    throw new MpiError(ErrorClass.REQUEST, "only a send or a receive can be cancelled").in(errors);
  }

  /** Keeps the request from becoming null on completion, so that it can be started again. */
  public final RequestState persistent() {
    isPersistent = true;
    return this;
  }

  /** Gives the request's errors to the handler of the object that it is made on. */
  public final RequestState reportingTo(ErrorScope scope) {
    errors = scope;
    return this;
  }

  /** Starts a request that has just been made. */
  final RequestState launched() {
    operation = launch();
    return this;
  }

  public final boolean isActive() {
    return operation != null;
  }

  /** Whether {@link #await} is sure to return at once. */
  public final boolean isFinished() {
    return receipt != null;
  }

  public final boolean isNull() {
    return operation == null && !isPersistent;
  }

  /** Starts a persistent request. */
  public final void start() {
    try {
      if (isActive()) {
        throw new MpiError(ErrorClass.REQUEST, "the request is still active: complete it first");
      }
      requireNotNull();
      operation = launch();
    } catch (MpiError e) {
      throw e.in(errors);
    }
  }

  public final void cancel() {
    requireNotNull();
    if (operation != null && receipt == null) {
      onCancel(operation);
    }
  }

  public final void free() {
    requireNotNull();
    if (operation != null && receipt == null) {
      onAbandoned(operation);
    }
    isPersistent = false;
    deactivate();
  }

  public final MessageStatus await(Engine engine) {
    if (operation != null && receipt == null) {
      try {
        engine.await(signalOf(operation));
      } catch (MpiError e) {
        throw e.in(errors);
      }
    }
    return conclude();
  }

  /** Completes the request if it can, and otherwise returns null. */
  public final @Nullable MessageStatus test(Engine engine) {
    return isDone(engine) ? conclude() : null;
  }

  /** Like {@link #test}, but the request stays active. */
  public final @Nullable MessageStatus peek(Engine engine) {
    return isDone(engine) ? inspect() : null;
  }

  /** What the engine must finish before {@link #conclude}; null if the request is not active. */
  final @Nullable Operation awaited() {
    return operation == null || receipt != null ? operation() : signalOf(operation);
  }

  /** Like {@link #awaited}, for a caller that would go on waiting if it were held up. */
  final @Nullable Operation operation() {
    return receipt == null ? operation : Operation.COMPLETE;
  }

  /** What the status says of a request that has just failed. */
  public MessageStatus receiptOfFailure() {
    return MessageStatus.EMPTY;
  }

  /** Ends the activity, which the engine has said is complete. */
  final MessageStatus conclude() {
    MessageStatus outcome = receipt != null ? receipt : outcome();
    deactivate();
    return outcome;
  }

  /** Like {@link #conclude}, but the request stays active, and would fail again if it has. */
  final MessageStatus inspect() {
    Operation complete = operation;
    try {
      return outcome();
    } finally {
      operation = complete;
    }
  }

  private boolean isDone(Engine engine) {
    return operation == null || receipt != null || engine.test(signalOf(operation));
  }

  private MessageStatus outcome() {
    Operation complete = operation;
    if (complete == null) {
      return MessageStatus.EMPTY;
    }
    if (receipt == null) {
      try {
        checkNotHeldUp(complete);
        operation = null; // A request that fails is over.
        checkOutcome(complete);
        if (complete.error() != null) {
          throw complete.error();
        }
        receipt = onComplete(complete);
      } catch (MpiError e) {
        throw e.in(errors);
      }
      operation = complete;
    }
    return receipt;
  }

  private void deactivate() {
    operation = null;
    receipt = null;
  }

  private void requireNotNull() {
    if (isNull()) {
      throw new MpiError(ErrorClass.REQUEST, "the request is null: it was completed or freed")
          .in(errors);
    }
  }
}
