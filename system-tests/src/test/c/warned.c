/* Works until a signal comes, and saves how far it has got. With an argument, its handler saves. */
#include "delay.h"

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t latest, count;
static int rank;

static void note(int number) {
  latest = number;
  count++;
}

static void save_and_exit(int number) {
  printf("rank %d saved after signal %d\n", rank, number);
  exit(number == SIGTERM && rank == 0 ? 0 : 3);
}

int main(int argc, char **argv) {
  signal(SIGUSR1, note);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = note}, NULL);
  signal(SIGTERM, argc > 1 ? save_and_exit : note);
  MPI_Barrier(MPI_COMM_WORLD);
  printf("ready\n");
  fflush(stdout);
  if (argc > 1) {
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  /* Twins that saw the signal in different steps would send different data here. */
  for (int all = 0; !all;) {
    int mine = latest;
    MPI_Allreduce(&mine, &all, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  }
  for (int pause = 0; pause < 15; pause++) {
    delay_millis(100); /* Saving takes time, in which an echo of the signal would come. */
    MPI_Barrier(MPI_COMM_WORLD);
  }
  printf("rank %d saved after signal %d, seen %d\n", rank, (int)latest, (int)count);
  MPI_Finalize();
}
