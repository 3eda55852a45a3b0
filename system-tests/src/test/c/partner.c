/* The C half of the Java program Partner. With "spawn" it starts copies of itself instead. */
#include "check.h"

int main(int argc, char **argv) {
  MPI_Comm all = WORLD, inter;
  MPI_Init(&argc, &argv);
  MPI_Comm_get_parent(&inter);
  if (argc > 1) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, WORLD, &inter, MPI_ERRCODES_IGNORE);
  }
  if (inter != MPI_COMM_NULL) {
    MPI_Intercomm_merge(inter, argc == 1, &all);
  }
  MPI_Comm_dup(all, &all);
  MPI_Comm_rank(all, &rank);
  double sum = rank + 0.5;
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, all);
  printf("C rank %d has %.1f\n", rank, sum);
  return MPI_Finalize();
}
