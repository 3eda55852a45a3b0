#include "kernels.h"
#include <math.h>

enum { SIDE = 32, PLANE = SIDE * SIDE, PLANES = 64, POINTS = 27, ITERATIONS = 60 };
static const double TOLERANCE = 1e-6;

static int planes, first_plane, rows;
static int *row_starts, *columns;
static double *values, *b, *x, *residual, *product, *direction;

static double solution(int row) { return 1 + (first_plane * PLANE + row) % 11; }

static int add_row(int row, int entries) {
  for (int point = 0; point < POINTS; point++) {
    int i = row % SIDE + point % 3 - 1;
    int j = row / SIDE % SIDE + point / 3 % 3 - 1;
    int k = row / PLANE + point / 9 - 1;
    int plane = first_plane + k;
    if (i >= 0 && i < SIDE && j >= 0 && j < SIDE && plane >= 0 && plane < PLANES) {
      int own = k * PLANE + j * SIDE + i;
      columns[entries] = k < 0 ? rows + PLANE + own : k < planes ? own : own + PLANE;
      values[entries++] = own == row ? POINTS : -1;
    }
  }
  return entries;
}

static void multiply(double *restrict out) {
  shift(direction, rank_below(), direction + rows + PLANE, rank_above(), PLANE);
  shift(direction + rows - PLANE, rank_above(), direction + rows, rank_below(), PLANE);
  for (int row = 0; row < rows; row++) {
    double sum = 0;
    for (int entry = row_starts[row]; entry < row_starts[row + 1]; entry++) {
      sum += values[entry] * direction[columns[entry]];
    }
    out[row] = sum;
  }
}

static void set_up(void) {
  require(PLANES % ranks == 0, "the ranks must divide the planes");
  planes = PLANES / ranks;
  first_plane = rank * planes;
  rows = planes * PLANE;
  row_starts = allocate(rows + 1, sizeof(int));
  columns = allocate(rows * POINTS, sizeof(int));
  values = allocate(rows * POINTS, sizeof(double));
  b = allocate(rows, sizeof(double));
  x = allocate(rows, sizeof(double));
  residual = allocate(rows, sizeof(double));
  product = allocate(rows, sizeof(double));
  direction = allocate(rows + 2 * PLANE, sizeof(double));
  for (int row = 0; row < rows; row++) {
    row_starts[row + 1] = add_row(row, row_starts[row]);
    direction[row] = solution(row);
  }
  multiply(b);
}

static double dot(const double *left, const double *right) {
  double sum = 0;
  for (int row = 0; row < rows; row++) {
    sum += left[row] * right[row];
  }
  return sum_over_ranks(sum);
}

static void add(double *out, const double *base, double factor, const double *step) {
  for (int row = 0; row < rows; row++) {
    out[row] = base[row] + factor * step[row];
  }
}

static void solve(void) {
  memset(x, 0, rows * sizeof(double));
  memcpy(residual, b, rows * sizeof(double));
  memcpy(direction, b, rows * sizeof(double));
  double norm = dot(residual, residual);
  for (int iteration = 0; iteration < ITERATIONS; iteration++) {
    multiply(product);
    double alpha = norm / dot(direction, product);
    add(x, x, alpha, direction);
    add(residual, residual, -alpha, product);
    double previous = norm;
    norm = dot(residual, residual);
    add(direction, residual, norm / previous, direction);
  }
}

static double check(void) {
  for (int row = 0; row < rows; row++) {
    require(fabs(x[row] - solution(row)) < TOLERANCE, "conjugate gradients did not converge");
  }
  return dot(x, x);
}

const struct kernel conjugate_gradients = {"cg", set_up, solve, check};
