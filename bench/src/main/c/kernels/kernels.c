/* Kernels.java, for the C libraries: kernels [NAME SOLVES]... */
#include "kernels.h"

int rank, ranks;

static const struct kernel *kernel_called(const char *name) {
  const struct kernel *all[] = {&conjugate_gradients, &halo_stencil, &bucket_sort};
  size_t i = 0;
  while (strcmp(name, all[i]->name) != 0) {
    require(++i < sizeof all / sizeof *all, "no kernel has that name");
  }
  return all[i];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  require(argc % 2 == 1, "usage: kernels [NAME SOLVES]...");
  for (int at = 1; at < argc; at += 2) {
    const struct kernel *kernel = kernel_called(argv[at]);
    int solves = atoi(argv[at + 1]);
    kernel->set_up();
    median_seconds(kernel->solve, solves, 1);
    double seconds = median_seconds(kernel->solve, solves, 1);
    double answer = kernel->check();
    if (rank == 0) {
      printf("%f %.17g\n", seconds * 1e3, answer);
    }
  }
  return MPI_Finalize();
}
