package org.hawser.internal.match;

import org.hawser.internal.job.Membership;

/** Something that a call can wait for. */
abstract class Awaited {
  /** Adds the messages that this still waits for. */
  void describe(Inquiry.Transfers transfers) {}

  /**
   * A rank that has left the job, without which this cannot come true; else {@link
   * Membership#NOBODY}. It is asked only when no frame is in flight from such ranks.
   */
  int missingRank(Departures departures) {
    return Membership.NOBODY;
  }
}
