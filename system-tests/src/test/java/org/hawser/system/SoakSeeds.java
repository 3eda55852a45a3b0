package org.hawser.system;

import java.util.stream.LongStream;

/** {@code -Dsoak.runs} of them, from {@code -Dsoak.seed}. */
final class SoakSeeds {
  private SoakSeeds() {}

  static LongStream orFirst(int usualRuns) {
    long first = Long.getLong("soak.seed", 0);
    return LongStream.range(first, first + Long.getLong("soak.runs", usualRuns));
  }
}
