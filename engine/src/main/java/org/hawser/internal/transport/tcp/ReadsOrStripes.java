package org.hawser.internal.transport.tcp;

import java.util.function.LongSupplier;
import org.hawser.internal.transport.RemoteReads.Fetch;

/**
 * Chooses for a long payload between a remote read, which copies nothing, and frames, which are
 * striped over all rails. Only a trial tells: TCP may share the fabric's wire, or the processors
 * may be the limit. It times both ways, and tries the slower again for about 1% of the time.
 */
final class ReadsOrStripes {
  /** A shorter payload is always read. */
  static final int SMALLEST_BYTES = 1 << 20;

  private static final int PASSES_PER_TRIAL = 100;

  /** The first trials of a way also pay for its warming up. */
  private static final int FIRST_TRIALS = 3;

  /** Frames take the processors from the program, so they must gain clearly. */
  private static final double LEAST_GAIN = 1.1;

  private static final class Way {
    double nanosPerByte = Double.MAX_VALUE;
    int trials;

    /** The time that the other way has taken since this one was tried. */
    double passedOverNanos;

    /** A delay may have other causes than the way, so it counts only in part. */
    void onTimed(long bytes, long nanos, Way other) {
      nanosPerByte = Math.min((double) nanos / bytes, 1.25 * nanosPerByte);
      trials = Math.min(trials + 1, FIRST_TRIALS);
      other.passedOverNanos += nanos;
    }

    boolean isTrialDue(long bytes) {
      return trials < FIRST_TRIALS || passedOverNanos > PASSES_PER_TRIAL * nanosPerByte * bytes;
    }
  }

  private final LongSupplier clock;
  private final Way reads = new Way();
  private final Way stripes = new Way();

  // Payloads that are under way together are timed as one.
  private int fetches;
  private long fetchedBytes;
  private long fetchStartNanos;
  private long stripedBytes;
  private long stripeBytesLeft;
  private long stripeStartNanos;

  ReadsOrStripes(LongSupplier clock) {
    this.clock = clock;
  }

  boolean choosesStripes(long bytes) {
    if (bytes < SMALLEST_BYTES) {
      return false;
    }
    boolean areStripesQuicker = LEAST_GAIN * stripes.nanosPerByte < reads.nanosPerByte;
    boolean isIdle = fetches == 0 && stripeBytesLeft <= 0;
    boolean choice;
    if (!isIdle) {
      choice = stripeBytesLeft > 0 && areStripesQuicker;
    } else if (areStripesQuicker || reads.trials < FIRST_TRIALS) {
      choice = !reads.isTrialDue(bytes);
    } else {
      choice = stripes.isTrialDue(bytes);
    }
    (choice ? stripes : reads).passedOverNanos = 0;
    if (choice && stripeBytesLeft <= 0) {
      stripeStartNanos = clock.getAsLong();
      stripedBytes = 0;
      stripeBytesLeft = 0;
    }
    stripedBytes += choice ? bytes : 0;
    stripeBytesLeft += choice ? bytes : 0;
    return choice;
  }

  /** The link has delivered a packet of that size. */
  void onDelivered(int bytes) {
    if (stripeBytesLeft > 0) {
      stripeBytesLeft -= bytes;
      if (stripeBytesLeft <= 0) {
        stripes.onTimed(stripedBytes, clock.getAsLong() - stripeStartNanos, reads);
      }
    }
  }

  Fetch timed(Fetch fetch, long bytes) {
    if (bytes < SMALLEST_BYTES) {
      return fetch;
    } else if (fetches++ == 0) {
      fetchStartNanos = clock.getAsLong();
      fetchedBytes = 0;
    }
    return new Fetch() {
      @Override
      public State advance() {
        State state = fetch.advance();
        if (state != State.UNDER_WAY) {
          onFetched(state == State.DONE ? bytes : 0);
        }
        return state;
      }

      @Override
      public void cancel() {
        fetch.cancel();
        onFetched(0);
      }
    };
  }

  private void onFetched(long bytes) {
    fetchedBytes += bytes;
    if (--fetches == 0 && fetchedBytes > 0) {
      reads.onTimed(fetchedBytes, clock.getAsLong() - fetchStartNanos, stripes);
    }
  }
}
