package org.hawser.internal.core.match;

import org.hawser.internal.inspect.PendingMessage.Role;
import org.hawser.internal.replication.stream.Outgoing;
import org.hawser.internal.replication.stream.Streams;
import org.jspecify.annotations.Nullable;

/** A send that did not finish at once. */
final class Send extends Operation implements Outgoing.Completion {
  /** Null once the send is complete. */
  private @Nullable Outgoing message;

  private long context;
  private int destination;
  private int tag;
  private boolean isSynchronous;

  Send() {
    super(false);
  }

  void address(Outgoing message, long context, int destination, int tag, boolean isSynchronous) {
    this.message = message;
    this.context = context;
    this.destination = destination;
    this.tag = tag;
    this.isSynchronous = isSynchronous;
  }

  void copyPayload(Streams streams) {
    if (message != null) {
      streams.copyPayload(destination, message);
    }
  }

  /** Asks the receivers to take the message without waiting for its receive. */
  void urge(Streams streams) {
    if (message != null) {
      streams.urge(destination, message);
    }
  }

  @Override
  void describe(WaiterQuery.Transfers transfers) {
    if (!isComplete) {
      transfers.add(isSynchronous ? Role.SYNCHRONOUS_SEND : Role.SEND, context, destination, tag);
    }
  }

  @Override
  public void onSent() {
    message = null;
    complete();
  }
}
