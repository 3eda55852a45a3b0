package org.hawser.internal.replication.stream;

import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.inspect.DivergenceNotice;
import org.jspecify.annotations.Nullable;

/**
 * A rolling hash of the calls that this replica's program has made, which shows when twins diverge.
 * The hash is the low half of two kinds of word. A <em>digest</em>, which goes to twins, has the
 * count of calls in its high half. A <em>mark</em>, which goes with a message, has the logical time
 * there.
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

  /** For an engine that no launcher looks after. */
  private record Unheard(FailureHandler failures) implements DivergenceListener {
    @Override
    public JobFailure onDivergence(int rank, String what, long call) {
      return failures.fail(DivergenceNotice.headline(rank, what));
    }

    @Override
    public JobFailure onHalted() {
      return failures.fail("replicas have diverged");
    }
  }

  private final int rank;
  private final CallHistory history;
  private final boolean checksPayloads;
  private @Nullable Checksum checksum;
  private volatile DivergenceListener listener;
  private volatile boolean isHalted;
  private int hash;
  private int time;

  // Digests of twins that are ahead: the next to be reached, and the latest.
  private boolean isOvertaken;
  private long nearestAhead;
  private long furthestAhead;

  CallTrace(int rank, boolean hasTwins, boolean checksPayloads, FailureHandler failures) {
    this.rank = rank;
    this.listener = new Unheard(failures);
    this.history = new CallHistory(hasTwins);
    this.checksPayloads = checksPayloads;
  }

  /** Payloads enter the hash from the first view on in which there is a twin to compare with. */
  void onTwins(boolean hasAny) {
    if (hasAny && checksPayloads && checksum == null) {
      checksum = new Checksum();
    }
  }

  public void reportTo(DivergenceListener listener) {
    this.listener = listener;
  }

  /** From any thread: keeps the history as it is, by stopping the program at its next call. */
  public void halt() {
    isHalted = true;
  }

  public CallHistory history() {
    return history;
  }

  /** How many calls the program has made. It names a call in the same way on every twin. */
  public long count() {
    return history.count();
  }

  public long digest() {
    return count() << 32 | Integer.toUnsignedLong(hash);
  }

  /** Whether a twin has gone past this replica's latest call. */
  public boolean isOvertaken() {
    return isOvertaken;
  }

  /** Ends the job because this replica and a twin did {@code what}. */
  public JobFailure diverged(String what) {
    return diverged(rank, what);
  }

  JobFailure diverged(int culprit, String what) {
    return listener.onDivergence(culprit, what, DivergenceListener.NO_CALL);
  }

  void record(Call call, long context, int peer, int tag) {
    record(call, context, peer, tag, 0, 0);
  }

  /**
   * What a rank sends to itself is no more than a copy, and is compared only if it is passed on.
   * Unless payloads are compared, twins may serialize objects to different lengths.
   */
  void recordSend(int destination, Outgoing message) {
    Checksum due = destination == rank ? null : checksum;
    long size = due == null && message.holdsObjects() ? -1 : message.bytes;
    long contents = mix(message.label, message.flags);
    if (due != null) {
      contents = mix(contents, message.checksum(due));
    }
    record(
        Call.SEND, message.context, destination, StreamFrames.tagOf(message.label), size, contents);
    message.call = count();
    message.mark = mark();
  }

  /** A message with that mark has come from a rank with twins. */
  void onArrival(long mark) {
    int sent = (int) (mark >> 32);
    time = sent - time > 0 ? sent : time;
  }

  /** Compares one of this replica's messages with the one that a receiver got in its place. */
  void compare(Outgoing message, long echoedMark) {
    if ((int) message.mark != (int) echoedMark) {
      throw differedBy(message.call);
    }
  }

  /** Compares a twin's digest now, or when this replica gets there. */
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
    } else if (ahead > -CallHistory.CALLS) {
      verify(theirs);
    }
  }

  private void record(Call call, long context, int peer, int tag, long size, long contents) {
    if (isHalted) {
      throw listener.onHalted();
    }
    long mixed = mix(mix(mix(hash, call.name().hashCode()), context), peer);
    hash = (int) (mix(mix(mix(mixed, tag), size), contents) >>> 32);
    time++;
    history.add(call, context, peer, tag, size, mark());
    if (isOvertaken && callsAhead(nearestAhead) == 0) {
      verify(nearestAhead);
      nearestAhead = furthestAhead;
      isOvertaken = callsAhead(furthestAhead) > 0;
    }
  }

  private long mark() {
    return (long) time << 32 | Integer.toUnsignedLong(hash);
  }

  private int callsAhead(long digest) {
    return (int) (digest >>> 32) - (int) count();
  }

  private void verify(long theirs) {
    long call = count() + callsAhead(theirs);
    if (history.hashAt(call) != (int) theirs) {
      throw differedBy(call);
    }
  }

  private JobFailure differedBy(long call) {
    return listener.onDivergence(
        rank,
        checksum == null
            ? "made different MPI calls"
            : "sent different data or made different MPI calls",
        call);
  }

  private static long mix(long state, long value) {
    long mixed = (state ^ value) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
