package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Programs whose threads call at once. It takes the same properties as {@link SimulationTest}. */
@Tag("slow")
class ThreadsTest {
  @Test
  void twinsKeepToOneOrderOfThreadsThroughFaults() {
    long victims = Seeds.orFirst(60).map(seed -> Simulation.run(~seed)).sum();
    assertThat(victims)
        .as("faults must really strike")
        .isGreaterThan(Seeds.orFirst(60).count() / 4);
  }

  @Test
  void andThroughReplacementsAndCheckpoints() {
    long copies = Seeds.orFirst(8).map(seed -> SimulatedCuts.run(~seed).copies()).sum();
    assertThat(copies).isGreaterThan(Seeds.orFirst(8).count() / 8);
  }
}
