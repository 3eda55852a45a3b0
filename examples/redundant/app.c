/* Goes on while its processes are killed: mpirun --redundant -np 4 ./app [any] [VICTIMS]...

   Of the 2n processes the first n are primaries and the rest their replicas, and the program sees n
   ranks. It works in phases with a barrier between them. Each VICTIMS, such as 0,3 or -, names the
   processes that die at the next barrier. Without any, primary 0 dies and then the last replica.
   With "any", rank 0 only receives, from MPI_ANY_SOURCE. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, ranks;

static void exchange(int phase, bool any_source) {
  int own = 100 * phase + rank, sum = 0;
  for (int sender = 0; sender < ranks; sender++) {
    for (int receiver = 0; receiver < (any_source ? 1 : ranks); receiver++) {
      if (sender != receiver && sender == rank) {
        MPI_Send(&own, 1, MPI_INT, receiver, phase, MPI_COMM_WORLD);
      } else if (sender != receiver && receiver == rank) {
        int value = 0;
        MPI_Status status;
        MPI_Recv(&value, 1, MPI_INT, any_source ? MPI_ANY_SOURCE : sender, phase, MPI_COMM_WORLD,
                 &status);
        sum += value * (status.MPI_SOURCE + 1);
      }
    }
  }
  printf("rank %d of %d phase %d sum %d\n", rank, ranks, phase, sum);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  bool any_source = argc > 1 && strcmp(argv[1], "any") == 0;
  char first[] = "0", last[16];
  snprintf(last, sizeof last, "%d", 2 * ranks - 1);
  char *by_default[] = {first, last, NULL};
  char **victims = argc > 1 + any_source ? argv + 1 + any_source : by_default;

  exchange(0, any_source);
  for (int phase = 1; *victims != NULL; phase++, victims++) {
    for (char *rest = *victims, *victim; (victim = strtok_r(rest, ",-", &rest)) != NULL;) {
      MPI_Pcontrol(atoi(victim));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    exchange(phase, any_source);
  }
  return MPI_Finalize();
}
