import java.util.List;
import java.util.stream.LongStream;
import org.hawser.mpi.RankPool;

/**
 * Counts the primes below a limit, with a pool that hands out tasks to whichever worker is free.
 *
 * <pre>
 * ./hawser run -np 4 examples/TaskFarm.java [LIMIT]
 * </pre>
 *
 * Kill any rank but 0: its task runs again, and it is replaced. {@code --replicas 2} protects rank
 * 0 too.
 */
public final class TaskFarm {
  private static final long NUMBERS_PER_TASK = 50_000;

  private TaskFarm() {}

  public static void main(String[] args) {
    long limit = args.length > 0 ? Long.parseLong(args[0]) : 10_000_000;
    RankPool.run(pool -> {
      List<Long> starts =
          LongStream.iterate(0, from -> from < limit, from -> from + NUMBERS_PER_TASK)
              .boxed()
              .toList();
      List<Long> counts =
          pool.map(starts, from -> countPrimes(from, Math.min(from + NUMBERS_PER_TASK, limit)));
      System.out.println(counts.stream().reduce(0L, Long::sum) + " primes below " + limit);
    });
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
