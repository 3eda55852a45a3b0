/* job WAY WORD: a native MPI program for tests. Rank 1 ends in that way; "sum" is the good one. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const char *way = argv[1], *word = argv[2];
  int rank, size, sum, neighbours, found, *program;
  MPI_Comm host;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &found);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &neighbours);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("%s: rank %d of %d, sum %d, %d here, program %d\n", word, rank, size, sum, neighbours,
         found ? *program : -1);
  fflush(stdout);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1 && strcmp(way, "abort") == 0) {
    MPI_Abort(MPI_COMM_WORLD, atoi(word));
  } else if (rank == 1 && strcmp(way, "exit") == 0) {
    exit(atoi(word));
  }
  while (strcmp(way, "sum") != 0) {
    pause();
  }
  MPI_Comm_free(&host);
  MPI_Finalize();
  return 0;
}
