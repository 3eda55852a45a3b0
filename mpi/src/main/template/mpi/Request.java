package mpi;

import org.hawser.internal.core.comm.MessageStatus;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.session.Session;

/**
 * An operation that has started. Its buffers must be left alone until a wait or a successful test,
 * which makes the request null. An array of requests may have null elements.
 */
public class Request implements Freeable {
  final RequestState pending;

  /** A receive's datatype, which the program may free before the request completes. */
  private @Nullable TypeMap received;

  /** {@code errors} takes what goes wrong on completion. */
  Request(RequestState pending, ErrorScope errors) {
    this.pending = pending.reportingTo(errors);
  }

  final Request receiving(Datatype type) {
    received = Datatype.mapOf(type);
    return this;
  }

  final Status statusOf(MessageStatus receipt) {
    Status status = new Status(receipt);
    return received == null ? status : status.counting(received);
  }

  private @Nullable Status statusOrNull(@Nullable MessageStatus receipt) {
    return receipt == null ? null : statusOf(receipt);
  }

  private void release() {
    if (!pending.isNull()) {
      Session.current().requireRunning();
      pending.free();
    }
  }
}
