package org.hawser.internal.runtime.stdio;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes one stream of two twins'. What both have printed passes at once. Nothing passes that the
 * other has not reached, since it may be a twin's last words, or follow from a decision that would
 * die with its leader.
 *
 * <p>Where they differ and both live on, the text of the lower, the leader, is shown in place of
 * the other's: it alone really acts outside MPI. Not thread-safe.
 */
final class TwinMerge {
  /** How long differing lines wait, although the twins agree on a later one. */
  static final long BRIEF_NANOS = 1_000_000_000L;

  /** How long a twin may take to die after its last words. Longer than a usual give-up takes. */
  static final long LASTING_NANOS = 15_000_000_000L;

  private final class Side implements Outlet {
    final TwinBacklog held;
    @Nullable OutputEnd end;

    /** Lines whose fate is settled, so that they go as they come. */
    int linesDue;

    Side(Path spoolDirectory) {
      held = new TwinBacklog(spoolDirectory, BRIEF_NANOS, LASTING_NANOS);
    }

    @Override
    public void accept(ByteBuffer bytes) throws IOException, InterruptedException {
      if (end == null && !hasEnded) {
        held.append(bytes);
        advance();
      }
    }

    @Override
    public void end(OutputEnd how) throws IOException, InterruptedException {
      // One that has exited with 0 is found to be lost only once its twin gets further.
      boolean isLateLoss = end == OutputEnd.PARTIAL && how == OutputEnd.SUPERSEDED;
      if ((end == null || isLateLoss) && !hasEnded) {
        end = how;
        if (how == OutputEnd.SUPERSEDED) {
          held.clear();
        }
        advance();
        finishIfOver();
      }
    }

    TwinMerge merge() {
      return TwinMerge.this;
    }

    boolean isSpent() {
      return end != null && held.isEmpty();
    }
  }

  private final Side lower;
  private final Side higher;
  private final Outlet next;
  private boolean hasEnded;

  TwinMerge(Outlet next, Path spoolDirectory) {
    this.next = next;
    lower = new Side(spoolDirectory);
    higher = new Side(spoolDirectory);
  }

  Outlet lower() {
    return lower;
  }

  Outlet higher() {
    return higher;
  }

  Outlet next() {
    return next;
  }

  /** The merge that {@code outlet} is a side of, if it only passes that side's bytes on. */
  static @Nullable TwinMerge idleOf(Outlet outlet) {
    if (outlet instanceof Side side && side.end == null && side.held.isEmpty()) {
      TwinMerge merge = side.merge();
      boolean isAlone =
          merge.lower.end == OutputEnd.SUPERSEDED || merge.higher.end == OutputEnd.SUPERSEDED;
      return isAlone && side.linesDue == 0 ? merge : null;
    }
    return null;
  }

  static long heldOnTheWayFrom(Outlet outlet) {
    return outlet instanceof Side side
        ? side.held.bytes() + heldOnTheWayFrom(side.merge().next)
        : 0;
  }

  /** Whether the twins' next bytes differ. */
  boolean isDisputed() {
    return !lower.held.isEmpty() && !higher.held.isEmpty();
  }

  void onTime(long nowNanos) throws IOException, InterruptedException {
    lower.held.onTime(nowNanos);
    higher.held.onTime(nowNanos);
    while (isDisputed() && (settleByCommonLine() || settleByNumber())) {
      advance();
    }
    // One that ended early without a fault must not silence the other.
    if (lower.isSpent() || higher.isSpent()) {
      TwinBacklog held = (lower.isSpent() ? higher : lower).held;
      pass(held, held.waitedLong());
    }
  }

  /** Does all that needs no judgement. */
  private void advance() throws IOException, InterruptedException {
    takeDueLines(lower);
    takeDueLines(higher);
    if (lower.linesDue > 0 && lower.isSpent()) {
      // The line that it had begun is ended by the other's, if that has an end left.
      if (higher.linesDue == 0 && higher.end != OutputEnd.SUPERSEDED) {
        next.accept(ByteBuffer.wrap(new byte[] {'\n'}));
      }
      lower.linesDue = 0;
      higher.linesDue = 0;
    }
    if (lower.end == OutputEnd.SUPERSEDED || higher.end == OutputEnd.SUPERSEDED) {
      pass(lower.held, Long.MAX_VALUE);
      pass(higher.held, Long.MAX_VALUE);
    }
    while (isDisputed()) {
      ByteBuffer one = lower.held.head();
      ByteBuffer other = higher.held.head();
      int length = commonLength(one, other);
      if (length == 0) {
        return;
      }
      other.position(other.position() + length);
      pass(lower.held, length);
    }
  }

