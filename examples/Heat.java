import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Heat spreads through a square plate whose top edge is kept hot.
 *
 * <pre>
 * ./hawser run -np 4 --replicas 2 examples/Heat.java [SIZE [STEPS [FILE]]]
 * </pre>
 *
 * Each rank owns a band of rows. Before every step it swaps its outermost rows with the ranks above
 * and below: a halo exchange. Every 100 steps rank 0 adds the mean temperature to FILE, which is
 * heat.csv if there are no arguments at all. Nothing here knows of replicas, and the output and the
 * file are the same to the last bit on any number of ranks, whichever replicas die on the way.
 */
public final class Heat {
  private static final double HOT = 100;
  private static final double AMBIENT = 20;
  private static final int HALO_TAG = 0;
  private static final int STEPS_PER_LINE = 100;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int size;
  private final int rows;
  private final int above;
  private final int below;

  // Rows 1 to rows and columns 1 to size are this rank's. Around them lies the halo, which holds a
  // neighbour's row or an edge of the plate.
  private double[][] now;
  private double[][] next;

  private Heat(int size, int rank, int ranks) {
    this.size = size;
    rows = size / ranks + (rank < size % ranks ? 1 : 0);
    // A message to or from PROC_NULL does nothing, so the edges need no special case.
    above = rank == 0 ? MPI.PROC_NULL : rank - 1;
    below = rank == ranks - 1 ? MPI.PROC_NULL : rank + 1;
    now = coldBand();
    next = coldBand();
  }

  public static void main(String[] args) throws IOException, MPIException {
    args = MPI.Init(args);
    int size = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
    int steps = args.length > 1 ? Integer.parseInt(args[1]) : 3000;
    String file = args.length == 0 ? "heat.csv" : args.length > 2 ? args[2] : "";
    int rank = MPI.COMM_WORLD.getRank();
    int ranks = MPI.COMM_WORLD.getSize();
    if (size < ranks) {
      throw new IllegalArgumentException(size + " rows are too few for " + ranks + " ranks");
    }

    Heat plate = new Heat(size, rank, ranks);
    if (rank == 0 && !file.isEmpty()) {
      Files.writeString(Path.of(file), "step,degrees\n");
    }
    for (int step = 1; step <= steps; step++) {
      plate.exchangeHalo();
      plate.relax();
      if (step % STEPS_PER_LINE == 0 && !file.isEmpty()) {
        String line = step + "," + plate.meanTemperature() + "\n";
        if (rank == 0) {
          Files.writeString(Path.of(file), line, StandardOpenOption.APPEND);
        }
      }
    }
    double mean = plate.meanTemperature();
    if (rank == 0) {
      System.out.printf(
          Locale.ROOT,
          "%d x %d plate after %d steps: mean %.9f degrees%n",
          size,
          size,
          steps,
          mean);
    }
    MPI.Finalize();
  }

  private double[][] coldBand() {
    double[][] band = new double[rows + 2][size + 2];
    for (double[] row : band) {
      Arrays.fill(row, AMBIENT);
    }
    if (above == MPI.PROC_NULL) {
      Arrays.fill(band[0], HOT);
    }
    return band;
  }

  private void exchangeHalo() throws MPIException {
    shift(now[1], above, now[rows + 1], below);
    shift(now[rows], below, now[0], above);
  }

  /** Sends and receives in one call, so that neighbours cannot wait for each other. */
  private void shift(double[] out, int to, double[] in, int from) throws MPIException {
    world.sendRecv(
        out, out.length, MPI.DOUBLE, to, HALO_TAG, in, in.length, MPI.DOUBLE, from, HALO_TAG);
  }

  /** Each cell becomes the average of its four neighbours. */
  private void relax() {
    for (int y = 1; y <= rows; y++) {
      double[] up = now[y - 1];
      double[] row = now[y];
      double[] down = now[y + 1];
      double[] result = next[y];
      for (int x = 1; x <= size; x++) {
        result[x] = 0.25 * (up[x] + down[x] + row[x - 1] + row[x + 1]);
      }
    }
    double[][] old = now;
    now = next;
    next = old;
  }

  /** Sums whole nanodegrees, because a sum of doubles depends on how the rows are shared out. */
  private double meanTemperature() throws MPIException {
    long[] mine = {0};
    for (int y = 1; y <= rows; y++) {
      double rowSum = 0;
      for (int x = 1; x <= size; x++) {
        rowSum += now[y][x];
      }
      mine[0] += Math.round(rowSum / size * 1e9);
    }
    long[] total = {0};
    world.allReduce(mine, total, 1, MPI.LONG, MPI.SUM);
    return total[0] / 1e9 / size;
  }
}
