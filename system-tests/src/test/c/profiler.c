/* Counts a program's calls through the profiling interface. */
#include <mpi.h>
#include <stdio.h>

static int sends, receives, barriers;

int MPI_Send(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  sends++;
  return PMPI_Send(data, count, type, to, tag, comm);
}

int MPI_Recv(void *room, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status) {
  receives++;
  return PMPI_Recv(room, count, type, from, tag, comm, status);
}

int MPI_Barrier(MPI_Comm comm) {
  barriers++;
  return PMPI_Barrier(comm);
}

int MPI_Finalize(void) {
  printf("profile: %d sends, %d receives, %d barriers\n", sends, receives, barriers);
  return PMPI_Finalize();
}
