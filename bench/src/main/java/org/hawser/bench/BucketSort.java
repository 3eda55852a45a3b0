package org.hawser.bench;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Sorts the keys of NAS IS class A by sending each rank a range of buckets. Prints the seconds that
 * a round spends in MPI, after one untimed round as in NAS.
 */
public final class BucketSort {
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

  private final Intracomm world = MPI.COMM_WORLD;
  private final int ranks = world.getSize();
  private final int[] keys = ownKeys();
  private double secondsInMpi;

  public static void main(String[] args) {
    MPI.Init(args);
    BucketSort sort = new BucketSort();
    sort.round();
    sort.secondsInMpi = 0;
    for (int round = 0; round < TIMED_ROUNDS; round++) {
      sort.round();
    }
    if (sort.world.getRank() == 0) {
      System.out.println(sort.secondsInMpi / TIMED_ROUNDS);
    }
    MPI.Finalize();
  }

  private int[] ownKeys() {
    int[] own = new int[KEYS / ranks];
    long state = SEED;
    // The keys of lower ranks come first, and are overwritten.
    for (int i = -own.length * world.getRank(); i < own.length; i++) {
      long sum = 0;
      for (int draw = 0; draw < DRAWS_PER_KEY; draw++) {
        state = (state * MULTIPLIER) & (MODULUS - 1);
        sum += state;
      }
      own[Math.max(i, 0)] = (int) (sum / ((MODULUS * DRAWS_PER_KEY) >> KEY_BITS));
    }
    return own;
  }

  private void round() {
    int[] sizes = new int[BUCKETS];
    for (int key : keys) {
      sizes[bucketOf(key)]++;
    }
    int[] bucketed = new int[keys.length];
    int[] next = startsOf(sizes);
    for (int key : keys) {
      bucketed[next[bucketOf(key)]++] = key;
    }
    int[] received = new int[2 * keys.length];
    world.barrier();
    double start = MPI.wtime();
    int count = exchange(bucketed, sizes, received);
    secondsInMpi += MPI.wtime() - start;
    Arrays.sort(received, 0, count);
    check(received, count);
  }

  /** Returns how many keys this rank gets. */
  private int exchange(int[] bucketed, int[] sizes, int[] received) {
    int[] totals = new int[BUCKETS];
    world.allReduce(sizes, totals, BUCKETS, MPI.INT, MPI.SUM);
    int[] keysBefore = startsOf(totals);
    int[] sendCounts = new int[ranks];
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      sendCounts[Math.min(keysBefore[bucket] / keys.length, ranks - 1)] += sizes[bucket];
    }
    int[] counts = new int[ranks];
    world.allToAll(sendCounts, 1, MPI.INT, counts, 1, MPI.INT);
    world.allToAllv(
        bucketed,
        sendCounts,
        startsOf(sendCounts),
        MPI.INT,
        received,
        counts,
        startsOf(counts),
        MPI.INT);
    return Arrays.stream(counts).sum();
  }

  private void check(int[] sorted, int count) {
    long[] lost = {
      Arrays.stream(keys).asLongStream().sum()
          - Arrays.stream(sorted, 0, count).asLongStream().sum()
    };
    world.allReduce(lost, 1, MPI.LONG, MPI.SUM);
    int[] greatestBefore = {-1};
    world.exScan(new int[] {sorted[count - 1]}, greatestBefore, 1, MPI.INT, MPI.MAX);
    if (lost[0] != 0 || (world.getRank() > 0 && greatestBefore[0] >= sorted[0])) {
      throw new IllegalStateException("the keys are not sorted");
    }
  }

  private static int bucketOf(int key) {
    return key >> (KEY_BITS - BUCKET_BITS);
  }

  private static int[] startsOf(int[] counts) {
    int[] starts = new int[counts.length];
    for (int i = 1; i < counts.length; i++) {
      starts[i] = starts[i - 1] + counts[i - 1];
    }
    return starts;
  }
}
