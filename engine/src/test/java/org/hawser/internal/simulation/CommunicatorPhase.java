package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.Construction;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Types;

/**
 * Splits the ranks in two, joins the halves and merges them again, with a non-blocking collective
 * in flight on each communicator. The order of the ranks depends on all that they have seen so far.
 */
final class CommunicatorPhase implements Phase {
  private record Sum(Operation operation, Runnable check) {}

  /** Ranks below this are one half. */
  private final int border;

  private final int count;
  private final WindowPhase window;

  CommunicatorPhase(SplittableRandom random, int ranks) {
    this.border = 1 + random.nextInt(ranks - 1);
    this.count = 1 + random.nextInt(60);
    this.window = new WindowPhase(random, ranks, (_, _) -> {});
  }

  @Override
  public void run(Player player, long context) {
    CommState everyone = player.everyone(context);
    boolean isHigh = player.rank >= border;
    CommState half = Construction.split(everyone, isHigh ? 1 : 0, (int) player.digest());
    player.observe(half.rank());
    Sum inHalf = startSum(half);
    Sum inDuplicate = startSum(everyone.duplicate());

    int leader = half.group().rankOf(isHigh ? border : 0);
    CommState between = Construction.join(half, leader, everyone, isHigh ? 0 : border, 0);
    Sum across = startSum(between);
    CommState merged = Construction.merge(between, !isHigh);
    player.observe(Arrays.hashCode(merged.group().engineRanks()));
    assertThat(merged.rank()).isEqualTo(half.rank() + (isHigh ? 0 : everyone.size() - border));

    window.runOn(merged, player, context);
    for (Sum sum : new Sum[] {across, inDuplicate, inHalf}) {
      player.observe(player.engine.test(sum.operation) ? 1 : 0);
      player.engine.await(sum.operation);
      assertThat(sum.operation.error()).isNull();
      sum.check.run();
    }
  }

  /** Each rank gives a bit of its own, so the sum says who took part. */
  private Sum startSum(CommState communicator) {
    long[] own = new long[count];
    long[] sums = new long[count];
    Arrays.fill(own, 1L << communicator.engine().rank());
    long expected = IntStream.of(communicator.peers().engineRanks()).map(rank -> 1 << rank).sum();
    Span send = Span.of(own, 0, count, Types.LONG);
    Span receive = Span.of(sums, 0, count, Types.LONG);
    return new Sum(
        communicator.team().nonBlocking().allreduce(send, receive, Types.LONG, PredefinedOp.SUM),
        () -> assertThat(sums).containsOnly(expected));
  }
}
