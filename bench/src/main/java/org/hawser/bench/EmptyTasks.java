package org.hawser.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.hawser.mpi.RankPool;

/**
 * {@code EmptyTasks COUNT} prints the microseconds for each task of a new pool, as objects.py does.
 */
public final class EmptyTasks {
  private EmptyTasks() {}

  public static void main(String[] args) {
    int count = Integer.parseInt(args[0]);
    RankPool.run(pool -> {
      pool.submit(() -> 0).join();
      long start = System.nanoTime();
      List<CompletableFuture<Integer>> futures = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        futures.add(pool.submit(() -> 0));
      }
      futures.forEach(CompletableFuture::join);
      IO.println((System.nanoTime() - start) / 1e3 / count);
    });
  }
}
