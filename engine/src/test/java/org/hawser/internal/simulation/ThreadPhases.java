package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.core.match.Engine.ANY_SOURCE;

import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.replication.stream.Limits;

/** Phases in which several threads of each rank call at once. */
final class ThreadPhases {
  private static final long SHARED_CONTEXT = -7;

  private ThreadPhases() {}

  /** Each thread has contexts of its own, but they share the streams and the tasks. */
  static Phase apart(SplittableRandom random, int ranks, Limits limits) {
    List<Phase> phases =
        Stream.generate(() -> forOneThread(random, ranks, limits))
            .limit(2 + random.nextInt(2))
            .toList();
    return (player, context) -> player.runAtOnce(phases, context);
  }

  private static Phase forOneThread(SplittableRandom random, int ranks, Limits limits) {
    return switch (random.nextInt(6)) {
      case 0 -> Patterns.farm(random, ranks, limits);
      case 1 -> new WindowPhase(random, ranks, Patterns.farm(random, ranks, limits));
      case 2 -> new CollectivePhase(random, ranks);
      case 3 -> Patterns.duringRelay(random, ranks, limits, new CommunicatorPhase(random, ranks));
      default -> new Exchange(random, ranks, limits);
    };
  }

  /** The threads compete for the same messages, so only their order says which gets which. */
  static Phase racing(SplittableRandom random, int ranks) {
    int threads = 2 + random.nextInt(3);
    int rounds = 1 + random.nextInt(4);
    Phase racer =
        (player, own) -> {
          Engine engine = player.engine;
          for (int round = 0; round < rounds; round++) {
            long[] out = {player.digest() + own};
            long[] in = new long[1];
            Operation send =
                engine.startSend(
                    SHARED_CONTEXT,
                    (player.rank + 1) % ranks,
                    0,
                    false,
                    out,
                    0,
                    Layout.CONTIGUOUS,
                    8);
            player.compute();
            Receive receive;
            if (round % 2 == 0) {
              var claimed =
                  engine.probe(SHARED_CONTEXT, (player.rank + ranks - 1) % ranks, 0, true);
              receive = engine.startReceive(claimed, in, 0, Layout.CONTIGUOUS, 8);
            } else {
              receive =
                  engine.startReceive(SHARED_CONTEXT, ANY_SOURCE, 0, in, 0, Layout.CONTIGUOUS, 8);
            }
            engine.awaitAll(new Operation[] {send, receive});
            player.observe(in[0]);
            Receive futile = engine.startReceive(own, ANY_SOURCE, 0, in, 0, Layout.CONTIGUOUS, 8);
            engine.cancel(futile);
            engine.await(futile);
            assertThat(futile.isCancelled()).isTrue();
            byte[] result =
                engine.once(() -> {
                  player.compute();
                  return new byte[5000 + player.replica];
                });
            player.observe(result.length);
          }
        };
    return (player, context) -> player.runAtOnce(Collections.nCopies(threads, racer), context);
  }
}
