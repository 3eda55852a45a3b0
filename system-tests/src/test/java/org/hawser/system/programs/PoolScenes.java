package org.hawser.system.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.FileNotFoundException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hawser.mpi.MessageException;
import org.hawser.mpi.RankFailureException;
import org.hawser.mpi.RankPool;
import org.hawser.mpi.Reduction;
import org.hawser.mpi.World;
import org.hawser.system.time.Await;
import org.hawser.system.time.Delay;

/** Programs with pools. */
public final class PoolScenes {
  public enum Scene {
    /** What an executor must do, with no death. */
    CALLS,
    /** 10,000 tasks, of which each 500 wait until the file has one more byte. */
    SOAK,
    KILLER,
    /** A worker dies in the second of three pools. */
    SEVERAL,
    /** A worker dies, in a program that has used MPI before. */
    AFTER_WORLD,
    BODY_THROWS,
    /** Rank 1 throws once the pool is over. */
    THROWS_AFTER
  }

  private static final class Unserializable extends Exception {
    private static final long serialVersionUID = 1;

    @SuppressWarnings({"serial", "unused"})
    private final Thread thread = Thread.currentThread();
  }

  private record Context(int line) implements Serializable {}

  private static final class ParseFailure extends Exception {
    private static final long serialVersionUID = 1;

    final Context context = new Context(7);
  }

  private record Doubler(int number) implements Callable<Integer> {
    @Override
    public Integer call() {
      return 2 * number;
    }
  }

  /** Each rank sets it before the pool. */
  private static int offset;

  private int factor = 1;

  private PoolScenes() {}

  public static void main(String[] args) throws Exception {
    offset = 1_000_000;
    switch (Scene.valueOf(args[0])) {
      case CALLS -> RankPool.run(pool -> new PoolScenes().check(pool, Path.of(args[1])));
      case SOAK -> RankPool.run(pool -> soak(pool, Path.of(args[1])));
      case KILLER -> RankPool.run(PoolScenes::runKiller);
      case SEVERAL -> {
        for (int round = 0; round < 3; round++) {
          Path mark = Path.of(args[1]);
          boolean kills = round == 1;
          RankPool.run(pool -> IO.println(pool.submit(() -> dieOnce(kills, mark)).join()));
        }
      }
      case AFTER_WORLD -> {
        try (World world = World.join()) {
          offset = world.allReduce(1, Reduction.SUM);
          Path mark = Path.of(args[1]);
          RankPool.run(pool ->
              IO.println(pool.submit(() -> dieOnce(true, mark)).join() + " " + pool.workers()));
        }
      }
      case BODY_THROWS ->
          RankPool.run(pool -> {
            var _ = pool.submit(PoolScenes::neverEnd);
            throw new FileNotFoundException("from the body");
          });
      case THROWS_AFTER -> {
        RankPool.run(_ -> {});
        assertThat(Processes.ownRank()).as("thrown afterwards").isNotEqualTo(1);
      }
    }
  }

  private static boolean neverEnd() throws InterruptedException {
    Delay.untilKilled();
    return true;
  }

  private static int dieOnce(boolean kills, Path mark) throws Exception {
    if (kills && mark.toFile().createNewFile()) {
      Runtime.getRuntime().halt(137);
    }
    return offset;
  }

