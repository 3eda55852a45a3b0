/* Kernel.java, for the C kernels. Each follows the Java class of its name. */
#ifndef KERNELS_H
#define KERNELS_H

#include "../timing.h"

struct kernel {
  const char *name;
  void (*set_up)(void);
  void (*solve)(void);
  double (*check)(void);
};

extern const struct kernel conjugate_gradients, halo_stencil, bucket_sort;
extern int rank, ranks;

static inline int rank_below(void) { return rank > 0 ? rank - 1 : MPI_PROC_NULL; }

static inline int rank_above(void) { return rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL; }

static inline double sum_over_ranks(double own) {
  double sum;
  MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

static inline void shift(const double *out, int to, double *in, int from, int count) {
  MPI_Sendrecv(out, count, MPI_DOUBLE, to, 0, in, count, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

#endif
