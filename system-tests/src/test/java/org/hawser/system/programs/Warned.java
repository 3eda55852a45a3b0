package org.hawser.system.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mpi.MPI;
import org.hawser.internal.job.JavaSignals;
import org.hawser.system.time.Delay;

/**
 * As {@code warned.c}. With an argument it appends to that file in every step, and ends by itself.
 */
public final class Warned {
  private static final int STEPS = 400;
  private static final AtomicInteger latest = new AtomicInteger();
  private static final AtomicInteger count = new AtomicInteger();

  private Warned() {}

  public static void main(String[] args) throws Exception {
    Map.of("USR1", 10, "USR2", 12, "TERM", 15)
        .forEach((name, number) ->
            JavaSignals.handle(
                name,
                () -> {
                  count.incrementAndGet();
                  latest.set(number);
                }));
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    MPI.COMM_WORLD.barrier();
    System.out.println("ready");
    int[] all = {0};
    for (int step = 0; all[0] == 0 && (args.length == 0 || step < STEPS); step++) {
      all[0] = latest.get();
      MPI.COMM_WORLD.allReduce(all, 1, MPI.INT, MPI.MIN);
      if (args.length > 0) {
        Files.writeString(
            Path.of(args[0] + rank),
            step + "\n",
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
        Delay.millis(10);
      }
    }
    for (int pause = 0; pause < 15 && all[0] != 0; pause++) {
      Delay.millis(100);
      MPI.COMM_WORLD.barrier();
    }
    System.out.printf("rank %d saved after signal %d, seen %d%n", rank, latest.get(), count.get());
    MPI.Finalize();
  }
}
