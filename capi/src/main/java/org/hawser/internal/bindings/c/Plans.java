package org.hawser.internal.bindings.c;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.hawser.internal.core.collective.Plan;
import org.hawser.internal.core.match.Loan;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Plans the collectives that the library's {@code collectives.c} has seen a program repeat. */
final class Plans {
  private static final int GUARD_WORDS = 3;

  /** The library reads the two segments for as long as it uses this number. */
  private record Made(Plan plan, MemorySegment steps, MemorySegment guards) {}

  private record Planner(Thread thread, LongStream.Builder guards) {}

  /** Other threads may see an old one, which is not theirs either. */
  private static @Nullable Planner planner;

  private final Loan loan;

  /** The library has a few hundred numbers. */
  private final Map<Integer, Made> byNumber = new ConcurrentHashMap<>();

  Plans(Loan loan) {
    this.loan = loan;
  }

  /** A plan holds only while the arrays of counts and displacements say the same. */
  static void onRead(long address, int width, long value) {
    if (isPlanning()) {
      requireNonNull(planner).guards.add(address).add(width).add(value);
    }
  }

  /** Whether this thread's collective only writes its steps down. */
  static boolean isPlanning() {
    Planner current = planner;
    return current != null && current.thread.equals(Thread.currentThread());
  }

  Plan get(int number) {
    return requireNonNull(byNumber.get(number)).plan;
  }

  /** Writes the last words of {@code struct known_call}, if the call can have a plan. */
  void make(int number, int id, long arguments, long facts) {
    if (!(Dispatch.subject(id, arguments) instanceof CComm comm)) {
      return;
    }
    LongStream.Builder guards = LongStream.builder();
    Plan plan;
    planner = new Planner(Thread.currentThread(), guards);
    try {
      plan =
          Plan.of(
              comm.communicator.team(), loan.largestMessage(), () -> Dispatch.call(id, arguments));
    } catch (MpiError e) {
      return; // The call itself will fail in the same way.
    } finally {
      planner = null;
    }
    if (plan != null) {
      long[] guardWords = guards.build().toArray();
      Made made = new Made(plan, offHeap(plan.encode()), offHeap(guardWords));
      byNumber.put(number, made);
      Native.setWords(
          facts, made.steps.address(), made.guards.address(), guardWords.length / GUARD_WORDS);
    }
  }

  private static MemorySegment offHeap(long[] words) {
    return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, words);
  }
}
