#include "kernels.h"
#include <stdint.h>

enum { KEYS = 1 << 23, KEY_BITS = 19, BUCKET_BITS = 10, BUCKETS = 1 << BUCKET_BITS };
enum { DRAWS_PER_KEY = 4 };
static const uint64_t SEED = 314159265, MULTIPLIER = 1220703125, MODULUS = UINT64_C(1) << 46;

static int own, count;
static int *keys, *bucketed, *received, *sorted;
static int sizes[BUCKETS], occurrences[1 << KEY_BITS];

static void set_up(void) {
  own = KEYS / ranks;
  keys = allocate(own, sizeof(int));
  bucketed = allocate(own, sizeof(int));
  received = allocate(2 * own, sizeof(int));
  sorted = allocate(2 * own, sizeof(int));
  uint64_t state = SEED;
  for (int i = -own * rank; i < own; i++) {
    uint64_t sum = 0;
    for (int draw = 0; draw < DRAWS_PER_KEY; draw++) {
      state = (state * MULTIPLIER) & (MODULUS - 1);
      sum += state;
    }
    keys[i < 0 ? 0 : i] = (int)(sum / ((MODULUS * DRAWS_PER_KEY) >> KEY_BITS));
  }
}

static void starts_of(const int *counts, int *starts, int length) {
  int sum = 0;
  for (int i = 0; i < length; i++) {
    int size = counts[i];
    starts[i] = sum;
    sum += size;
  }
}

static void tally(const int *restrict from, int length, int dropped, int *restrict counts) {
  for (int i = 0; i < length; i++) {
    counts[from[i] >> dropped]++;
  }
}

static void place(const int *restrict from, int length, int dropped, int *restrict next,
                  int *restrict to) {
  for (int i = 0; i < length; i++) {
    int key = from[i];
    to[next[key >> dropped]++] = key;
  }
}

static void fill_buckets(void) {
  int next[BUCKETS];
  memset(sizes, 0, sizeof sizes);
  tally(keys, own, KEY_BITS - BUCKET_BITS, sizes);
  starts_of(sizes, next, BUCKETS);
  place(keys, own, KEY_BITS - BUCKET_BITS, next, bucketed);
}

static void exchange(void) {
  int totals[BUCKETS], keys_before[BUCKETS];
  int send_counts[ranks], send_starts[ranks], counts[ranks], starts[ranks];
  MPI_Allreduce(sizes, totals, BUCKETS, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  starts_of(totals, keys_before, BUCKETS);
  memset(send_counts, 0, sizeof send_counts);
  for (int bucket = 0; bucket < BUCKETS; bucket++) {
    int owner = keys_before[bucket] / own;
    send_counts[owner < ranks ? owner : ranks - 1] += sizes[bucket];
  }
  MPI_Alltoall(send_counts, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
  starts_of(send_counts, send_starts, ranks);
  starts_of(counts, starts, ranks);
  MPI_Alltoallv(bucketed, send_counts, send_starts, MPI_INT, received, counts, starts, MPI_INT,
                MPI_COMM_WORLD);
  count = starts[ranks - 1] + counts[ranks - 1];
}

static void sort_received(void) {
  memset(occurrences, 0, sizeof occurrences);
  tally(received, count, 0, occurrences);
  starts_of(occurrences, occurrences, 1 << KEY_BITS);
  place(received, count, 0, occurrences, sorted);
}

static void solve(void) {
  fill_buckets();
  exchange();
  sort_received();
}

static double check(void) {
  double lost = 0, weighted = 0;
  for (int i = 0; i < own; i++) {
    lost += keys[i];
  }
  for (int i = 0; i < count; i++) {
    require(i == 0 || sorted[i - 1] <= sorted[i], "the keys are not sorted");
    lost -= sorted[i];
    weighted += (double)sorted[i] * (i % BUCKETS);
  }
  int greatest_before = -1;
  MPI_Exscan(&sorted[count - 1], &greatest_before, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  require(rank == 0 || greatest_before < sorted[0], "the ranks' keys overlap");
  require(sum_over_ranks(lost) == 0, "keys were lost");
  return sum_over_ranks(weighted);
}

const struct kernel bucket_sort = {"sort", set_up, solve, check};
