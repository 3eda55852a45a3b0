import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/**
 * Counts the primes below a limit, with a farmer that hands out tasks to whichever worker is free.
 *
 * <pre>
 * ./hawser run -np 4 --replicas 2 examples/TaskFarm.java [LIMIT]
 * </pre>
 *
 * Which worker answers {@code ANY_SOURCE} next depends on timing. Hawser makes the farmer's
 * replicas agree on it, so either can carry on alone. {@code --replicate 0} protects only the
 * farmer.
 */
public final class TaskFarm {
  private static final int FARMER = 0;
  private static final int TASK_TAG = 1;
  private static final int STOP_TAG = 2;
  private static final int RESULT_TAG = 3;
  private static final long NUMBERS_PER_TASK = 50_000;

  private TaskFarm() {}

  public static void main(String[] args) throws MPIException {
    args = MPI.Init(args);
    long limit = args.length > 0 ? Long.parseLong(args[0]) : 10_000_000;
    Intracomm world = MPI.COMM_WORLD;
    if (world.getRank() == FARMER) {
      long primes = world.getSize() == 1 ? countPrimes(0, limit) : farm(world, limit);
      System.out.println(primes + " primes below " + limit);
    } else {
      work(world);
    }
    MPI.Finalize();
  }

  /** Answers each result with the next task, or with the word to stop. */
  private static long farm(Intracomm world, long limit) throws MPIException {
    long primes = 0;
    long next = 0;
    long[] result = new long[1];
    for (int workers = world.getSize() - 1; workers > 0; ) {
      Status status = world.recv(result, 1, MPI.LONG, MPI.ANY_SOURCE, RESULT_TAG);
      primes += result[0];
      if (next < limit) {
        long[] range = {next, Math.min(next + NUMBERS_PER_TASK, limit)};
        world.send(range, 2, MPI.LONG, status.getSource(), TASK_TAG);
        next = range[1];
      } else {
        world.send(new long[0], 0, MPI.LONG, status.getSource(), STOP_TAG);
        workers--;
      }
    }
    return primes;
  }

  /** Starts with an empty range, whose result asks for the first real task. */
  private static void work(Intracomm world) throws MPIException {
    long[] range = {0, 0};
    do {
      long[] result = {countPrimes(range[0], range[1])};
      world.send(result, 1, MPI.LONG, FARMER, RESULT_TAG);
    } while (world.recv(range, 2, MPI.LONG, FARMER, MPI.ANY_TAG).getTag() == TASK_TAG);
  }

  private static long countPrimes(long from, long to) {
    long count = 0;
    for (long n = from; n < to; n++) {
      if (isPrime(n)) {
        count++;
      }
    }
    return count;
  }

  private static boolean isPrime(long n) {
    if (n % 2 == 0) {
      return n == 2;
    }
    for (long divisor = 3; divisor * divisor <= n; divisor += 2) {
      if (n % divisor == 0) {
        return false;
      }
    }
    return n > 1;
  }
}
