/* Timing.java, for the C programs. */
#ifndef TIMING_H
#define TIMING_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void require(int holds, const char *problem) {
  if (!holds) {
    fprintf(stderr, "%s\n", problem);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
  }
}

/* Zeroed, and on a page boundary, where the libraries copy fastest. */
static inline void *allocate(size_t count, size_t size) {
  void *memory = NULL;
  require(posix_memalign(&memory, 4096, (count + 1) * size) == 0, "out of memory");
  return memset(memory, 0, count * size);
}

/* The time of the slowest rank, which all ranks get. */
static inline double seconds_of(void (*work)(void), int repeats) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int i = 0; i < repeats; i++) {
    work();
  }
  double own = MPI_Wtime() - start, slowest;
  MPI_Allreduce(&own, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return slowest;
}

static inline int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

/* The seconds of one call, in the median batch. */
static inline double median_seconds(void (*work)(void), int batches, int repeats) {
  double seconds[batches];
  for (int batch = 0; batch < batches; batch++) {
    seconds[batch] = seconds_of(work, repeats);
  }
  qsort(seconds, (size_t)batches, sizeof(double), ascending);
  return seconds[batches / 2] / repeats;
}

#endif
