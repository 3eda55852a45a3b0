package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.hawser.internal.core.comm.Items;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.SendMode;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.job.JobShape;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** As in BLACS, each rank of a ring sends from the buffer in which it already awaits the answer. */
class EarlyAnswerTest {
  @ParameterizedTest
  @CsvSource({"2, 1, 1, 8", "1, 2, 1, 1000", "2, 2, 2, 8", "2, 3, 2, 1000"})
  void aTwinsAnswerDoesNotOverwriteTheQuestion(int first, int second, int third, int bytes) {
    JobShape shape = new JobShape(new int[] {first, second, third});
    for (long seed = 0; seed < 40; seed++) {
      long victim = seed % 2;
      Simulation.runChecked(
          seed,
          shape,
          player -> {
            PointToPoint ring = player.everyone(7).messenger();
            for (int round = 0; round < 12; round++) {
              if (round == 2 && third > 1 && player.rank == 1 && player.replica == victim) {
                player.crashSoon();
              }
              passOn(player, ring, new byte[bytes], round);
            }
            player.end(true);
          });
    }
  }

  private static void passOn(Player player, PointToPoint ring, byte[] data, int round) {
    Items items = new Items(data, 0, Layout.CONTIGUOUS, data.length);
    RequestState answer = ring.startReceive(items, (player.rank + 2) % 3, 0);
    if (player.rank == 0) {
      Arrays.fill(data, (byte) round);
      player.compute();
      player.engine.control().tick();
      ring.startSend(SendMode.STANDARD, items, 1, 0).await(player.engine);
      while (answer.test(player.engine) == null) {
        player.compute();
      }
      assertThat(data).containsOnly(round + 2);
    } else {
      answer.await(player.engine);
      assertThat(data).containsOnly(round + player.rank - 1);
      Arrays.fill(data, (byte) (round + player.rank));
      ring.startSend(SendMode.STANDARD, items, (player.rank + 1) % 3, 0).await(player.engine);
    }
    player.observe(data[0]);
  }
}
