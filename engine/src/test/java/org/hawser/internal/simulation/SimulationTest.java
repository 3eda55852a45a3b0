package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsimulation.seeds=N} runs more seeds, and {@code -Dsimulation.seed=S} starts at S. */
class SimulationTest {
  @Test
  void generatedProgramsSurviveFaults() {
    Long first = Long.getLong("simulation.seed");
    long count = Long.getLong("simulation.seeds", first == null ? 500 : 1);
    long start = first == null ? 0 : first;

    long victims = LongStream.range(start, start + count).map(Simulation::run).sum();

    System.out.printf("%d seeds passed, with %d processes lost%n", count, victims);
    assertThat(victims).as("faults must really strike").isGreaterThanOrEqualTo(count / 2);
  }

  /** Ranks leave while a claimed or a newly decided receive still waits for a live one. */
  @ParameterizedTest
  @ValueSource(longs = {2101, 5187, 5694})
  void rareInterleavings(long seed) {
    assertThatNoException().isThrownBy(() -> Simulation.run(seed));
  }

  @Test
  void aSeedFixesTheWholeRun() {
    assertThat(LongStream.range(0, 20).map(Simulation::run).toArray())
        .isEqualTo(LongStream.range(0, 20).map(Simulation::run).toArray());
  }
}
