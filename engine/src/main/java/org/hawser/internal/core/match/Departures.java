package org.hawser.internal.core.match;

import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.replication.stream.Streams;

/** Turns a wait for a rank that exited without {@code Finalize} into an error instead of a hang. */
final class Departures {
  private final Streams streams;
  private final FailureHandler failures;
  private final int rank;
  private final int size;

  Departures(Streams streams, FailureHandler failures, int rank, int size) {
    this.streams = streams;
    this.failures = failures;
    this.rank = rank;
    this.size = size;
  }

  /** Call only when nothing has just moved, so that all that those ranks sent has been read. */
  void check(Awaited awaited) {
    boolean mayMiss = streams.ranksLeft() > 0 || streams.welcomesGuests();
    int missing = mayMiss ? awaited.missingRank(this) : Membership.NOBODY;
    // A job that survives ranks is about to fail the operation instead.
    if (missing != Membership.NOBODY && !streams.isLost(missing)) {
      String peer =
          missing < size
              ? "rank " + missing + ", which exited without calling Finalize"
              : "a process of a connected job, which has ended";
      throw failures.fail("rank " + rank + " waits for " + peer);
    }
  }

  /** {@code source} if it has left; for a wildcard, another rank if all the others have. */
  int missing(int source) {
    if (source != Engine.ANY_SOURCE) {
      return streams.hasLeft(source) ? source : Membership.NOBODY;
    }
    return streams.ranksLeft() == size - 1 && !streams.welcomesGuests()
        ? (rank + 1) % size
        : Membership.NOBODY;
  }
}
