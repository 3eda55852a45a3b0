package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.core.match.Continuation;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** One request for a send and a receive that have started. Its status is the receive's. */
final class SendAndReceive extends RequestState {
  private final Engine engine;
  private final RequestState send;
  private final RequestState receive;

  private SendAndReceive(Engine engine, Operation both, RequestState send, RequestState receive) {
    super(both);
    this.engine = engine;
    this.send = send;
    this.receive = receive;
  }

  static RequestState of(Engine engine, RequestState send, RequestState receive) {
    Operation[] parts = {requireNonNull(send.awaited()), requireNonNull(receive.awaited())};
    Continuation both = new Continuation(parts, () -> {});
    engine.expose(receive.operation());
    engine.start(both);
    return new SendAndReceive(engine, both, send, receive);
  }

  @Override
  protected MessageStatus onComplete(Operation complete) {
    MessageStatus receipt = receipt();
    MessageStatus _ = send.inspect();
    return receipt;
  }

  private MessageStatus receipt() {
    try {
      return receive.inspect();
    } catch (MpiError e) {
      throw e.errorClass() == ErrorClass.PROC_FAILED_PENDING
          ? PointToPoint.withdraw(engine, receive, e)
          : e;
    }
  }

  @Override
  protected void onAbandoned(Operation active) {
    send.free();
    receive.free();
  }

  @Override
  protected void onCancel(Operation active) {
    // As that of a send, the cancellation fails.
  }
}
