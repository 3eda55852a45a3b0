package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import java.util.List;
import java.util.function.Consumer;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.membership.Coordinator;
import org.hawser.internal.replication.stream.Decisions;
import org.hawser.internal.replication.stream.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsimulation.seeds=N} runs more seeds, and {@code -Dsimulation.seed=S} starts at S. */
class SimulationTest {
  private static final int SEEDS = 500;

  @Test
  void generatedProgramsSurviveFaults() {
    long count = Seeds.orFirst(SEEDS).count();

    long victims = Seeds.orFirst(SEEDS).map(Simulation::run).sum();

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
    for (long seed = 0; seed < 20; seed++) {
      List<String> history = Simulation.historyOf(seed);
      for (String kind : List.of("event", "frame from", "to process", "observed by")) {
        assertThat(history).as("seed %d", seed).anyMatch(line -> line.contains(kind));
      }
      assertIterableEquals(history, Simulation.historyOf(seed), "seed " + seed);
    }
  }

  @Test
  void theProtocolsAssertionsAreOn() {
    assertThat(List.of(Engine.class, Streams.class, Decisions.class, Coordinator.class))
        .allMatch(Class::desiredAssertionStatus);
    // A receive that was never waited for is still in its mailbox.
    Consumer<Player> program =
        player -> player.engine.recycle(player.receive(0, 0, 0, false).receive);
    assertThatThrownBy(() -> Simulation.run(1, JobShape.uniform(1, 1), program))
        .hasMessageContaining("AssertionError: recycled early");
  }
}
