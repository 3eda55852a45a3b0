package org.hawser.system.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.api.Checks.RANK;
import static org.hawser.system.api.Checks.SIZE;
import static org.hawser.system.api.Checks.WORLD;
import static org.hawser.system.api.Checks.ints;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

/** That each form of each collective hands its arguments on rightly. The engine tests the rest. */
public final class CollectiveChecks {
  private static final int ROOT = SIZE - 1;
  private static final int[] ONES = ints(SIZE, _ -> 1);
  private static final int[] BACKWARDS = ints(SIZE, i -> SIZE - 1 - i);
  private static final int[] RANKS = ints(SIZE, i -> i);
  private static final int SUM = SIZE * (SIZE - 1) / 2;

  private CollectiveChecks() {}

  public static void broadcastsOverlap() {
    int[] first = {RANK};
    IntBuffer second = MPI.newIntBuffer(1).put(RANK);
    int[] third = {RANK};
    Request[] started = {
      WORLD.iBcast(first, 1, MPI.INT, ROOT), WORLD.iBarrier(), WORLD.iBcast(second, 1, MPI.INT, 1)
    };
    WORLD.bcast(third, 1, MPI.INT, 0);
    Request.waitAll(started);
    assertThat(new int[] {first[0], second.get(0), third[0]}).containsExactly(ROOT, 1, 0);
  }

  public static void aShortBroadcastFillsTheStartOfLongerBuffers() {
    char[] text = RANK == 0 ? new char[] {'h', 'i'} : new char[9];
    WORLD.bcast(text, text.length, MPI.CHAR, 0);
    assertThat(text).startsWith('h', 'i');
  }

  public static void gathersIgnoreTheReceiveArgumentsOfOtherRanks() {
    int[] own = {RANK};
    if (RANK != ROOT) {
      WORLD.gather(own, 1, MPI.INT, null, -1, null, ROOT);
      WORLD.gather(own, 1, MPI.INT, ROOT);
      WORLD.gatherv(own, 1, MPI.INT, null, null, null, null, ROOT);
      WORLD.iGatherv(own, 1, MPI.INT, ROOT).waitFor();
      return;
    }
    int[] all = new int[SIZE];
    WORLD.gather(own, 1, MPI.INT, all, 1, MPI.INT, ROOT);
    assertThat(all).isEqualTo(RANKS);
    all = ints(SIZE, _ -> ROOT);
    WORLD.gather(all, 1, MPI.INT, ROOT);
    assertThat(all).isEqualTo(RANKS);
    WORLD.gatherv(own, 1, MPI.INT, all, ONES, BACKWARDS, MPI.INT, ROOT);
    assertThat(all).isEqualTo(BACKWARDS);
    all = ints(SIZE, _ -> ROOT);
    WORLD.iGatherv(all, ONES, BACKWARDS, MPI.INT, ROOT).waitFor();
    assertThat(all).isEqualTo(BACKWARDS);
  }

  public static void scattersGiveEachRankItsBlock() {
    int[] own = new int[1];
    WORLD.scatter(RANK == ROOT ? BACKWARDS : null, 1, MPI.INT, own, 1, MPI.INT, ROOT);
    assertThat(own[0]).isEqualTo(BACKWARDS[RANK]);
    WORLD.iScatterv(BACKWARDS, ONES, BACKWARDS, MPI.INT, own, 1, MPI.INT, ROOT).waitFor();
    assertThat(own[0]).isEqualTo(RANK);
    if (RANK == ROOT) {
      WORLD.scatter(BACKWARDS, 1, MPI.INT, ROOT);
      WORLD.scatterv(RANKS, ONES, RANKS, MPI.INT, ROOT);
    } else {
      WORLD.scatter(own, 1, MPI.INT, ROOT);
      assertThat(own[0]).isEqualTo(BACKWARDS[RANK]);
      WORLD.scatterv(own, 1, MPI.INT, ROOT);
      assertThat(own[0]).isEqualTo(RANK);
    }
  }

  public static void allGathersFillEveryRank() {
    int[] all = new int[SIZE];
    WORLD.allGather(new int[] {RANK}, 1, MPI.INT, all, 1, MPI.INT);
    assertThat(all).isEqualTo(RANKS);
    WORLD.iAllGatherv(new int[] {RANK}, 1, MPI.INT, all, ONES, BACKWARDS, MPI.INT).waitFor();
    assertThat(all).isEqualTo(BACKWARDS);
    Arrays.fill(all, RANK);
    WORLD.iAllGather(all, 1, MPI.INT).waitFor();
    assertThat(all).isEqualTo(RANKS);
    Arrays.fill(all, RANK);
    WORLD.allGatherv(all, ONES, BACKWARDS, MPI.INT);
    assertThat(all).isEqualTo(BACKWARDS);
  }

