package org.hawser.internal.match;

import org.hawser.internal.stream.Streams;
import org.hawser.internal.stream.Streams.Attempt;

/**
 * Takes a small message straight from its link into a named receive, when no other message or
 * receive could have a claim. That spares it the queues, and the wait a look at every other link.
 */
final class Shortcut {
  /** Every so often a receive goes the long way, which serves the other links too. */
  private static final int MOST_IN_A_ROW = 256;

  private final Streams streams;
  private final Matcher matcher;
  private final Progress progress;
  private boolean isOpen;
  private int inARow;

  Shortcut(Streams streams, Matcher matcher, Progress progress) {
    this.streams = streams;
    this.matcher = matcher;
    this.progress = progress;
    this.isOpen = !streams.hasTwins();
  }

  void close() {
    isOpen = false;
  }

  /** Looks up to {@code looks} times for the message. Returns whether the receive is complete. */
  boolean receive(Receive receive, long context, int source, int tag, int looks) {
    if (!isOpen
        || source == Engine.ANY_SOURCE
        || ++inARow % MOST_IN_A_ROW == 0
        || !matcher.isEmpty(context)
        || progress.hasTasks()
        || streams.hasBacklog()) {
      return false;
    }
    Attempt attempt = streams.tryReceiveNow(source, context, tag, receive);
    for (int look = 1; look < looks && attempt == Attempt.NOTHING_YET; look++) {
      Thread.onSpinWait();
      attempt = streams.tryReceiveNow(source, context, tag, receive);
    }
    return attempt == Attempt.RECEIVED;
  }
}
