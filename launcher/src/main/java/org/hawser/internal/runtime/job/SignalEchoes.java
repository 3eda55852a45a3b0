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
  private static final class Burst {
    final String name;
    final long startMillis;
    final Set<String> sources = new HashSet<>();
    boolean isPassedOn;

    Burst(String name, long startMillis) {
      this.name = name;
      this.startMillis = startMillis;
    }
  }

  private final List<Burst> bursts = new ArrayList<>();

  /** A second report from one source is a second signal. */
  void add(String name, String source, long nowMillis) {
    for (Burst burst : bursts) {
      if (burst.name.equals(name) && burst.sources.add(source)) {
        return;
      }
    }
    if (bursts.size() < Job.MAX_SIGNALS) {
      bursts.add(new Burst(name, nowMillis));
      bursts.getLast().sources.add(source);
    }
  }

  void passOnDue(long nowMillis, Consumer<String> taker) {
    for (Burst burst : bursts) {
      if (!burst.isPassedOn && nowMillis - burst.startMillis >= SignalWitness.DELAY_MILLIS) {
        burst.isPassedOn = true;
        taker.accept(burst.name);
      }
    }
    bursts.removeIf(burst -> nowMillis - burst.startMillis >= SignalWitness.SPREAD_MILLIS);
  }
}
