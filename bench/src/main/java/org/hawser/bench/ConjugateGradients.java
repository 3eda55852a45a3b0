package org.hawser.bench;

import java.util.Arrays;
import mpi.MPI;

/**
 * Solves a sparse system whose solution is known. The matrix, in compressed rows, joins each point
 * of a grid to its 26 neighbours, and each rank holds a slab of planes.
 */
final class ConjugateGradients extends Kernel {
  private static final int SIDE = 32;
  private static final int PLANE = SIDE * SIDE;
  private static final int PLANES = 64;
  private static final int POINTS = 27;
  private static final int ITERATIONS = 60;
  private static final double TOLERANCE = 1e-6;

  private final int planes = PLANES / ranks;
  private final int firstPlane = rank * planes;
  private final int rows = planes * PLANE;
  private final int[] rowStarts = new int[rows + 1];
  private final int[] columns = new int[rows * POINTS];
  private final double[] values = new double[rows * POINTS];
  private final double[] b = new double[rows];
  private final double[] x = new double[rows];
  private final double[] residual = new double[rows];
  private final double[] product = new double[rows];

  /** After the rank's own rows come the plane below them and the plane above. */
  private final double[] direction = new double[rows + 2 * PLANE];

  ConjugateGradients() {
    Timing.require(PLANES % ranks == 0, "the ranks must divide the planes");
    for (int row = 0; row < rows; row++) {
      rowStarts[row + 1] = addRow(row, rowStarts[row]);
      direction[row] = solution(row);
    }
    multiply(b);
  }

  @Override
  void solve() {
    Arrays.fill(x, 0);
    System.arraycopy(b, 0, residual, 0, rows);
    System.arraycopy(b, 0, direction, 0, rows);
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

  @Override
  double check() {
    for (int row = 0; row < rows; row++) {
      Timing.require(
          Math.abs(x[row] - solution(row)) < TOLERANCE, "conjugate gradients did not converge");
    }
    return dot(x, x);
  }

  private double solution(int row) {
    return 1 + (firstPlane * PLANE + row) % 11;
  }

  /** Takes and returns the number of entries so far. */
  private int addRow(int row, int entries) {
    for (int point = 0; point < POINTS; point++) {
      int i = row % SIDE + point % 3 - 1;
      int j = row / SIDE % SIDE + point / 3 % 3 - 1;
      int k = row / PLANE + point / 9 - 1;
      int plane = firstPlane + k;
      if (i >= 0 && i < SIDE && j >= 0 && j < SIDE && plane >= 0 && plane < PLANES) {
        int own = k * PLANE + j * SIDE + i;
        columns[entries] = k < 0 ? rows + PLANE + own : k < planes ? own : own + PLANE;
        values[entries++] = own == row ? POINTS : -1;
      }
    }
    return entries;
  }

  private void multiply(double[] out) {
    shift(direction, below, MPI.slice(direction, rows + PLANE), above, PLANE);
    shift(MPI.slice(direction, rows - PLANE), above, MPI.slice(direction, rows), below, PLANE);
    for (int row = 0; row < rows; row++) {
      double sum = 0;
      for (int entry = rowStarts[row]; entry < rowStarts[row + 1]; entry++) {
        sum += values[entry] * direction[columns[entry]];
      }
      out[row] = sum;
    }
  }

  private double dot(double[] left, double[] right) {
    double sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += left[row] * right[row];
    }
    return sumOverRanks(sum);
  }

  private void add(double[] out, double[] base, double factor, double[] step) {
    for (int row = 0; row < rows; row++) {
      out[row] = base[row] + factor * step[row];
    }
  }
}
