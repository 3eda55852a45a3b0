package org.hawser.internal.match;

import org.hawser.internal.stream.Outgoing;

/** A send that did not finish at once. */
final class Send extends Operation implements Outgoing.Completion {
  Send() {
    super(false);
  }

  @Override
  public void onSent() {
    isComplete = true;
  }
}
