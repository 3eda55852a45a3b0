package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** It takes the same properties as {@link SimulationTest}. */
@Tag("slow")
class CutsTest {
  @Test
  void programsSurviveReplacementsCheckpointsAndFaultsDuringThem() {
    Long first = Long.getLong("simulation.seed");
    long count = Long.getLong("simulation.seeds", first == null ? 50 : 1);
    long start = first == null ? 0 : first;
    SimulatedCuts.Tally tally =
        LongStream.range(start, start + count)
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
