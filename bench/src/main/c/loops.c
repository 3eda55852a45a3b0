/* The loops of Loops.java, for the C libraries: loops NAME BYTES REPEATS */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_BATCHES = 6, TIMED_BATCHES = 7, IN_FLIGHT = 64 };

static int rank, count;
static double *data, *result;

/* The reply is the data just received, so that no copy finds its source in its own cache. */
static void ping_pong(void) {
  if (rank == 0) {
    MPI_Send(data, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(data, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    MPI_Recv(data, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(data, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  }
}

static void stream(void) {
  MPI_Request requests[IN_FLIGHT];
  MPI_Status statuses[IN_FLIGHT];
  for (int i = 0; i < IN_FLIGHT; i++) {
    if (rank == 0) {
      MPI_Isend(data + i * count, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[i]);
    } else {
      MPI_Irecv(data + i * count, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[i]);
    }
  }
  MPI_Waitall(IN_FLIGHT, requests, statuses);
  if (rank == 0) {
    MPI_Recv(result, 0, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    MPI_Send(result, 0, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
  }
}

static void barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }

static void all_reduce(void) {
  MPI_Allreduce(data, result, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static const struct {
  const char *name;
  void (*run)(void);
  int operations;
} loops[] = {
    {"ping-pong", ping_pong, 2},
    {"stream", stream, IN_FLIGHT},
    {"barrier", barrier, 1},
    {"allreduce", all_reduce, 1},
};

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median_seconds(void (*run)(void), int repeats) {
  double seconds[WARM_BATCHES + TIMED_BATCHES];
  for (int batch = 0; batch < WARM_BATCHES + TIMED_BATCHES; batch++) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++) {
      run();
    }
    seconds[batch] = MPI_Wtime() - start;
  }
  qsort(seconds + WARM_BATCHES, TIMED_BATCHES, sizeof(double), ascending);
  return seconds[WARM_BATCHES + TIMED_BATCHES / 2];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (size_t i = 0; argc == 4 && i < sizeof loops / sizeof *loops; i++) {
    if (strcmp(argv[1], loops[i].name) == 0) {
      int repeats = atoi(argv[3]);
      count = atoi(argv[2]) / (int)sizeof(double);
      size_t length = (size_t)count * (loops[i].run == stream ? IN_FLIGHT : 1);
      data = malloc((length + 1) * sizeof(double));
      result = malloc((length + 1) * sizeof(double));
      for (size_t at = 0; at < length; at++) {
        data[at] = result[at] = (double)at;
      }
      double seconds = median_seconds(loops[i].run, repeats);
      if (rank == 0) {
        printf("%f\n", seconds * 1e6 / repeats / loops[i].operations);
      }
    }
  }
  return MPI_Finalize();
}
