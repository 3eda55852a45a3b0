#include "kernels.h"
#include <math.h>

enum { SIDE = 1024, WIDTH = SIDE + 2, STEPS = 150, WAVES = 9 };
static const double ANGLE = WAVES * M_PI / (SIDE + 1), TOLERANCE = 1e-10;

static int rows;
static double wave[WIDTH];
static double (*grid)[WIDTH], (*lines)[SIDE];

static void set_up(void) {
  require(SIDE % ranks == 0, "the ranks must divide the rows");
  rows = SIDE / ranks;
  grid = allocate(rows + 2, sizeof *grid);
  lines = allocate(2, sizeof *lines);
  for (int at = 1; at <= SIDE; at++) {
    wave[at] = sin(ANGLE * at);
  }
}

static void start(double *row, double height) {
  for (int column = 1; column <= SIDE; column++) {
    row[column] = height * wave[column];
  }
}

static void relax(double *restrict out, const double *before, const double *row,
                  const double *after) {
  for (int i = 0; i < SIDE; i++) {
    out[i] = 0.25 * (before[i + 1] + after[i + 1] + row[i] + row[i + 2]);
  }
}

static void step(void) {
  shift(grid[1], rank_below(), grid[rows + 1], rank_above(), WIDTH);
  shift(grid[rows], rank_above(), grid[0], rank_below(), WIDTH);
  for (int row = 1; row <= rows + 1; row++) {
    if (row <= rows) {
      relax(lines[row % 2], grid[row - 1], grid[row], grid[row + 1]);
    }
    if (row > 1) {
      memcpy(&grid[row - 1][1], lines[(row - 1) % 2], sizeof *lines);
    }
  }
}

static void solve(void) {
  for (int row = 1; row <= rows; row++) {
    start(grid[row], wave[rank * rows + row]);
  }
  for (int done = 0; done < STEPS; done++) {
    step();
  }
}

static double check(void) {
  double decay = pow(cos(ANGLE), STEPS), energy = 0;
  for (int row = 1; row <= rows; row++) {
    for (int column = 1; column <= SIDE; column++) {
      double exact = decay * wave[rank * rows + row] * wave[column];
      require(fabs(grid[row][column] - exact) < TOLERANCE, "the wave has lost its shape");
      energy += grid[row][column] * grid[row][column];
    }
  }
  return sum_over_ranks(energy);
}

const struct kernel halo_stencil = {"stencil", set_up, solve, check};