  private static void soak(RankPool pool, Path gate) throws Exception {
    AtomicInteger results = new AtomicInteger();
    List<CompletableFuture<Integer>> futures = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      int number = i;
      if (i % 500 == 250) {
        IO.println("at " + i);
        Await.inRank("a kill", () -> Files.size(gate) > number / 500);
      }
      futures.add(
          pool.submit(
                  () -> {
                    Delay.millis(number % 2);
                    return offset + number;
                  })
              .whenComplete((_, _) -> results.incrementAndGet()));
    }
    assertThat(futures)
        .map(CompletableFuture::join)
        .isEqualTo(IntStream.range(offset, offset + 10_000).boxed().toList());
    IO.println(results + " results from " + pool.workers() + " workers");
  }

  private static void runKiller(RankPool pool) {
    CompletableFuture<?> killer = pool.submit(() -> System.exit(0));
    assertThat(pool.map(List.of(1, 2, 3, 4), number -> -number)).containsExactly(-1, -2, -3, -4);
    assertThatThrownBy(killer::join)
        .cause()
        .isInstanceOf(RankFailureException.class)
        .hasMessageMatching(".*ranks \\[\\d, \\d, \\d] died.*");
    IO.println(pool.submit(() -> offset).join());
  }

  private int scaled(int number) {
    return factor * number;
  }

  private void check(RankPool pool, Path mark) throws Exception {
    factor = 3;
    List<Integer> numbers = IntStream.range(0, 200).boxed().toList();
    assertThat(pool.submit(() -> scaled(2) + offset).get()).isEqualTo(1_000_006);
    assertThat(pool.map(numbers, this::scaled))
        .isEqualTo(numbers.stream().map(this::scaled).toList());
    assertThat(pool.streamUnordered(numbers, number -> number))
        .containsExactlyInAnyOrderElementsOf(numbers);
    assertThat(pool.submit(() -> new double[1 << 20]).join()).hasSize(1 << 20);
    checkBounds(pool);
    if (pool.workers() > 1) {
      checkThatALongTaskHoldsUpNoOthers(pool, mark.toString());
    }
    checkFailures(pool);
    checkAsExecutor(pool);
    IO.println("passed");
  }

  /** It comes amid short ones, and so in a batch. It ends only once they all have. */
  private static void checkThatALongTaskHoldsUpNoOthers(RankPool pool, String mark)
      throws Exception {
    int count = Boolean.getBoolean("has.twins") ? 20 : 5_000;
    List<CompletableFuture<Integer>> futures = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      boolean isLong = i == count * 3 / 4;
      futures.add(
          pool.submit(() -> {
            if (isLong) {
              Await.inRank("the others' results", () -> Files.exists(Path.of(mark)));
            }
            return 1;
          }));
    }
    CompletableFuture<Integer> longOne = futures.remove(count * 3 / 4);
    futures.forEach(CompletableFuture::join);
    Files.createFile(Path.of(mark));
    assertThat(longOne.join()).isEqualTo(1);
  }

  private static void checkBounds(RankPool pool) {
    AtomicInteger taken = new AtomicInteger();
    Iterable<Integer> endless = () -> Stream.generate(taken::getAndIncrement).iterator();
    try (Stream<byte[]> large = pool.stream(endless, _ -> new byte[8 << 20])) {
      assertThat(large.limit(3).count()).isEqualTo(3);
    }
    assertThat(taken.get()).isBetween(3, 12);
  }

  private static void checkFailures(RankPool pool) {
    assertThatThrownBy(pool.submit(() -> fail(new FileNotFoundException("remote")))::get)
        .cause()
        .isInstanceOf(FileNotFoundException.class)
        .hasStackTraceContaining("PoolWorker");
    assertThatThrownBy(pool.submit(() -> fail(new ParseFailure()))::get)
        .cause()
        .isInstanceOfSatisfying(ParseFailure.class, e -> assertThat(e.context.line()).isEqualTo(7));
    assertThatThrownBy(() -> pool.map(List.of(1), _ -> fail(new Unserializable())))
        .cause()
        .hasMessageContaining("PoolScenes$Unserializable")
        .hasStackTraceContaining("PoolWorker");
    assertThatThrownBy(pool.submit(() -> new StringBuilder())::get)
        .cause()
        .isInstanceOf(MessageException.class)
        .hasMessageContainingAll("result", "StringBuilder");
    Thread captured = Thread.currentThread();
    assertThatThrownBy(() -> pool.submit(() -> captured.getName()).join())
        .isInstanceOf(MessageException.class)
        .hasMessageContainingAll("java.lang.Thread cannot travel", "PoolScenes captures");
    Callable<Integer> plain = () -> 1;
    assertThatThrownBy(() -> pool.submit(plain).join()).hasMessageContaining("RankPool.Task");
  }

  private static int fail(Exception thrown) throws Exception {
    throw thrown;
  }

  private static void checkAsExecutor(RankPool pool) throws Exception {
    List<Doubler> tasks = List.of(new Doubler(1), new Doubler(2));
    assertThat(pool.invokeAll(tasks)).map(future -> future.get()).containsExactly(2, 4);
    if (!Boolean.getBoolean("has.twins")) {
      assertThat(pool.invokeAny(tasks)).isIn(2, 4);
      assertThat(pool.submit(() -> 1).thenApply(one -> pool.submit(() -> one + 1).join()).join())
          .isEqualTo(2);
    }
    CompletionService<Integer> service = new ExecutorCompletionService<>(pool);
    var _ = service.submit(new Doubler(4));
    assertThat(service.take().get()).isEqualTo(8);
    pool.close();
    assertThat(pool.isTerminated()).isTrue();
    assertThatThrownBy(() -> pool.submit(() -> 1).join())
        .isInstanceOf(RejectedExecutionException.class);
  }
}
