package org.hawser.internal.simulation;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Simulated time, and the one source of chance in a run. */
final class Timeline {
  private record Event(long time, long order, Runnable action) {}

  final SplittableRandom random;

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private long now;
  private long scheduled;

  /** All that has happened, in order; null unless a test wants it. */
  List<String> history;

  Timeline(SplittableRandom random, long start) {
    this.now = start;
    this.random = random;
  }

  long now() {
    return now;
  }

  void at(long time, Runnable action) {
    events.add(new Event(time, scheduled++, action));
  }

  void after(long delay, Runnable action) {
    at(now + delay, action);
  }

  /** Mostly below {@code usual}, and now and then far above it. */
  long delay(int usual) {
    return 1L + random.nextInt(random.nextInt(25) == 0 ? usual * 30 : usual);
  }

  void runNext() {
    Event event = events.remove();
    now = event.time;
    note("event", event.order, "");
    event.action.run();
  }

  void note(String what, long who, Object detail) {
    if (history != null) {
      history.add(now + ": " + what + " " + who + " " + detail);
    }
  }
}
