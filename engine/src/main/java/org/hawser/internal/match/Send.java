package org.hawser.internal.match;

import org.hawser.internal.inspect.Transfer.Role;
import org.hawser.internal.stream.Outgoing;

/** A send that did not finish at once. */
final class Send extends Operation implements Outgoing.Completion {
  private long context;
  private int destination;
  private int tag;
  private boolean isSynchronous;

  Send() {
    super(false);
  }

  void address(long context, int destination, int tag, boolean isSynchronous) {
    this.context = context;
    this.destination = destination;
    this.tag = tag;
    this.isSynchronous = isSynchronous;
  }

  @Override
  void describe(Inquiry.Transfers transfers) {
    if (!isComplete) {
      transfers.add(isSynchronous ? Role.SYNCHRONOUS_SEND : Role.SEND, context, destination, tag);
    }
  }

  @Override
  public void onSent() {
    isComplete = true;
  }
}
