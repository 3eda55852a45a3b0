import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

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

  private final List<String> deaths;
  private Intracomm comm = MPI.COMM_WORLD.shrink();
  private double[] x;
  private int step;

  private Jacobi(int size, List<String> deaths) {
    this.deaths = deaths;
    this.x = new double[size];
  }

  public static void main(String[] args) throws MPIException {
    List<String> words = List.of(MPI.Init(args));
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    int size = words.isEmpty() ? 2000 : Integer.parseInt(words.getFirst());
    new Jacobi(size, words.subList(Math.min(1, words.size()), words.size())).solve();
    MPI.Finalize();
  }

  private void solve() {
    while (!allAgree(iterate())) {
      Intracomm survivors = comm.shrink();
      comm.free();
      comm = survivors;
    }
    if (comm.getRank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "solved in %d steps, with an error of %.6e; %d ranks are left%n",
          step,
          error(),
          comm.getSize());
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
    } catch (MPIException e) {
      rethrowUnlessFailure(e);
      comm.revoke(); // Others may be waiting for this rank, which is not going to come.
      return false;
    }
  }

  private boolean allAgree(boolean isSolved) {
    try {
      return comm.agree(isSolved ? 1 : 0) == 1;
    } catch (MPIException e) {
      rethrowUnlessFailure(e);
      return false;
    }
  }

  private static void rethrowUnlessFailure(MPIException e) {
    if (e.getErrorClass() != MPI.ERR_PROC_FAILED && e.getErrorClass() != MPI.ERR_REVOKED) {
      throw e;
    }
  }

  /** A call that fails may leave anything in its buffer, so {@code x} changes only afterwards. */
  private void takeStep() {
    int ranks = comm.getSize();
    int[] starts = new int[ranks + 1];
    int[] counts = new int[ranks];
    Arrays.setAll(starts, rank -> (int) ((long) x.length * rank / ranks));
    Arrays.setAll(counts, rank -> starts[rank + 1] - starts[rank]);
    double[] next = new double[x.length];
    for (int row = starts[comm.getRank()]; row < starts[comm.getRank() + 1]; row++) {
      next[row] = improved(row);
    }
    comm.allGatherv(next, counts, starts, MPI.DOUBLE);
    x = next;
    step++;
  }

  /** A step may have succeeded on some ranks only. All go on from the one that has got furthest. */
  private void catchUp() {
    int[] furthest = {step, comm.getRank()};
    comm.allReduce(furthest, 1, MPI.INT2, MPI.MAXLOC);
    double[] next = x.clone();
    comm.bcast(next, next.length, MPI.DOUBLE, furthest[1]);
    x = next;
    step = furthest[0];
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
      if (step >= Integer.parseInt(parts[0])
          && MPI.COMM_WORLD.getRank() == Integer.parseInt(parts[1])) {
        Runtime.getRuntime().halt(AS_IF_KILLED);
      }
    }
  }
}
