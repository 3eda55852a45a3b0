package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hawser.internal.datatype.Layout.CONTIGUOUS;

import java.util.Arrays;
import java.util.function.Consumer;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.job.JobShape;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Twins that behave differently end the job by name, and never hang it. */
@Tag("slow")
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
        player.engine.probe(0, 0, 0, false, false, Engine.NEVER);
      }
    });
  }

  @ParameterizedTest
  @CsvSource({"true, 0", "false, 0", "true, 700", "false, 200"})
  void theReportNamesTheFirstCallWithDifferentData(boolean finalizes, int callsBefore) {
    assertReport(
        JobShape.uniform(2, 2),
        player -> {
          for (int tag = 0; tag <= callsBefore + 3; tag++) {
            if (player.rank == 0) {
              player.awaitAndTake(player.receive(0, 1, tag, false));
            } else {
              player.observe(tag == callsBefore ? player.replica : 0);
              player.awaitSend(player.send(0, 0, tag, 16, false));
            }
          }
          player.end(finalizes);
        },
        "the replicas of rank 1 diverged: they sent different data\n",
        "first difference: a send of 16 bytes to rank 0 with tag " + callsBefore + "\n");
  }

  @Test
  void theReportNamesTheRankFromWhichADifferenceSpread() {
    assertReport(
        JobShape.uniform(4, 2),
        player -> {
          if (player.rank == 2) {
            player.observe(player.replica);
          } else {
            player.awaitAndTake(player.receive(0, (player.rank + 1) % 4, 0, false));
          }
          player.awaitSend(player.send(0, (player.rank + 3) % 4, 0, 8, false));
          player.end(true);
        },
        "the replicas of rank 2 diverged",
        "first difference: a send of 8 bytes to rank 1 with tag 0");
  }

  @Test
  void objectsAreComparedToo() {
    assertReport(
        JobShape.uniform(2, 2),
        player -> {
          if (player.rank == 0) {
            player.observe(player.replica);
            player.sendObjects(0, 1, 0, 20, false);
          }
          player.end(false);
        },
        "the replicas of rank 0 diverged: they sent different data");
  }

  /** The receiver has one replica, so only its acknowledgement shows what the dead twin sent. */
  @ParameterizedTest
  @CsvSource({"true, true, 2", "true, false, 2", "false, true, 3", "false, false, 2"})
  void dataOfATwinThatThenDiesAreCompared(
      boolean senderFinalizes, boolean receiverFinalizes, int replicas) {
    for (long seed = 0; seed < 100; seed++) {
      long fixed = seed;
      boolean[] isTaken = {false};
      Consumer<Player> program =
          player -> {
            if (player.rank == 0) {
              player.awaitAndTake(player.receive(0, 1, 0, false));
              isTaken[0] = true;
              player.end(receiverFinalizes);
              return;
            }
            // The others are silent until replica 0 is dead, or else its digests would tell.
            if (player.replica == 0) {
              player.crashWhen(() -> isTaken[0]);
            } else {
              player.engine.control().serveUntil(() -> !player.engine.control().isLive(1));
            }
            player.observe(Math.min(player.replica, 1));
            player.awaitSend(player.send(0, 0, 0, 8, false));
            while (player.replica == 0) {
              player.compute();
            }
            player.end(senderFinalizes);
          };
      assertThatThrownBy(
              () -> Simulation.runChecked(fixed, new JobShape(new int[] {1, replicas}), program))
          .hasMessageContaining("the replicas of rank 1 diverged")
          .hasMessageContaining("a send of 8 bytes to rank 0 with tag 0");
    }
  }

  @Test
  void aFreedSendsBufferMayBeReusedOnceItIsAnswered() {
    for (long seed = 0; seed < 50; seed++) {
      Simulation.runChecked(
          seed,
          new JobShape(new int[] {1, 2}),
          player -> {
            Engine engine = player.engine;
            byte[] buffer = new byte[900];
            if (player.rank == 0) {
              Arrays.fill(buffer, (byte) 7);
              engine.releaseBuffer(engine.startSend(0, 1, 0, false, buffer, 0, CONTIGUOUS, 900));
              engine.await(engine.startReceive(0, 1, 0, new byte[0], 0, CONTIGUOUS, 0));
              Arrays.fill(buffer, (byte) 0);
            } else {
              for (int pauses = 0; pauses < 200 * player.replica; pauses++) {
                player.compute();
              }
              engine.await(engine.startReceive(0, 0, 0, buffer, 0, CONTIGUOUS, 900));
              assertThat(buffer).containsOnly(7);
              engine.await(engine.startSend(0, 0, 0, false, buffer, 0, CONTIGUOUS, 0));
            }
            player.end(true);
          });
    }
  }

  @Test
  void aLeaderThatDiesInFinalizeIsNotHeldAgainstItsHeir() {
    // The calls of rank 0 depend on the clock, and its leader dies as soon as it has made them.
    for (long seed = 0; seed < 200; seed++) {
      Simulation.run(
          seed,
          JobShape.uniform(1, 2),
          player -> {
            player.send(0, 0, (int) player.readClock() & Integer.MAX_VALUE, 8, false);
            player.awaitAndTake(player.receive(0, 0, Engine.ANY_TAG, false));
            if (player.replica == 0) {
              player.crashSoon();
            }
            player.end(true);
          });
    }
  }

  private static void assertReport(JobShape shape, Consumer<Player> program, String... parts) {
    for (long seed = 0; seed < 20; seed++) {
      long fixed = seed;
      assertThatThrownBy(() -> Simulation.runChecked(fixed, shape, program))
          .hasMessageContainingAll(parts);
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
