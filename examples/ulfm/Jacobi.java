import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.hawser.mpi.Communicator;
import org.hawser.mpi.RankFailureException;
import org.hawser.mpi.World;

/**
 * Solves a dense system of equations by Jacobi's method, and goes on with the ranks that survive.
 *
 * <pre>
 * ./hawser run -np 4 --with-ft ulfm examples/ulfm/Jacobi.java [SIZE [STEP:RANK]...]
 * </pre>
 *
 * Each STEP:RANK has that rank die at that step; or kill any by hand. Each rank improves its share
 * of the unknowns, and then gets all the others', so any survivor has what is needed to go on. The
 * result is the same to the last bit, whichever ranks die.
 */
public final class Jacobi {
  private static final double TOLERANCE = 1e-10;
  private static final int AS_IF_KILLED = 137;

  private record Progress(int step, int rank) {}

  private final List<String> deaths;
  private final int firstRank;
  private Communicator ranks;
  private double[] x;
  private int step;

  private Jacobi(World world, int size, List<String> deaths) {
    this.deaths = deaths;
    this.firstRank = world.rank();
    this.ranks = world;
    this.x = new double[size];
  }

  public static void main(String[] args) {
    int size = args.length == 0 ? 2000 : Integer.parseInt(args[0]);
    try (World world = World.join()) {
      new Jacobi(world, size, Arrays.stream(args).skip(1).toList()).solve();
    }
  }

  private void solve() {
    while (!ranks.agree(iterate())) {
      ranks = ranks.shrink();
    }
    if (ranks.rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "solved in %d steps, with an error of %.6e; %d ranks are left%n",
          step,
          error(),
          ranks.size());
    }
  }

  /** Returns whether this rank has reached the solution. */
  private boolean iterate() {
    try {
      catchUp();
      while (error() > TOLERANCE) {
        dieIfAsked();
        takeStep();
      }
      return true;
    } catch (RankFailureException e) {
      ranks.revoke(); // Others may be waiting for this rank, which is not going to come.
      return false;
    }
  }

  private void takeStep() {
    double[] share =
        IntStream.range(startOf(ranks.rank()), startOf(ranks.rank() + 1))
            .mapToDouble(this::improved)
            .toArray();
    x = ranks.allGather(share).stream().flatMapToDouble(Arrays::stream).toArray();
    step++;
  }

  private int startOf(int rank) {
    return (int) ((long) x.length * rank / ranks.size());
  }

  /** A step may have succeeded on some ranks only. All go on from the one that has got furthest. */
  private void catchUp() {
    Progress furthest =
        ranks.allReduce(new Progress(step, ranks.rank()), (a, b) -> a.step() >= b.step() ? a : b);
    x = ranks.broadcast(x, furthest.rank());
    step = furthest.step();
  }

  /** The right side is such that every unknown is 1. */
  private double improved(int row) {
    double diagonal = 0;
    double sum = 0;
    for (int column = 0; column < x.length; column++) {
      double entry = column == row ? 0 : 1.0 / (1 + Math.abs(row - column));
      diagonal += 1.05 * entry;
      sum += entry * (1 - x[column]);
    }
    return 1 + sum / diagonal;
  }

  private double error() {
    return Arrays.stream(x).map(value -> Math.abs(value - 1)).max().orElse(0);
  }

  private void dieIfAsked() {
    for (String death : deaths) {
      String[] parts = death.split(":", 2);
      if (step >= Integer.parseInt(parts[0]) && firstRank == Integer.parseInt(parts[1])) {
        Runtime.getRuntime().halt(AS_IF_KILLED);
      }
    }
  }
}
