/* Solves a dense system of equations by Jacobi's method, and goes on with the ranks that survive.

     ./hawser cc -O2 -o jacobi examples/ulfm/jacobi.c -lm
     ./hawser run -np 4 --with-ft ulfm ./jacobi [SIZE [STEP:RANK]...]

   Each STEP:RANK has that rank kill itself at that step; or kill any by hand. Each rank improves
   its share of the unknowns, and then gets all the others', so any survivor has what is needed to
   go on. The result is the same to the last bit, whichever ranks die. */
#include <math.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include <mpi-ext.h>

static const double TOLERANCE = 1e-10;

static MPI_Comm comm;
static int size, step;
static double *x, *next;

/* The right side is such that every unknown is 1. */
static double improved(int row) {
  double diagonal = 0, sum = 0;
  for (int column = 0; column < size; column++) {
    double entry = column == row ? 0 : 1.0 / (1 + abs(row - column));
    diagonal += 1.05 * entry;
    sum += entry * (1 - x[column]);
  }
  return 1 + sum / diagonal;
}

static double error(void) {
  double largest = 0;
  for (int row = 0; row < size; row++) {
    largest = fmax(largest, fabs(x[row] - 1));
  }
  return largest;
}

/* A call that fails may leave anything in its buffer, so x changes only afterwards. */
static void adopt_next(int number) {
  double *old = x;
  x = next;
  next = old;
  step = number;
}

static int first_row(int rank, int ranks) { return (int)((long)size * rank / ranks); }

static int take_step(void) {
  int rank, ranks;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  int counts[ranks], starts[ranks];
  for (int i = 0; i < ranks; i++) {
    starts[i] = first_row(i, ranks);
    counts[i] = first_row(i + 1, ranks) - starts[i];
  }
  for (int row = first_row(rank, ranks); row < first_row(rank + 1, ranks); row++) {
    next[row] = improved(row);
  }
  int code = MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, next, counts, starts, MPI_DOUBLE, comm);
  if (code == MPI_SUCCESS) {
    adopt_next(step + 1);
  }
  return code;
}

/* A step may have succeeded on some ranks only. All go on from the one that has got furthest. */
static int catch_up(void) {
  int own[2] = {step, 0}, furthest[2];
  MPI_Comm_rank(comm, &own[1]);
  int code = MPI_Allreduce(own, furthest, 1, MPI_2INT, MPI_MAXLOC, comm);
  if (code != MPI_SUCCESS) {
    return code;
  }
  code = MPI_Bcast(furthest[1] == own[1] ? x : next, size, MPI_DOUBLE, furthest[1], comm);
  if (code == MPI_SUCCESS && furthest[1] != own[1]) {
    adopt_next(furthest[0]);
  }
  return code;
}

static void die_if_asked(int count, char **wishes) {
  int rank, when, who;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < count; i++) {
    if (sscanf(wishes[i], "%d:%d", &when, &who) == 2 && step >= when && rank == who) {
      raise(SIGKILL);
    }
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  size = argc > 1 ? atoi(argv[1]) : 2000;
  x = calloc((size_t)size, sizeof *x);
  next = calloc((size_t)size, sizeof *next);
  if (size < 2 || x == NULL || next == NULL) {
    fprintf(stderr, "cannot solve for %d unknowns\n", size);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }

  MPIX_Comm_shrink(MPI_COMM_WORLD, &comm);
  for (;;) {
    int code = catch_up();
    while (code == MPI_SUCCESS && error() > TOLERANCE) {
      die_if_asked(argc - 2, argv + 2);
      code = take_step();
    }
    /* Others may be waiting for this rank, which is not going to come. */
    if (code != MPI_SUCCESS) {
      MPIX_Comm_revoke(comm);
    }
    int is_solved = code == MPI_SUCCESS;
    if (MPIX_Comm_agree(comm, &is_solved) == MPI_SUCCESS && is_solved) {
      break;
    }
    MPI_Comm survivors;
    MPIX_Comm_shrink(comm, &survivors);
    MPI_Comm_free(&comm);
    comm = survivors;
  }

  int rank, ranks;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  if (rank == 0) {
    printf("solved in %d steps, with an error of %.6e; %d ranks are left\n", step, error(), ranks);
  }
  free(x);
  free(next);
  return MPI_Finalize();
}
