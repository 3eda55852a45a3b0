/* Counts and receives the longs that rank 1 sends. */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Status status;
  int probed, received;
  long values[8];
  MPI_Init(NULL, NULL);
  MPI_Probe(1, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_LONG, &probed);
  MPI_Recv(values, 8, MPI_LONG, 1, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_LONG, &received);
  printf("%d probed, %d received, the last %ld\n", probed, received, values[received - 1]);
  return MPI_Finalize();
}