  public static void allToAllsTranspose() {
    int[] row = ints(SIZE, i -> 10 * RANK + i);
    int[] column = new int[SIZE];
    WORLD.allToAll(row, 1, MPI.INT, column, 1, MPI.INT);
    assertThat(column).isEqualTo(ints(SIZE, i -> 10 * i + RANK));
    WORLD.iAllToAllv(row, ONES, RANKS, MPI.INT, column, ONES, BACKWARDS, MPI.INT).waitFor();
    assertThat(column).isEqualTo(ints(SIZE, i -> 10 * BACKWARDS[i] + RANK));
    Datatype[] types = Collections.nCopies(SIZE, MPI.INT).toArray(Datatype[]::new);
    int[] bytes = ints(SIZE, i -> 4 * i);
    WORLD.allToAllw(row, ONES, bytes, types, column, ONES, bytes, types);
    assertThat(column).isEqualTo(ints(SIZE, i -> 10 * i + RANK));
  }

  public static void reductionsWorkApartAndInPlace() {
    int[] value = {RANK};
    int[] result = {-1};
    WORLD.reduce(value, result, 1, MPI.INT, MPI.SUM, ROOT);
    assertThat(result[0]).isEqualTo(RANK == ROOT ? SUM : -1);
    WORLD.iAllReduce(value, result, 1, MPI.INT, MPI.MAX).waitFor();
    assertThat(result[0]).isEqualTo(SIZE - 1);
    WORLD.scan(value, result, 1, MPI.INT, MPI.SUM);
    assertThat(result[0]).isEqualTo(RANK * (RANK + 1) / 2);
    WORLD.iExScan(value, result, 1, MPI.INT, MPI.SUM).waitFor();
    assertThat(result[0]).isEqualTo(RANK * (RANK - 1) / 2);
    WORLD.reduce(value, 1, MPI.INT, MPI.SUM, ROOT);
    assertThat(value[0]).isEqualTo(RANK == ROOT ? SUM : RANK);
    Comm.reduceLocal(new int[] {2}, value, 1, MPI.INT, MPI.PROD);
    assertThat(value[0]).isEqualTo(2 * (RANK == ROOT ? SUM : RANK));
  }

  public static void reducedSharesAreScattered() {
    int[] share = new int[RANK];
    WORLD.reduceScatter(ints(SUM, i -> i), share, RANKS, MPI.INT, MPI.SUM);
    assertThat(share).isEqualTo(ints(RANK, i -> SIZE * (RANK * (RANK - 1) / 2 + i)));
    int[] inPlace = RANKS.clone();
    WORLD.iReduceScatterBlock(inPlace, 1, MPI.INT, MPI.SUM).waitFor();
    assertThat(inPlace[0]).isEqualTo(SIZE * RANK);
  }

  public static void pairsAndComplexNumbersAreReduced() {
    int[] ints = {RANK == 1 ? 9 : 0, RANK};
    WORLD.allReduce(ints, 1, MPI.INT2, MPI.MAXLOC);
    assertThat(ints).containsExactly(9, 1);
    ByteBuffer bytes = MPI.newByteBuffer(2 * MPI.doubleInt.getExtent());
    DoubleInt.Data pair = MPI.doubleInt.getData(bytes, 1);
    pair.putValue(-RANK);
    pair.putIndex(RANK);
    WORLD.allReduce(bytes, 2, MPI.DOUBLE_INT, MPI.MINLOC);
    assertThat(pair.getIndex()).isEqualTo(SIZE - 1);
    double[] numbers = new double[4];
    DoubleComplex.get(numbers, 1).putImag(RANK < 2 ? 1 : 0);
    DoubleComplex.get(numbers, 1).putReal(RANK < 2 ? 0 : 1);
    WORLD.allReduce(numbers, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
    assertThat(DoubleComplex.get(numbers, 1).getReal()).isEqualTo(-1);
  }

  public static void userFunctionsOfBothFormsSeeRanksInOrder() {
    UserFunction onArrays =
        new UserFunction() {
          @Override
          public void call(Object in, Object inOut, int count, Datatype type) {
            ((long[]) inOut)[0] = Long.parseLong(((long[]) in)[0] + "" + ((long[]) inOut)[0]);
          }
        };
    UserFunction onBuffers =
        new UserFunction() {
          @Override
          public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
            onArrays.call(in, inOut, count, type);
          }
        };
    for (UserFunction function : List.of(onArrays, onBuffers)) {
      Op concatenation = new Op(function, false);
      long[] digits = {RANK + 1};
      Request started = WORLD.iAllReduce(digits, 1, MPI.LONG, concatenation);
      concatenation.free();
      started.waitFor();
      assertThat(String.valueOf(digits[0])).isEqualTo("123456789".substring(0, SIZE));
    }
  }
}
