package org.hawser.internal.core.collective;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.hawser.internal.core.match.ContextFamily;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.NativeLoops;
import org.jspecify.annotations.Nullable;

/**
 * One rank's steps in a collective on native memory, for the borrower of a {@code Loan} to take one
 * after another, whenever the program repeats that call. The engine takes over at any step.
 */
public final class Plan {
  // As struct step in C: the kind, the bytes, and four words that depend on the kind.
  private static final int STEP_WORDS = 6;
  private static final int SEND = 0;
  private static final int RECEIVE = 1;
  private static final int COPY = 2;
  private static final int COMBINE = 3;
  private static final int WAIT = 4;

  private final Team team;
  private final List<Step> steps;

  Plan(Team team, List<Step> steps) {
    this.team = team;
    this.steps = steps;
  }

  /**
   * Finds the steps of the one blocking collective that {@code call} makes on {@code team}, which
   * does not take place. Null if only the engine can take them.
   */
  public static @Nullable Plan of(Team team, long largestMessage, Runnable call) {
    if (team.isMixed()) {
      return null;
    }
    PlanningSchedule schedule = new PlanningSchedule(team, largestMessage);
    team.replaceNext(schedule);
    try {
      call.run();
    } finally {
      team.replaceNext(null);
    }
    return schedule.plan();
  }

  /** As {@code struct plan} in C. */
  public long[] encode() {
    long[] head = {
      team.shareSequence(),
      team.context(),
      ContextFamily.SPREAD,
      Transfers.tagOf(Algorithm.PER_CALL),
      steps.size()
    };
    long[] words = new long[head.length + steps.size() * STEP_WORDS];
    System.arraycopy(head, 0, words, 0, head.length);
    for (int i = 0; i < steps.size(); i++) {
      long[] step = encode(steps.get(i));
      System.arraycopy(step, 0, words, head.length + i * STEP_WORDS, step.length);
    }
    return words;
  }

  /** Starts the steps from {@code first} on, of the team's collective of that number. */
  public Operation resume(int first, long sequence, boolean blocks) {
    RecordedSchedule rest = new RecordedSchedule(team, team.contextOf(sequence, blocks));
    rest.open(sequence);
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step instanceof Step.Message(boolean isSend, int address, Piece piece, int pattern)) {
        // An earlier run may have received less.
        piece.admits(piece.amount());
        step = new Step.Message(isSend, address, piece, Algorithm.inCall(pattern, sequence));
      }
      if (i >= first) {
        rest.add(step);
      }
    }
    return rest.close();
  }

  /** Makes the team's next collective, which is the call that has begun them, only await them. */
  public void finishInNextCall(Operation resumed) {
    team.replaceNext(PlanningSchedule.awaiting(team, resumed));
  }

  private long[] encode(Step step) {
    return switch (step) {
      case Step.Message(boolean isSend, int address, Piece piece, int pattern) ->
          new long[] {
            isSend ? SEND : RECEIVE,
            piece.amount(),
            addressOf(piece),
            team.engineRank(address),
            Transfers.tagOf(pattern)
          };
      case Step.Copy(Piece from, Piece to) ->
          new long[] {COPY, to.amount(), addressOf(to), addressOf(from)};
      case Step.Combine(Combiner combiner, Piece left, Piece right, Piece out) -> {
        assert combiner.nativeLoop() != NativeLoops.NONE;
        yield new long[] {
          COMBINE,
          out.amount(),
          addressOf(out),
          addressOf(left),
          addressOf(right),
          combiner.nativeLoop()
        };
      }
      case Step.Wait _ -> new long[] {WAIT};
    };
  }

  private static long addressOf(Piece piece) {
    Span span = (Span) piece;
    return span.bytes == 0 ? 0 : ((MemorySegment) span.memory).address() + span.origin;
  }
}
