package org.hawser.internal.core.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.MATCH_ALL;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.process.LocalJob;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reductions against a serial reference, with a predefined and a non-commutative operation. */
@Tag("slow")
class ReductionsContractTest {
  /** A rank's buffers and operation. In place, the input is in {@code out}. */
  private record Operands(IntOp op, Ints in, Ints out, int rank, int count, boolean inPlace) {
    static Operands of(Trial t, IntOp op, int count, int resultCount, boolean inPlace) {
      int[] data = Trial.data(t.rank(), 0, count);
      Ints out = t.operand(inPlace ? data : new int[resultCount]);
      return new Operands(op, t.operand(data), out, t.rank(), count, inPlace);
    }

    static Operands of(Trial t, IntOp op) {
      return of(t, op, t.count(), t.count(), t.inPlace());
    }

    Span send() {
      return inPlace ? null : in.span();
    }

    ReductionOp reduction() {
      return op.on(in.type);
    }

    int[] result() {
      assertThat(in.values()).as("the input").isEqualTo(Trial.data(rank, 0, count));
      return out.values();
    }
  }

  private static void forAll(Algorithm algorithm, BiConsumer<Trial, IntOp> contract) {
    Trial.forAll(algorithm, t -> List.of(IntOp.values()).forEach(op -> contract.accept(t, op)));
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = "REDUCE_(?!SCATTER).*")
  void reduce(Algorithm algorithm) {
    forAll(
        algorithm,
        (t, op) -> {
          for (int root = t.variant() % 2; root < t.size(); root += 2) {
            reduce(t, op, root);
          }
        });
  }

  private static void reduce(Trial t, IntOp op, int root) {
    boolean isRoot = t.rank() == root;
    Operands o = Operands.of(t, op, t.count(), t.count(), isRoot && t.inPlace());
    t.complete(t.calls().reduce(o.send(), o.out.span(), o.in.type, o.reduction(), root));
    assertThat(o.result())
        .isEqualTo(isRoot ? op.serially(t.size(), t.count()) : new int[t.count()]);
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = "ALLREDUCE_.*")
  void allreduce(Algorithm algorithm) {
    forAll(
        algorithm,
        (t, op) -> {
          allreduce(t, op);
          Ints both = Operands.of(t, op).in;
          t.complete(t.calls().allreduce(both.span(), both.span(), both.type, op.on(both.type)));
          assertThat(both.values())
              .as("one buffer as both")
              .isEqualTo(op.serially(t.size(), t.count()));
        });
  }

  private static void allreduce(Trial t, IntOp op) {
    Operands o = Operands.of(t, op);
    t.complete(t.calls().allreduce(o.send(), o.out.span(), o.in.type, o.reduction()));
    assertThat(o.result()).isEqualTo(op.serially(t.size(), t.count()));
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = "REDUCE_SCATTER_.*")
  void reduceScatter(Algorithm algorithm) {
    forAll(
        algorithm,
        (t, op) -> {
          int count = t.count() / 3 + t.count() % 2;
          Operands o = Operands.of(t, op, count * t.size(), count, t.inPlace());
          t.complete(
              t.calls()
                  .reduceScatter(
                      o.send(),
                      o.out.span(),
                      Trial.each(t.size(), count),
                      o.in.type,
                      o.reduction()));
          assertShare(t, o, t.rank() * count, count);

          long[] counts =
              IntStream.range(0, t.size()).mapToLong(i -> (i + t.variant()) % 3L * count).toArray();
          int mine = (int) counts[t.rank()];
          o = Operands.of(t, op, (int) LongStream.of(counts).sum(), mine, t.inPlace());
          t.complete(
              t.calls().reduceScatter(o.send(), o.out.span(), counts, o.in.type, o.reduction()));
          assertShare(t, o, (int) LongStream.of(counts).limit(t.rank()).sum(), mine);
        });
  }

  private static void assertShare(Trial t, Operands o, int start, int count) {
    int[] all = o.op.serially(t.size(), o.count);
    assertThat(Arrays.copyOf(o.result(), count))
        .isEqualTo(Arrays.copyOfRange(all, start, start + count));
  }

