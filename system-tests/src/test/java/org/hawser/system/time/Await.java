package org.hawser.system.time;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * Waits for an event. Tests and their programs share it, so it needs nothing but the JDK. Where
 * time itself is the input of a test, use {@link Delay}.
 */
public final class Await {
  /** Only a hang takes this long, even on a slow machine that runs another test as well. */
  public static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final Duration INTERVAL = Duration.ofMillis(10);

  private Await() {}

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    until(what, condition, () -> "");
  }

  /** If the wait is in vain, the failure shows {@code state}. */
  public static void until(String what, Callable<Boolean> condition, Callable<?> state)
      throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("waited in vain for " + what + "\n" + state.call());
      }
      Thread.sleep(INTERVAL);
    }
  }

  /** For a rank. It reads no clock, since twins must read theirs equally often. */
  public static void inRank(String what, Callable<Boolean> condition) throws Exception {
    inRank(what, INTERVAL, condition);
  }

  public static void inRank(String what, Duration interval, Callable<Boolean> condition)
      throws Exception {
    for (long left = PATIENCE.dividedBy(interval); !condition.call(); left--) {
      if (left == 0) {
        throw new AssertionError("waited in vain for " + what);
      }
      TimeUnit.NANOSECONDS.sleep(interval.toNanos());
    }
  }

  /** A shell command that waits until {@code test} succeeds, and runs traps meanwhile. */
  public static String inShell(String test) {
    return "until " + test + "; do sleep 0.02; done";
  }
}
