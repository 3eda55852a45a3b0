package org.hawser.internal.simulation;

import java.util.stream.LongStream;

/** {@code -Dsimulation.seeds} of them, from {@code -Dsimulation.seed}, which alone names one. */
final class Seeds {
  private Seeds() {}

  static LongStream orFirst(int usualCount) {
    Long first = Long.getLong("simulation.seed");
    long count = Long.getLong("simulation.seeds", first == null ? usualCount : 1);
    return LongStream.range(0, count).map(index -> index + (first == null ? 0 : first));
  }
}
