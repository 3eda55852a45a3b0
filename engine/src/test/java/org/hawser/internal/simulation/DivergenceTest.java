package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Consumer;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.match.Engine;
import org.junit.jupiter.api.Test;

/** Twins that behave differently end the job by name, and never hang it. */
class DivergenceTest {
  @Test
  void differentTags() {
    assertDiverges(player -> player.awaitSend(player.send(0, 0, player.replica, 8, false)));
  }

  @Test
  void differentSizesOfALargeMessage() {
    assertDiverges(player -> player.awaitSend(player.send(0, 0, 0, 900 + player.replica, false)));
  }

  @Test
  void oneTwinWaitsForeverWhileTheOtherEnds() {
    for (int replica = 0; replica < 2; replica++) {
      int waiter = replica;
      assertDiverges(player -> {
        if (player.replica == waiter) {
          player.awaitAndTake(player.receive(0, 0, 0, false));
        }
      });
    }
  }

  @Test
  void oneTwinReadsTheClock() {
    for (int replica = 0; replica < 2; replica++) {
      int reader = replica;
      assertDiverges(player -> {
        if (player.replica == reader) {
          player.engine.nanoTime();
        }
        player.awaitSend(player.send(0, 0, 0, 8, false));
        player.engine.nanoTime();
      });
    }
  }

  @Test
  void oneTwinPollsWhereTheOtherReadsTheClock() {
    assertDiverges(player -> {
      if (player.replica == 0) {
        player.engine.nanoTime();
      } else {
        player.engine.tryProbe(0, 0, 0, false);
      }
    });
  }

  @Test
  void aLeaderThatDiesInFinalizeIsNotHeldAgainstItsHeir() {
    // The calls of rank 0 depend on the clock, and its leader dies as soon as it has made them.
    for (long seed = 0; seed < 200; seed++) {
      Simulation.run(
          seed,
          JobShape.uniform(1, 2),
          player -> {
            player.send(0, 0, (int) player.engine.nanoTime(), 8, false);
            player.awaitAndTake(player.receive(0, 0, Engine.ANY_TAG, false));
            if (player.replica == 0) {
              player.crashSoon();
            }
            player.end(true);
          });
    }
  }

  private static void assertDiverges(Consumer<Player> rankOne) {
    Consumer<Player> program =
        player -> {
          if (player.rank == 1) {
            rankOne.accept(player);
          }
          player.end(true);
        };
    for (long seed = 0; seed < 20; seed++) {
      long fixed = seed;
      assertThatThrownBy(() -> Simulation.run(fixed, JobShape.uniform(2, 2), program))
          .hasMessageContaining("the replicas of rank 1 diverged");
    }
  }
}
