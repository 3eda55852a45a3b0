package org.hawser.internal.runtime.job;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.hawser.internal.runtime.host.SignalWitness;

/**
 * Makes one signal for the job out of those that its launcher and its agents report, since a
 * scheduler sends one to each of them. It does no I/O.
 */
final class SignalEchoes {
  /** The source that is no agent. */
  static final String LAUNCHER = "";

  /** Well within the time for which a witness remembers. */
  private static final long LONGEST_WAIT_MILLIS = SignalWitness.SPREAD_MILLIS / 2;

  private static final class Burst {
    final String name;
    final long startMillis;
    final Set<String> sources = new HashSet<>();
    long latestMillis;
    boolean isPassedOn;

    Burst(String name, long startMillis) {
      this.name = name;
      this.startMillis = startMillis;
      this.latestMillis = startMillis;
    }
  }

  private final List<Burst> bursts = new ArrayList<>();

  /** A second report from one source is a second signal. */
  void add(String name, String source, long nowMillis) {
    for (Burst burst : bursts) {
      if (burst.name.equals(name) && burst.sources.add(source)) {
        burst.latestMillis = nowMillis;
        return;
      }
    }
    if (bursts.size() < Job.MAX_SIGNALS) {
      bursts.add(new Burst(name, nowMillis));
      bursts.getLast().sources.add(source);
    }
  }

  /**
   * A signal that has reached one of the {@code agents} is likely on its way to the others' ranks.
   */
  void passOnDue(long nowMillis, int agents, Consumer<String> taker) {
    for (Burst burst : bursts) {
      int reached = burst.sources.size() - (burst.sources.contains(LAUNCHER) ? 1 : 0);
      boolean isSettled =
          (reached == 0 || reached >= agents)
              && nowMillis - burst.latestMillis >= SignalWitness.DELAY_MILLIS;
      if (!burst.isPassedOn
          && (isSettled || nowMillis - burst.startMillis >= LONGEST_WAIT_MILLIS)) {
        burst.isPassedOn = true;
        taker.accept(burst.name);
      }
    }
    bursts.removeIf(burst -> nowMillis - burst.startMillis >= SignalWitness.SPREAD_MILLIS);
  }
}