  /** Leaves a line that is seen to differ whole, so that it can be found among the other's. */
  private static int commonLength(ByteBuffer one, ByteBuffer other) {
    int shorter = Math.min(one.remaining(), other.remaining());
    int length = one.mismatch(other);
    if (length < 0 || length == shorter) {
      return shorter;
    }
    while (length > 0 && one.get(one.position() + length - 1) != '\n') {
      length--;
    }
    return length;
  }

  private void takeDueLines(Side side) throws IOException, InterruptedException {
    while (side.linesDue > 0 && !side.held.isEmpty()) {
      ByteBuffer head = side.held.head();
      int length = TwinBacklog.lineLength(head);
      if (head.get(head.position() + length - 1) == '\n') {
        side.linesDue--;
      }
      if (side.equals(lower)) {
        pass(side.held, length);
      } else {
        head.position(head.position() + length);
      }
    }
  }

  private void pass(TwinBacklog held, long bytes) throws IOException, InterruptedException {
    for (long left = bytes; left > 0 && !held.isEmpty(); ) {
      ByteBuffer head = held.head();
      int length = (int) Math.min(left, head.remaining());
      ByteBuffer piece = head.slice(head.position(), length);
      head.position(head.position() + length);
      next.accept(piece);
      left -= length;
    }
  }

  private boolean haveBothEnded() {
    return lower.end != null && higher.end != null;
  }

  /** Twins that print the same line again have both gone on, even if one has printed more. */
  private boolean settleByCommonLine() throws IOException {
    boolean isOver = haveBothEnded();
    List<ByteBuffer> shown = lower.held.lines(isOver ? Long.MAX_VALUE : lower.held.waitedBriefly());
    List<ByteBuffer> dropped =
        higher.held.lines(isOver ? Long.MAX_VALUE : higher.held.waitedBriefly());
    Map<ByteBuffer, Integer> places = new HashMap<>();
    for (int line = 0; line < dropped.size(); line++) {
      if (hasWords(dropped.get(line))) {
        if (line < shown.size() && shown.get(line).equals(dropped.get(line))) {
          return settle(line, line);
        }
        places.putIfAbsent(dropped.get(line), line);
      }
    }
    for (int line = 0; line < shown.size(); line++) {
      Integer place = places.get(shown.get(line));
      if (place != null) {
        // A leader that skips lines may be failing, by way of the program's usual farewell.
        boolean isTrusted = isOver || place <= line || lower.held.waitedLong() > 0;
        return isTrusted && settle(line, place);
      }
    }
    return false;
  }

  /** Blank lines and rules are alike by chance. */
  private static boolean hasWords(ByteBuffer line) {
    for (int at = 0; at < line.limit(); at++) {
      if (line.get(at) < 0 || Character.isLetterOrDigit(line.get(at))) {
        return true;
      }
    }
    return false;
  }

  /** For twins that agree on no line: the leader has gone on, or both rest at the same place. */
  private boolean settleByNumber() throws IOException {
    boolean isOver = haveBothEnded();
    int shown = lower.held.lines(isOver ? Long.MAX_VALUE : lower.held.outlived()).size();
    int dropped = higher.held.lines(isOver ? Long.MAX_VALUE : higher.held.waitedLong()).size();
    if (shown == 0
        && lower.held.waitedLong() >= lower.held.bytes()
        && higher.held.waitedLong() >= higher.held.bytes()
        && lower.held.lines(Long.MAX_VALUE).size() == dropped) {
      shown = dropped;
    }
    int lines = Math.min(shown, dropped);
    return settle(lines, lines);
  }

  private boolean settle(int linesShown, int linesDropped) {
    lower.linesDue = linesShown;
    higher.linesDue = linesDropped;
    return linesShown + linesDropped > 0;
  }

  private void finishIfOver() throws IOException, InterruptedException {
    if (lower.end != OutputEnd.COMPLETE && !haveBothEnded()) {
      return;
    }
    boolean isComplete = lower.end == OutputEnd.COMPLETE || higher.end == OutputEnd.COMPLETE;
    if (isComplete) {
      (lower.end == OutputEnd.COMPLETE ? higher : lower).held.clear();
    }
    while (isDisputed() && (settleByCommonLine() || settleByNumber())) {
      advance();
    }
    pass(lower.held, Long.MAX_VALUE);
    pass(higher.held, Long.MAX_VALUE);
    hasEnded = true;
    boolean isVoid = lower.end == OutputEnd.SUPERSEDED && higher.end == OutputEnd.SUPERSEDED;
    next.end(isComplete ? OutputEnd.COMPLETE : isVoid ? OutputEnd.SUPERSEDED : OutputEnd.PARTIAL);
  }
}
