package snippets;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.hawser.mpi.Communicator;
import org.hawser.mpi.Grid;
import org.hawser.mpi.RankFailureException;
import org.hawser.mpi.RankPool;
import org.hawser.mpi.Reduction;
import org.hawser.mpi.Slice;
import org.hawser.mpi.TypeOf;
import org.hawser.mpi.World;

/** The code that the Javadoc of {@code org.hawser.mpi} shows. It is here to be compiled. */
final class Snippets {
  record Hit(String name, double score) {}

  private Snippets() {}

  static void world() {
    // @start region=world
    try (World world = World.join()) {
      long total = world.allReduce((long) world.rank(), Reduction.SUM);
      IO.println("rank " + world.rank() + " of " + world.size() + " has " + total);
    }
    // @end
  }

  static void channel(World world) {
    // @start region=channel
    if (world.rank() == 0) {
      world.send(new Hit("first", 0.9), 1);
      world.tag(7).send(new double[] {1, 2, 3}, 1);
    } else if (world.rank() == 1) {
      CompletableFuture<double[]> numbers = world.tag(7).receiveAsync(0);
      Hit hit = world.tag(0).receive(0);
      IO.println(hit.name() + " came with " + numbers.join().length + " numbers");
    }
    // @end
  }

  static void collectives(World world, Hit own) {
    // @start region=collectives
    List<String> hosts = world.allGather(world.hostName());
    Hit best = world.allReduce(own, (a, b) -> a.score() >= b.score() ? a : b);
    world.reduce(own.score(), Reduction.SUM, 0).ifPresent(IO::println);
    // @end
    IO.println(hosts + " " + best);
  }

  static void slice(World world, double[] cells) {
    // @start region=slice
    if (world.rank() == 0) {
      world.send(Slice.of(cells, 0, 100), 1);
    } else if (world.rank() == 1) {
      world.receiveInto(Slice.of(cells, 100, 200), 0);
    }
    // @end
  }

  static void typeOf(World world) {
    // @start region=type-of
    List<Hit> hits = world.receive(0, new TypeOf<List<Hit>>() {});
    // @end
    IO.println(hits);
  }

  static void grid(World world) {
    // @start region=grid
    Grid grid = world.torus(0, 0);
    double[][] block = new double[100 + 2][100 + 2];
    grid.exchangeHalo(block, 1);
    // @end
  }

  static void shrink(World world, double own) {
    // @start region=shrink
    Communicator ranks = world;
    while (true) {
      try {
        double sum = ranks.allReduce(own, Reduction.SUM);
        if (ranks.agree(true)) {
          IO.println(sum);
          break;
        }
      } catch (RankFailureException e) {
        ranks.revoke();
        ranks.agree(false);
      }
      ranks = ranks.shrink();
    }
    // @end
  }

  static void pool(long n) {
    // @start region=pool
    RankPool.run(pool -> {
      CompletableFuture<Long> square = pool.submit(() -> n * n);
      List<Integer> lengths = pool.map(List.of("a", "bb"), String::length);
      IO.println(square.join() + " " + lengths);
    });
    // @end
  }
}
