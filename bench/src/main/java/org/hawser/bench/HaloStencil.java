package org.hawser.bench;

/**
 * Jacobi steps, in place, on a square whose edges are zero. Each rank holds a band of rows between
 * two halo rows. The start is a standing wave, which every step shrinks by a known factor.
 */
final class HaloStencil extends Kernel {
  private static final int SIDE = 1024;
  private static final int WIDTH = SIDE + 2;
  private static final int STEPS = 150;
  private static final int WAVES = 9;
  private static final double ANGLE = WAVES * Math.PI / (SIDE + 1);
  private static final double TOLERANCE = 1e-10;

  private final int rows = SIDE / ranks;
  private final double[] wave = new double[WIDTH];
  private final double[][] grid = new double[rows + 2][WIDTH];

  /** A row's new values wait here until the next row has used its old ones. */
  private final double[][] lines = new double[2][SIDE];

  HaloStencil() {
    Timing.require(SIDE % ranks == 0, "the ranks must divide the rows");
    for (int at = 1; at <= SIDE; at++) {
      wave[at] = Math.sin(ANGLE * at);
    }
  }

  @Override
  void solve() {
    for (int row = 1; row <= rows; row++) {
      start(grid[row], wave[rank * rows + row]);
    }
    for (int done = 0; done < STEPS; done++) {
      step();
    }
  }

  @Override
  double check() {
    double decay = Math.pow(Math.cos(ANGLE), STEPS);
    double energy = 0;
    for (int row = 1; row <= rows; row++) {
      for (int column = 1; column <= SIDE; column++) {
        double exact = decay * wave[rank * rows + row] * wave[column];
        Timing.require(
            Math.abs(grid[row][column] - exact) < TOLERANCE, "the wave has lost its shape");
        energy += grid[row][column] * grid[row][column];
      }
    }
    return sumOverRanks(energy);
  }

  private void start(double[] row, double height) {
    for (int column = 1; column <= SIDE; column++) {
      row[column] = height * wave[column];
    }
  }

  private void step() {
    shift(grid[1], below, grid[rows + 1], above, WIDTH);
    shift(grid[rows], above, grid[0], below, WIDTH);
    for (int row = 1; row <= rows + 1; row++) {
      if (row <= rows) {
        relax(lines[row % 2], grid[row - 1], grid[row], grid[row + 1]);
      }
      if (row > 1) {
        System.arraycopy(lines[(row - 1) % 2], 0, grid[row - 1], 1, SIDE);
      }
    }
  }

  /** No index is below that of the store, or the JIT compiler would not vectorize the loop. */
  private static void relax(double[] out, double[] before, double[] row, double[] after) {
    for (int i = 0; i < SIDE; i++) {
      out[i] = 0.25 * (before[i + 1] + after[i + 1] + row[i] + row[i + 2]);
    }
  }
}
