package org.hawser.internal.core.match;

import java.util.function.BooleanSupplier;
import org.hawser.internal.inspect.PendingMessage;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.replication.stream.Decision;
import org.hawser.internal.replication.stream.Decisions;
import org.jspecify.annotations.Nullable;

/** Something that a program asks whose answer depends on timing. An answer, once true, stays so. */
abstract class TimingQuery extends Awaited {
  static final int NO = -1;

  /** The answer of a probe that can find nothing any more. */
  static final int HOPELESS = Integer.MAX_VALUE;

  /** The {@link Decision} that logs the answer. */
  final int kind;

  private TimingQuery(int kind) {
    this.kind = kind;
  }

  /** An answer that is true here now, or {@link #NO}. */
  abstract int answer();

  /** Whether the leader's answer has come true here. */
  boolean holds(int answer) {
    return answer() == answer;
  }

  /** What must happen for that answer to hold. */
  Awaited partFor(int answer) {
    return this;
  }

  /** Which operation, from index {@code from} on, is complete? Nulls are passed over. */
  static TimingQuery anyComplete(@Nullable Operation[] operations, int from) {
    return new TimingQuery(Decision.ANY_COMPLETE) {
      @Override
      int answer() {
        for (int index = from; index < operations.length; index++) {
          if (holds(index)) {
            return index;
          }
        }
        return NO;
      }

      @Override
      boolean holds(int index) {
        Operation operation = index < operations.length ? operations[index] : null;
        return operation != null && operation.isComplete;
      }

      @Override
      Awaited partFor(int index) {
        Operation operation = index < operations.length ? operations[index] : null;
        return operation == null ? this : operation;
      }

      @Override
      void describe(WaiterQuery.Transfers transfers) {
        describeAll(operations, transfers);
      }

      @Override
      int missingRank(Departures departures) {
        int missing = Membership.NOBODY;
        for (Operation operation : operations) {
          if (operation != null) {
            missing = operation.missingRank(departures);
            if (missing == Membership.NOBODY) {
              break;
            }
          }
        }
        return missing;
      }
    };
  }

  /** Are all the operations complete? */
  static TimingQuery allComplete(@Nullable Operation... operations) {
    return new TimingQuery(Decision.ALL_COMPLETE) {
      private int complete;

      @Override
      int answer() {
        for (; complete < operations.length; complete++) {
          Operation operation = operations[complete];
          if (operation != null && !operation.isComplete) {
            return NO;
          }
        }
        return 0;
      }

      @Override
      void describe(WaiterQuery.Transfers transfers) {
        describeAll(operations, transfers);
      }

      @Override
      int missingRank(Departures departures) {
        Operation next = answer() == NO ? operations[complete] : null;
        return next == null ? Membership.NOBODY : next.missingRank(departures);
      }
    };
  }

  /** From which source does a fitting message wait? */
  static TimingQuery probe(
      Matcher matcher, long context, int source, int tag, BooleanSupplier isHopeless) {
    return new TimingQuery(Decision.PROBE) {
      @Override
      int answer() {
        var message = matcher.probe(context, source, tag);
        if (message == null) {
          return isHopeless.getAsBoolean() ? HOPELESS : NO;
        }
        return message.source();
      }

      @Override
      boolean holds(int decidedSource) {
        return decidedSource == HOPELESS || matcher.probe(context, decidedSource, tag) != null;
      }

      @Override
      Awaited partFor(int decidedSource) {
        return probe(matcher, context, decidedSource, tag, isHopeless);
      }

      @Override
      void describe(WaiterQuery.Transfers transfers) {
        transfers.add(PendingMessage.Role.RECEIVE, context, source, tag);
      }

      @Override
      int missingRank(Departures departures) {
        return matcher.isWaiting(context, source, tag)
            ? Membership.NOBODY
            : departures.missing(source);
      }
    };
  }

  /**
   * Is a receive cancelled (1) or not (0)? A twin may have matched it already, and cannot undo
   * that, so it is cancelled only if every live twin has frozen it unmatched.
   */
  static TimingQuery cancel(Decisions decisions, boolean isMatched) {
    return new TimingQuery(Decision.CANCEL) {
      @Override
      int answer() {
        if (isMatched || decisions.isMatchedOnAnyTwin()) {
          return 0;
        }
        return decisions.haveAllTwinsVoted() ? 1 : NO;
      }

      @Override
      boolean holds(int answer) {
        return true;
      }
    };
  }

  private static void describeAll(
      @Nullable Operation[] operations, WaiterQuery.Transfers transfers) {
    for (Operation operation : operations) {
      if (operation != null) {
        operation.describe(transfers);
      }
    }
  }
}
