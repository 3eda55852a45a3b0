package org.hawser.internal.core.collective;

import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Does the steps of one collective, and checks what arrives.
 *
 * <p>After a wrong count or a failed operation the rank goes on, so that no other waits for it, and
 * throws at the end. Its later messages say that it failed, so no rank mistakes their contents for
 * a result. A message of another pattern ends the collective at once: the ranks are out of step.
 *
 * <pre>
 * tag = pattern (29 bits) | failure (2 bits: none, or one of FAILURES)
 * </pre>
 */
final class Transfers {
  static final int PATTERN_BITS = 29;

  private static final int FAILURE_BITS = 2;
  private static final List<ErrorClass> FAILURES =
      List.of(ErrorClass.TRUNCATE, ErrorClass.COUNT, ErrorClass.OTHER);

  /** What a receive in flight should bring. */
  private static final class Expected {
    int address;
    int pattern;
    Piece piece = Span.EMPTY;
  }

  private final Team team;
  private final Engine engine;
  private final long context;
  private final List<Operation> sends = new ArrayList<>();
  private final List<Receive> receives = new ArrayList<>();
  private final List<Expected> expected = new ArrayList<>();
  private @Nullable MpiError failure;
  private int failureCode;

  Transfers(Team team, long context) {
    this.team = team;
    this.engine = team.workspace.engine;
    this.context = context;
  }

  static int patternOf(int tag) {
    return tag >>> FAILURE_BITS;
  }

  static int tagOf(int pattern) {
    return pattern << FAILURE_BITS;
  }

  /** Once a member has failed or the communicator is revoked, the remaining steps do nothing. */
  private boolean isClosed() {
    MpiError closure = engine.incidents().errorOfCollectives(team.context());
    failure = closure == null ? failure : closure;
    return closure != null;
  }

  void send(int address, Piece piece, int pattern) {
    if (isClosed()) {
      return;
    }
    int tag = tagOf(pattern) | failureCode;
    Operation send = piece.startSend(engine, context, team.engineRank(address), tag);
    // Twins must make the same calls, and only on some of them may the send be complete already.
    if (engine.hasTwins() || !send.equals(Operation.COMPLETE)) {
      sends.add(send);
    }
  }

  void receive(int address, Piece piece, int pattern) {
    if (isClosed()) {
      return;
    } else if (expected.size() == receives.size()) {
      expected.add(new Expected());
    }
    Expected next = expected.get(receives.size());
    next.address = address;
    next.pattern = pattern;
    next.piece = piece;
    receives.add(piece.startReceive(engine, context, team.engineRank(address)));
  }

  /** Receives a small message without a request, if it comes soon, and returns whether it did. */
  boolean tryReceive(int address, Span span, int pattern) {
    if (!sends.isEmpty() || !receives.isEmpty() || isClosed()) {
      return false;
    }
    int source = team.engineRank(address);
    long taken =
        engine.tryReceive(
            context,
            source,
            Engine.ANY_TAG,
            span.memory,
            span.origin,
            span.layout,
            span.bytes,
            true);
    if (taken == Taken.NOTHING) {
      return false;
    }
    int tag = Taken.tag(taken);
    if (tag != tagOf(pattern) || Taken.bytes(taken) != span.bytes) {
      check(address, span, pattern, tag, Taken.bytes(taken), null);
    }
    return true;
  }

  void copy(Piece from, Piece to) {
    if (isClosed()) {
      return;
    } else if (from.getClass() != to.getClass()) {
      fail(new MpiError(ErrorClass.TYPE, "objects are on only one side of this rank's own block"));
    } else if (from.amount() != to.amount()) {
      fail(CollectiveChecks.mismatch("this rank itself", from.amount(), to));
    } else if (!from.equals(to)) {
      to.copyFrom(from);
    }
  }

  void combine(Combiner combiner, Piece left, Piece right, Piece out) {
    if (failure == null) {
      try {
        combiner.combine(left, right, out);
      } catch (MpiError e) {
        fail(e);
      }
    }
  }

  List<? extends Operation> inFlight(boolean ofSends) {
    return ofSends ? sends : receives;
  }

  /** Receives come first: they may show that a send will never be matched. */
  void awaitAll() {
    for (int i = 0; i < receives.size(); i++) {
      engine.await(receives.get(i));
      accept(receives.get(i), expected.get(i));
    }
    receives.clear();
    for (int i = 0; i < sends.size(); i++) {
      engine.await(sends.get(i));
    }
    releaseSends();
  }

  /** For when all receives in flight are complete. */
  void acceptReceives() {
    for (int i = 0; i < receives.size(); i++) {
      accept(receives.get(i), expected.get(i));
    }
    receives.clear();
  }

  /** For when all sends in flight are complete. */
  void releaseSends() {
    for (int i = 0; i < sends.size(); i++) {
      engine.recycle(sends.get(i));
    }
    sends.clear();
  }

  private void accept(Receive receive, Expected wanted) {
    Piece piece = wanted.piece;
    wanted.piece = Span.EMPTY;
    if (!isClosed()) {
      long sent = piece.accept(receive);
      check(wanted.address, piece, wanted.pattern, receive.tag(), sent, receive.error());
    }
    engine.recycle(receive);
  }

  private void check(
      int address, Piece piece, int pattern, int tag, long sent, @Nullable MpiError error) {
    int theirFailure = tag & ((1 << FAILURE_BITS) - 1);
    if (patternOf(tag) != pattern) {
      throw new MpiError(
          sent > piece.amount() ? ErrorClass.TRUNCATE : ErrorClass.NOT_SAME,
          team.describe(address)
              + " is in another collective call, or gave another root or count: it sent "
              + (sent + " " + piece.unit() + " where this rank expects " + piece.amount()));
    } else if (error != null) {
      fail(error);
    } else if (!piece.admits(sent)) {
      fail(CollectiveChecks.mismatch(team.describe(address), sent, piece));
    } else if (theirFailure != 0) {
      ErrorClass cause = FAILURES.get(theirFailure - 1);
      String why =
          cause == ErrorClass.OTHER ? "an operation or a type failed" : "the counts do not match";
      fail(new MpiError(cause, why + " at or before " + team.describe(address)));
    }
  }

  private void fail(MpiError error) {
    if (failure == null) {
      failure = error;
      int known = FAILURES.indexOf(error.errorClass());
      failureCode = 1 + (known >= 0 ? known : FAILURES.indexOf(ErrorClass.OTHER));
    }
  }

  /** Throws the first failure, if there was one, and is then ready for another collective. */
  void throwFailure() {
    boolean _ = isClosed();
    MpiError first = failure;
    if (first != null) {
      forget();
      throw first;
    }
  }

  void forget() {
    sends.clear();
    receives.clear();
    expected.clear();
    failure = null;
    failureCode = 0;
  }
}
