package org.hawser.system.programs;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import org.hawser.Replicas;
import org.hawser.system.time.Delay;

/**
 * What programs do outside MPI without a thought of replicas. The argument names the case. The job
 * lasts until its input ends, so that a kill cannot come too late.
 */
public final class Habits {
  /** Those that take a while print "ready" on the way. */
  public enum Case {
    CHECKPOINT,
    SHUFFLE,
    SKIP_DONE,
    SPLIT_BRAIN,
    SEED_LOOP,
    EMPTY_CHUNK,
    /** A pool's threads each write a file, and a shutdown hook appends, with no Finalize. */
    POOL_AND_HOOK,
    /** Appends on a thread that the JDK starts when a child has ended. */
    AFTER_CHILD,
    /** Each step overwrites the same 4 MiB, through MPI-IO in one file and plainly in another. */
    OVERWRITE
  }

  private Habits() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    switch (Case.valueOf(args[0])) {
      case CHECKPOINT -> checkpoint(world);
      case SHUFFLE -> shuffle(world);
      case SKIP_DONE -> skipDone(world);
      case SPLIT_BRAIN -> {
        Object[] drawn = {new Random().nextInt() + " " + UUID.randomUUID()};
        world.Bcast(drawn, 0, 1, MPI.OBJECT, 0);
        IO.println(drawn[0]);
      }
      case SEED_LOOP -> {
        for (int task = 0; task < 5; task++) {
          IO.println(new Random(Replicas.seed()).nextLong());
        }
      }
      case EMPTY_CHUNK -> emptyChunk(world);
      case POOL_AND_HOOK -> {
        poolAndHook();
        System.in.readAllBytes();
        return;
      }
      case AFTER_CHILD -> {
        FutureTask<Path> task = new FutureTask<>(() -> append("all", "ended\n"));
        Process child = new ProcessBuilder("cat").start();
        CompletableFuture<Void> ran = child.onExit().thenRunAsync(task);
        child.getOutputStream().close();
        ran.join();
        task.get();
      }
      case OVERWRITE -> overwrite(world, Boolean.parseBoolean(args[1]));
    }
    System.in.readAllBytes();
    MPI.Finalize();
  }

  private static void checkpoint(Intracomm world) throws Exception {
    for (int step = 1; step <= 100; step++) {
      int[] sum = {step};
      world.allReduce(sum, 1, MPI.INT, MPI.SUM);
      if (world.getRank() == 0) {
        Files.writeString(Path.of("c.tmp"), (sum[0] + "\n").repeat(1 << 16));
        Files.move(Path.of("c.tmp"), Path.of("c.bin"), StandardCopyOption.ATOMIC_MOVE);
        sayIfReady(step == 30);
      }
      Delay.millis(5);
    }
  }

  private static void shuffle(Intracomm world) throws Exception {
    List<Integer> tasks = new ArrayList<>(IntStream.range(0, 100).boxed().toList());
    Collections.shuffle(tasks);
    Set<Integer> seen = new TreeSet<>();
    for (int own : tasks) {
      int[] task = {own};
      world.bcast(task, 1, MPI.INT, 0);
      seen.add(task[0]);
      sayIfReady(world.getRank() == 1 && seen.size() == 30);
      Delay.millis(10);
    }
    if (world.getRank() == 1) {
      IO.println("distinct " + seen.size());
    }
  }

  private static void skipDone(Intracomm world) throws Exception {
    long[] sums = new long[2];
    for (int task = world.getRank(); task < 20; task += world.getSize()) {
      Path result = Path.of("task" + task + ".out");
      if (!Files.exists(result)) {
        Files.writeString(result, "" + task * task);
        sums[0]++;
        sums[1] += (long) task * task;
      }
    }
    world.allReduce(sums, 2, MPI.LONG, MPI.SUM);
    if (world.getRank() == 0) {
      IO.println("computed " + sums[0] + ", sum " + sums[1]);
    }
  }

  private static void emptyChunk(Intracomm world) {
    for (int rank = 1; world.Rank() == 0 && rank < 4; rank++) {
      world.Send(new int[5], 2 * rank, Math.clamp(5 - 2L * rank, 0, 2), MPI.INT, rank, 0);
    }
    if (world.Rank() != 0) {
      IO.println(world.Recv(new int[2], 0, 2, MPI.INT, 0, 0).Get_count(MPI.INT));
    }
  }

  private static void poolAndHook() throws Exception {
    Callable<Path> farewell = () -> append("all", "bye\n");
    Runtime.getRuntime().addShutdownHook(new Thread(new FutureTask<>(farewell)));
    try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
      List<Future<?>> tasks = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        int task = i;
        tasks.add(
            pool.submit(() -> {
              append("task" + task, task + "\n");
              Delay.millis(15);
              return Files.move(Path.of("task" + task), Path.of("done" + task));
            }));
      }
      for (int i = 0; i < tasks.size(); i++) {
        append("all", Files.readString((Path) tasks.get(i).get()));
        sayIfReady(i == 30);
      }
    }
  }

  private static Path append(String name, String text) throws Exception {
    return Files.writeString(
        Path.of(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private static void overwrite(Intracomm world, boolean locks) throws Exception {
    FileChannel guard =
        FileChannel.open(Path.of("guard"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (locks) {
      guard.lock();
    }
    mpi.File file = new mpi.File(world, "parallel", MPI.MODE_CREATE | MPI.MODE_RDWR);
    byte[] state = new byte[4 << 20];
    for (int step = 1; step <= 100; step++) {
      Arrays.fill(state, (byte) step);
      file.writeAt(0, state, state.length, MPI.BYTE);
      Files.write(Path.of("plain"), state);
      sayIfReady(step == 5);
    }
    file.close();
    guard.close();
  }

  private static void sayIfReady(boolean isReady) {
    if (isReady) {
      IO.println("ready");
    }
  }
}
