package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** It takes the same properties as {@link SimulationTest}. */
@Tag("slow")
class CutsTest {
  private static final int SEEDS = 50;

  @Test
  void programsSurviveReplacementsCheckpointsAndFaultsDuringThem() {
    long count = Seeds.orFirst(SEEDS).count();
    SimulatedCuts.Tally tally =
        Seeds.orFirst(SEEDS)
            .mapToObj(SimulatedCuts::run)
            .reduce(SimulatedCuts.Tally::plus)
            .orElseThrow();
    System.out.printf("%d seeds passed, with %s%n", count, tally);
    assertThat(
            List.of(
                tally.copies(),
                tally.checkpoints(),
                tally.resumptions(),
                tally.calledOff(),
                tally.deathsPastReturn()))
        .allMatch(times -> times >= count / 50);
  }
}
