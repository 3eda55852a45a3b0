package org.hawser.internal.core.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.process.LocalJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract between two groups. Both hold the same data, each by its own ranks. */
class IntercommunicatorTest {
  private static final int[][] SIZES = {{1, 1}, {1, 3}, {2, 3}, {5, 2}};

  /** Runs the contract, which is told whether this rank's group has the root. */
  private static void forAll(Algorithm algorithm, BiConsumer<Trial, Boolean> contract) {
    for (int[] sizes : SIZES) {
      for (Setting setting : Setting.values()) {
        int[] low = IntStream.range(0, sizes[0]).toArray();
        int[] high = IntStream.range(sizes[0], sizes[0] + sizes[1]).toArray();
        LocalJob.run(
            low.length + high.length,
            engine -> {
              boolean isLow = engine.rank() < low.length;
              Workspace workspace =
                  new Workspace(engine, new Forced(algorithm), setting.locationsOf(engine));
              Team team =
                  isLow
                      ? new Team(workspace, 3, low, engine.rank(), high)
                      : new Team(workspace, 3, high, engine.rank() - low.length, low);
              // There is no in-place form, so that flag picks the root's group.
              Trial.forAll(team, t -> contract.accept(t, t.inPlace() == isLow));
            });
      }
    }
  }

  private static int root(Trial t, boolean hasRoot) {
    if (!hasRoot) {
      return t.variant() % t.team().peers();
    }
    return t.variant() % t.size() == t.rank() ? Team.ROOT : Team.PROC_NULL;
  }

  private static int[] remoteBlocks(Trial t, int to) {
    return Trial.joined(t.team().peers(), from -> Trial.data(from, to, t.count()));
  }

  @ParameterizedTest
  @EnumSource(names = {"BCAST_BINOMIAL", "BCAST_SCATTER_RING"})
  void barrierAndBcast(Algorithm algorithm) {
    forAll(
        algorithm,
        (t, hasRoot) -> {
          t.complete(t.calls().barrier());
          int root = root(t, hasRoot);
          int[] data = Trial.data(9, 9, t.count());
          Ints buffer = root == Team.ROOT ? t.sending(data) : t.room(t.count());
          t.complete(t.calls().bcast(buffer.span(), root));
          assertThat(buffer.values()).isEqualTo(root == Team.PROC_NULL ? new int[t.count()] : data);
        });
  }

  @Test
  void gatherAndScatterBack() {
    forAll(
        Algorithm.GATHER_LINEAR,
        (t, hasRoot) -> {
          int root = root(t, hasRoot);
          int[] data = Trial.data(t.rank(), 0, t.count());
          Ints all = t.room(t.team().peers() * t.count());
          Ints back = t.room(t.count());
          t.complete(t.calls().gather(hasRoot ? null : t.sending(data).span(), all.span(), root));
          t.complete(t.calls().scatter(all.span(), back.span(), root));
          if (root == Team.ROOT) {
            assertThat(all.values()).isEqualTo(remoteBlocks(t, 0));
          }
          assertThat(back.values()).isEqualTo(hasRoot ? new int[t.count()] : data);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"GATHER_LINEAR", "GATHER_BINOMIAL"})
  void allgatherAndAlltoall(Algorithm algorithm) {
    forAll(
        algorithm,
        (t, _) -> {
          int peers = t.team().peers();
          Span own = t.sending(Trial.data(t.rank(), 0, t.count())).span();
          Ints all = t.room(peers * t.count());
          t.complete(t.calls().allgather(own, all.span()));
          assertThat(all.values()).isEqualTo(remoteBlocks(t, 0));

          all = t.room(peers * t.count());
          t.complete(t.calls().allgatherv(own, all.span().split(peers)));
          assertThat(all.values()).isEqualTo(remoteBlocks(t, 0));

          Ints send = t.sending(Trial.joined(peers, to -> Trial.data(t.rank(), to, t.count())));
          t.complete(t.calls().alltoall(send.span(), all.span()));
          assertThat(all.values()).isEqualTo(remoteBlocks(t, t.rank()));
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"REDUCE_BINOMIAL", "REDUCE_IN_SHARES"})
  void reductions(Algorithm algorithm) {
    forAll(
        algorithm,
        (t, hasRoot) -> {
          for (IntOp op : IntOp.values()) {
            int share = Math.min(t.count(), 3) * t.team().peers();
            int count = share * t.size();
            int[] expected = op.serially(t.team().peers(), count);
            Ints in = t.operand(Trial.data(t.rank(), 0, count));
            ReductionOp reduction = op.on(in.type);

            Ints out = t.operand(new int[count]);
            int root = root(t, hasRoot);
            t.complete(t.calls().reduce(in.span(), out.span(), in.type, reduction, root));
            assertThat(out.values()).isEqualTo(root == Team.ROOT ? expected : new int[count]);

            out = t.operand(new int[count]);
            t.complete(t.calls().allreduce(in.span(), out.span(), in.type, reduction));
            assertThat(out.values()).isEqualTo(expected);

            out = t.operand(new int[share]);
            t.complete(
                t.calls()
                    .reduceScatter(
                        in.span(), out.span(), Trial.each(t.size(), share), in.type, reduction));
            assertThat(out.values())
                .isEqualTo(Arrays.copyOfRange(expected, t.rank() * share, (t.rank() + 1) * share));
          }
        });
  }

  @Test
  void scansAndInPlaceAreRefused() {
    forAll(
        Algorithm.SCAN_DOUBLING,
        (t, _) -> {
          Span span = t.room(1).span();
          assertThatThrownBy(() -> t.calls().scan(span, span, Types.INT, PredefinedOp.SUM))
              .hasMessage("a scan is not defined on an intercommunicator");
          assertThatThrownBy(() -> t.calls().allreduce(null, span, Types.INT, PredefinedOp.SUM))
              .hasMessageContaining("in place");
        });
  }
}
