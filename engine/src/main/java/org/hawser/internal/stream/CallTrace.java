package org.hawser.internal.stream;

import java.util.zip.CRC32C;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;

/**
 * A rolling hash of the calls that this replica's program has made, which shows when twins diverge.
 * A <em>checkpoint</em> is the count of calls in the high half of a word and the hash in the low.
 */
public final class CallTrace {
  /** The calls that enter the trace. Polls do not: twins make them in step, but by the million. */
  public enum Call {
    SEND,
    RECEIVE,
    PROBE,
    CANCEL,
    END
  }

  /** A twin that is further behind than this is compared later, or at the end. */
  private static final int HISTORY_CALLS = 1 << 16;

  private static final int CHECKSUM_PIECE_BYTES = 16 << 10;

  private final int rank;
  private final FailureHandler failures;
  private final int[] history;
  private final byte[] checksumPiece;
  private long count;
  private int hash;

  // Checkpoints of twins that are ahead: the next to be reached, and the latest.
  private boolean isOvertaken;
  private long nearestAhead;
  private long furthestAhead;

  CallTrace(int rank, boolean hasTwins, boolean checksPayloads, FailureHandler failures) {
    this.rank = rank;
    this.failures = failures;
    this.history = new int[hasTwins ? HISTORY_CALLS : 0];
    this.checksumPiece = new byte[hasTwins && checksPayloads ? CHECKSUM_PIECE_BYTES : 0];
  }

  /** How many calls the program has made. It names a call in the same way on every twin. */
  public long count() {
    return count;
  }

  public long checkpoint() {
    return count << 32 | Integer.toUnsignedLong(hash);
  }

  /** Whether a twin has gone past this replica's latest call. */
  public boolean isOvertaken() {
    return isOvertaken;
  }

  /** Ends the job because this replica and a twin did {@code what}. */
  public JobFailure diverged(String what) {
    return failures.fail(divergence(rank, what));
  }

  static String divergence(int rank, String what) {
    return "the replicas of rank "
        + rank
        + " diverged: they "
        + what
        + ". Replicas must behave alike: look for the program's own clocks, unseeded random"
        + " numbers, threads, or the order of a hash table";
  }

  void record(Call call, long context, int peer, long label, long size) {
    long mixed = mix(mix(mix(mix(mix(hash, call.name().hashCode()), context), peer), label), size);
    hash = (int) (mixed >>> 32);
    history[(int) ++count & (HISTORY_CALLS - 1)] = hash;
    if (isOvertaken && callsAhead(nearestAhead) == 0) {
      verify(nearestAhead);
      nearestAhead = furthestAhead;
      isOvertaken = callsAhead(furthestAhead) > 0;
    }
  }

  /** What twins must agree on about a message's payload. */
  long summarize(Outgoing message) {
    if (message.holdsObjects()) {
      return 0;
    }
    if (checksumPiece.length == 0) {
      return message.bytes;
    }
    CRC32C checksum = new CRC32C();
    for (long position = 0; position < message.bytes; position += checksumPiece.length) {
      int length = (int) Math.min(checksumPiece.length, message.bytes - position);
      message.pack(position, checksumPiece, 0, length);
      checksum.update(checksumPiece, 0, length);
    }
    return mix(message.bytes, checksum.getValue());
  }

  /** Compares a twin's checkpoint now, or when this replica gets there. */
  void compare(long theirs) {
    int ahead = callsAhead(theirs);
    if (ahead > 0) {
      if (!isOvertaken || ahead < callsAhead(nearestAhead)) {
        nearestAhead = theirs;
      }
      if (!isOvertaken || ahead > callsAhead(furthestAhead)) {
        furthestAhead = theirs;
      }
      isOvertaken = true;
    } else if (ahead > -HISTORY_CALLS) {
      verify(theirs);
    }
  }

  private int callsAhead(long checkpoint) {
    return (int) (checkpoint >>> 32) - (int) count;
  }

  private void verify(long theirs) {
    if (history[(int) (theirs >>> 32) & (HISTORY_CALLS - 1)] != (int) theirs) {
      throw diverged(
          checksumPiece.length == 0
              ? "made different MPI calls"
              : "made different MPI calls or sent different data");
    }
  }

  private static long mix(long state, long value) {
    long mixed = (state ^ value) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
