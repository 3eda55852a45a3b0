package org.hawser.bench;

import java.util.Arrays;
import mpi.MPI;

/**
 * Sorts the keys of NAS IS class A: each rank is sent a range of buckets, and sorts that by
 * counting. As a program it prints the seconds that a round spends in MPI, after one untimed round
 * as in NAS.
 */
public final class BucketSort extends Kernel {
  private static final int KEYS = 1 << 23;
  private static final int KEY_BITS = 19;
  private static final int BUCKET_BITS = 10;
  private static final int BUCKETS = 1 << BUCKET_BITS;
  private static final int TIMED_ROUNDS = 3;

  // The generator of the NAS benchmarks.
  private static final long SEED = 314_159_265;
  private static final long MULTIPLIER = 1_220_703_125;
  private static final long MODULUS = 1L << 46;
  private static final int DRAWS_PER_KEY = 4;

  private final int own = KEYS / ranks;
  private final int[] keys = new int[own];
  private final int[] bucketed = new int[own];
  private final int[] received = new int[2 * own];
  private final int[] sorted = new int[2 * own];
  private final int[] sizes = new int[BUCKETS];
  private final int[] occurrences = new int[1 << KEY_BITS];
  private int count;

  BucketSort() {
    long state = SEED;
    // The keys of lower ranks come first, and are overwritten.
    for (int i = -own * rank; i < own; i++) {
      long sum = 0;
      for (int draw = 0; draw < DRAWS_PER_KEY; draw++) {
        state = (state * MULTIPLIER) & (MODULUS - 1);
        sum += state;
      }
      keys[Math.max(i, 0)] = (int) (sum / ((MODULUS * DRAWS_PER_KEY) >> KEY_BITS));
    }
  }

  public static void main(String[] args) {
    MPI.Init(args);
    BucketSort sort = new BucketSort();
    sort.solve();
    double seconds = 0;
    for (int round = 0; round < TIMED_ROUNDS; round++) {
      sort.fillBuckets();
      seconds += Timing.secondsOf(sort::exchange, 1);
      sort.sortReceived();
      sort.check();
    }
    Timing.report(seconds / TIMED_ROUNDS);
    MPI.Finalize();
  }

  @Override
  void solve() {
    fillBuckets();
    exchange();
    sortReceived();
  }

  @Override
  double check() {
    double lost = 0;
    double weighted = 0;
    for (int key : keys) {
      lost += key;
    }
    for (int i = 0; i < count; i++) {
      Timing.require(i == 0 || sorted[i - 1] <= sorted[i], "the keys are not sorted");
      lost -= sorted[i];
      weighted += (double) sorted[i] * (i % BUCKETS);
    }
    int[] greatestBefore = {-1};
    world.exScan(new int[] {sorted[count - 1]}, greatestBefore, 1, MPI.INT, MPI.MAX);
    Timing.require(rank == 0 || greatestBefore[0] < sorted[0], "the ranks' keys overlap");
    Timing.require(sumOverRanks(lost) == 0, "keys were lost");
    return sumOverRanks(weighted);
  }

  private void fillBuckets() {
    int[] next = new int[BUCKETS];
    Arrays.fill(sizes, 0);
    tally(keys, own, KEY_BITS - BUCKET_BITS, sizes);
    startsOf(sizes, next);
    place(keys, own, KEY_BITS - BUCKET_BITS, next, bucketed);
  }

  private void exchange() {
    int[] totals = new int[BUCKETS];
    int[] keysBefore = new int[BUCKETS];
    int[] sendCounts = new int[ranks];
    int[] sendStarts = new int[ranks];
    int[] counts = new int[ranks];
    int[] starts = new int[ranks];
    world.allReduce(sizes, totals, BUCKETS, MPI.INT, MPI.SUM);
    startsOf(totals, keysBefore);
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      sendCounts[Math.min(keysBefore[bucket] / own, ranks - 1)] += sizes[bucket];
    }
    world.allToAll(sendCounts, 1, MPI.INT, counts, 1, MPI.INT);
    startsOf(sendCounts, sendStarts);
    startsOf(counts, starts);
    world.allToAllv(bucketed, sendCounts, sendStarts, MPI.INT, received, counts, starts, MPI.INT);
    count = starts[ranks - 1] + counts[ranks - 1];
  }

  private void sortReceived() {
    Arrays.fill(occurrences, 0);
    tally(received, count, 0, occurrences);
    startsOf(occurrences, occurrences);
    place(received, count, 0, occurrences, sorted);
  }

  /** Counts the keys by what is left of them without their {@code dropped} low bits. */
  private static void tally(int[] from, int length, int dropped, int[] counts) {
    for (int i = 0; i < length; i++) {
      counts[from[i] >> dropped]++;
    }
  }

  private static void place(int[] from, int length, int dropped, int[] next, int[] to) {
    for (int i = 0; i < length; i++) {
      int key = from[i];
      to[next[key >> dropped]++] = key;
    }
  }

  private static void startsOf(int[] counts, int[] starts) {
    int sum = 0;
    for (int i = 0; i < counts.length; i++) {
      int size = counts[i];
      starts[i] = sum;
      sum += size;
    }
  }
}