  @Test
  void scans() {
    forAll(
        Algorithm.SCAN_DOUBLING,
        (t, op) -> {
          Operands o = Operands.of(t, op);
          t.complete(t.calls().scan(o.send(), o.out.span(), o.in.type, o.reduction()));
          assertThat(o.result()).isEqualTo(op.serially(t.rank() + 1, t.count()));

          o = Operands.of(t, op);
          int[] before = o.out.values();
          t.complete(t.calls().exscan(o.send(), o.out.span(), o.in.type, o.reduction()));
          assertThat(o.result())
              .isEqualTo(t.rank() == 0 ? before : op.serially(t.rank(), t.count()));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void vectorsOfSeveralRealSegments(int ranks) {
    LocalJob.run(
        ranks,
        engine -> {
          Team team = Trial.world(engine, Tuning.BY_SIZE);
          for (int variant = 0; variant < 3; variant++) {
            Trial t = new Trial(team, variant != 1, variant == 0, 340_003, variant);
            allreduce(t, IntOp.SUM);
            reduce(t, IntOp.SUM, 1);
          }
        });
  }

  @ParameterizedTest
  @EnumSource(mode = MATCH_ALL, names = "ALLREDUCE_.*")
  void paddedPairsAreNeverCut(Algorithm algorithm) {
    LocalJob.run(
        5,
        engine -> {
          Team team = Trial.world(engine, new Forced(algorithm));
          ByteBuffer pairs = ByteBuffer.allocate(16 * 13).order(ByteOrder.nativeOrder());
          for (int i = 0; i < 13; i++) {
            pairs.putDouble(16 * i, (team.rank + i) % 5).putInt(16 * i + 8, team.rank);
          }
          Span span = Span.of(pairs.array(), 0, 13, Types.DOUBLE_INT);
          team.blocking().allreduce(null, span, Types.DOUBLE_INT, PredefinedOp.MINLOC);
          for (int i = 0; i < 13; i++) {
            assertThat(pairs.getDouble(16 * i)).isZero();
            assertThat(pairs.getInt(16 * i + 8)).isEqualTo(Math.floorMod(-i, 5));
          }
        });
  }

  /** The documented order, written out without the code under test. */
  private static double treeSum(int ranks, int index) {
    List<Double> level = new ArrayList<>();
    int surplus = ranks - Integer.highestOneBit(ranks);
    for (int rank = 0; rank < ranks; rank += rank < 2 * surplus ? 2 : 1) {
      level.add(rank < 2 * surplus ? term(rank, index) + term(rank + 1, index) : term(rank, index));
    }
    while (level.size() > 1) {
      level.add(level.removeFirst() + level.removeFirst());
    }
    return level.getFirst();
  }

  private static double term(int rank, int index) {
    SplittableRandom random = new SplittableRandom(rank * 1000L + index);
    return Math.scalb(random.nextDouble(-1, 1), random.nextInt(8));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 6, 7, 9})
  void everyAlgorithmRootAndLayoutGivesTheSameBits(int ranks) {
    int count = 6 * ranks;
    double[] expected = IntStream.range(0, count).mapToDouble(i -> treeSum(ranks, i)).toArray();
    LocalJob.run(
        ranks,
        engine -> {
          int root = 0;
          for (Algorithm algorithm : Algorithm.values()) {
            if (algorithm.name().contains("REDUCE")) {
              for (Setting setting : Setting.values()) {
                assertSums(
                    Trial.world(engine, new Forced(algorithm), setting), root++ % ranks, expected);
              }
            }
          }
        });
  }

  private static void assertSums(Team team, int root, double[] expected) {
    int count = expected.length;
    double[] terms = IntStream.range(0, count).mapToDouble(i -> term(team.rank, i)).toArray();
    Span in = Span.of(terms, 0, count, Types.DOUBLE);
    double[] sums = new double[count];
    Span out = Span.of(sums, 0, count, Types.DOUBLE);
    team.blocking().reduce(in, out, Types.DOUBLE, PredefinedOp.SUM, root);
    assertThat(sums).isEqualTo(team.rank == root ? expected : new double[count]);
    team.blocking().allreduce(in, out, Types.DOUBLE, PredefinedOp.SUM);
    assertThat(sums).isEqualTo(expected);
    double[] share = new double[6];
    team.blocking()
        .reduceScatter(
            in,
            Span.of(share, 0, 6, Types.DOUBLE),
            Trial.each(team.size, 6),
            Types.DOUBLE,
            PredefinedOp.SUM);
    assertThat(share).isEqualTo(Arrays.copyOfRange(expected, 6 * team.rank, 6 * team.rank + 6));
  }

  /** The type reads one block again and again, so the test needs little memory. */
  @Test
  void vectorsOverTwoGibibytes() {
    int length = 1 << 16;
    TypeMap type = Types.vector(4100, length, 0, Types.LONG);
    LocalJob.run(
        2,
        engine -> {
          Team team = Trial.world(engine, Tuning.BY_SIZE);
          long[] values = LongStream.range(0, length).map(i -> (i + team.rank) % 2 * i).toArray();
          long[] result = new long[length];
          Span out = Span.of(result, 0, 1, type);
          team.blocking().allreduce(Span.of(values, 0, 1, type), out, type, PredefinedOp.SUM);
          assertThat(out.bytes).isGreaterThan(1L << 31);
          assertThat(result).isEqualTo(LongStream.range(0, length).toArray());
        });
  }

  @Test
  void manyCollectivesRunAtOnceAndEndInAnyOrder() {
    LocalJob.run(
        5,
        engine -> {
          Trial t = new Trial(Trial.world(engine, Tuning.BY_SIZE), false, false, 0, 0);
          List<Operands> operands = new ArrayList<>();
          List<Operation> started = new ArrayList<>();
          for (int i = 0; i < 40; i++) {
            Operands o =
                Operands.of(
                    t, i % 2 == 0 ? IntOp.SUM : IntOp.COMPOSE, 300 * i, 300 * i, i % 3 == 0);
            operands.add(o);
            started.add(t.calls().allreduce(o.send(), o.out.span(), o.in.type, o.reduction()));
            if (i % 7 == 0) {
              t.team().blocking().barrier();
            }
          }
          (t.rank() % 2 == 0 ? started : started.reversed()).forEach(t::complete);
          for (Operands o : operands) {
            assertThat(o.result()).isEqualTo(o.op.serially(t.size(), o.count));
          }
        });
  }
}
