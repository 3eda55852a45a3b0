package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.collective.Team;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.job.JobShape;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The busiest process's costs grow with the logarithm of the job's size. */
@Tag("slow")
class ScaleTest {
  /** Not one of those whose runs look for deadlocks all the time. */
  private static final long SEED = 1;

  @Test
  void startingAndFinalizingConnectsNobody() {
    Simulation job =
        Simulation.run(
            SEED,
            JobShape.uniform(1024, 1),
            player -> {
              assertThat(everyone(player).peers()).isEqualTo(1024);
              player.end(true);
            });

    assertThat(mostConnections(job)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"16, 1", "64, 1", "100, 1", "256, 1", "1024, 1", "16, 2", "128, 2"})
  void aBarrierAndAnAllreduceCostAFewFramesAndConnectionsPerDoubling(int ranks, int replicas) {
    LongSummaryStatistics barrier = new LongSummaryStatistics();
    LongSummaryStatistics allreduce = new LongSummaryStatistics();
    Simulation job =
        Simulation.run(
            SEED,
            JobShape.uniform(ranks, replicas),
            player -> {
              Team team = everyone(player);
              long[] sum = {player.rank};
              Span span = Span.of(sum, 0, 1, Types.LONG);
              barrier.accept(framesOf(player, () -> team.blocking().barrier()));
              allreduce.accept(
                  framesOf(
                      player,
                      () -> team.blocking().allreduce(null, span, Types.LONG, PredefinedOp.SUM)));
              assertThat(sum).containsExactly(ranks * (ranks - 1L) / 2);
              player.end(true);
            });

    int doublings = Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
    // Besides its message, a step may cost an acknowledgement. With replicas those go to each
    // twin of the sender, on arrival and on receipt, and twins exchange digests.
    long perStep = replicas == 1 ? 2 : 4L * replicas;
    assertThat(barrier.getMax()).isBetween(1L, perStep * doublings);
    assertThat(allreduce.getMax()).isBetween(1L, perStep * doublings);
    // A barrier's step has two partners, and an allreduce's has one.
    assertThat(mostConnections(job)).isBetween((long) doublings, 3L * doublings * replicas);
    assertThat(Arrays.stream(job.shape.processes()).mapToLong(job.network::framesFrom).max())
        .as("frames from Init to Finalize")
        .satisfies(most -> assertThat(most.orElseThrow()).isBetween(1L, 2 * perStep * doublings));
  }

  private static Team everyone(Player player) {
    return new WorldState(player.engine, 0).everyone().team();
  }

  private static long framesOf(Player player, Runnable call) {
    long before = player.framesSent();
    call.run();
    return player.framesSent() - before;
  }

  private static long mostConnections(Simulation job) {
    return Arrays.stream(job.shape.processes())
        .mapToLong(job.network::connectionsOf)
        .max()
        .orElseThrow();
  }
}
