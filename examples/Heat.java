import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import org.hawser.mpi.Grid;
import org.hawser.mpi.Reduction;
import org.hawser.mpi.World;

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
  private static final int STEPS_PER_LINE = 100;

  private final Grid bands;
  private final int size;
  private final int rows;

  // Rows 1 to rows and columns 1 to size are this rank's. Around them lies the halo, which holds a
  // neighbour's row or an edge of the plate.
  private double[][] now;
  private double[][] next;

  private Heat(Grid bands, int size) {
    this.bands = bands;
    this.size = size;
    rows = size / bands.size() + (bands.rank() < size % bands.size() ? 1 : 0);
    now = coldBand();
    next = coldBand();
  }

  public static void main(String[] args) throws IOException {
    int size = args.length > 0 ? Integer.parseInt(args[0]) : 1000;
    int steps = args.length > 1 ? Integer.parseInt(args[1]) : 3000;
    String file = args.length == 0 ? "heat.csv" : args.length > 2 ? args[2] : "";
    try (World world = World.join()) {
      if (size < world.size()) {
        throw new IllegalArgumentException(
            size + " rows are too few for " + world.size() + " ranks");
      }
      new Heat(world.grid(world.size()), size).run(steps, file);
    }
  }

  private void run(int steps, String file) throws IOException {
    boolean reports = bands.rank() == 0;
    if (reports && !file.isEmpty()) {
      Files.writeString(Path.of(file), "step,degrees\n");
    }
    for (int step = 1; step <= steps; step++) {
      bands.exchangeHalo(now, 1);
      relax();
      if (step % STEPS_PER_LINE == 0 && !file.isEmpty()) {
        String line = step + "," + meanTemperature() + "\n";
        if (reports) {
          Files.writeString(Path.of(file), line, StandardOpenOption.APPEND);
        }
      }
    }
    double mean = meanTemperature();
    if (reports) {
      System.out.printf(
          Locale.ROOT,
          "%d x %d plate after %d steps: mean %.9f degrees%n",
          size,
          size,
          steps,
          mean);
    }
  }

  private double[][] coldBand() {
    double[][] band = new double[rows + 2][size + 2];
    for (double[] row : band) {
      Arrays.fill(row, AMBIENT);
    }
    if (bands.neighbor(0, -1).isEmpty()) {
      Arrays.fill(band[0], HOT);
    }
    return band;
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
  private double meanTemperature() {
    long mine = 0;
    for (int y = 1; y <= rows; y++) {
      double rowSum = 0;
      for (int x = 1; x <= size; x++) {
        rowSum += now[y][x];
      }
      mine += Math.round(rowSum / size * 1e9);
    }
    return bands.allReduce(mine, Reduction.SUM) / 1e9 / size;
  }
}
