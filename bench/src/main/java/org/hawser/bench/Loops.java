package org.hawser.bench;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;
import mpi.Request;

/** The loops of loops.c: {@code Loops NAME BYTES REPEATS} prints microseconds per operation. */
public final class Loops {
  private static final int WARM_BATCHES = 6;
  private static final int TIMED_BATCHES = 7;
  private static final int IN_FLIGHT = 64;

  private final Comm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int count;
  private final double[] data;
  private final double[] result;

  Loops(int bytes) {
    count = bytes / Double.BYTES;
    data = new double[count];
    Arrays.setAll(data, at -> at);
    result = data.clone();
  }

  public static void main(String[] args) {
    MPI.Init(args);
    Loops loops = new Loops(Integer.parseInt(args[1]));
    int repeats = Integer.parseInt(args[2]);
    double seconds =
        switch (args[0]) {
          case "ping-pong" -> loops.medianSeconds(loops::pingPong, repeats) / 2;
          case "stream" -> loops.medianSeconds(loops.stream(), repeats) / IN_FLIGHT;
          case "barrier" -> loops.medianSeconds(loops.world::barrier, repeats);
          case "allreduce" -> loops.medianSeconds(loops::allReduce, repeats);
          default -> throw new IllegalArgumentException("no loop is called " + args[0]);
        };
    if (loops.rank == 0) {
      System.out.println(seconds * 1e6 / repeats);
    }
    MPI.Finalize();
  }

  /** The reply is the data just received, so that no copy finds its source in its own cache. */
  void pingPong() {
    if (rank == 0) {
      world.send(data, count, MPI.DOUBLE, 1, 0);
      world.recv(data, count, MPI.DOUBLE, 1, 0);
    } else {
      world.recv(data, count, MPI.DOUBLE, 0, 0);
      world.send(data, count, MPI.DOUBLE, 0, 0);
    }
  }

  private Runnable stream() {
    Request[] requests = new Request[IN_FLIGHT];
    DoubleBuffer[] buffers = new DoubleBuffer[IN_FLIGHT];
    Arrays.setAll(buffers, _ -> DoubleBuffer.wrap(data.clone()));
    return () -> {
      for (int i = 0; i < IN_FLIGHT; i++) {
        requests[i] =
            rank == 0
                ? world.iSend(buffers[i], count, MPI.DOUBLE, 1, 0)
                : world.iRecv(buffers[i], count, MPI.DOUBLE, 0, 0);
      }
      Request.waitAll(requests);
      if (rank == 0) {
        world.recv(result, 0, MPI.DOUBLE, 1, 1);
      } else {
        world.send(result, 0, MPI.DOUBLE, 0, 1);
      }
    };
  }

  private void allReduce() {
    world.allReduce(data, result, count, MPI.DOUBLE, MPI.SUM);
  }

  private double medianSeconds(Runnable loop, int repeats) {
    double[] seconds = new double[WARM_BATCHES + TIMED_BATCHES];
    for (int batch = 0; batch < seconds.length; batch++) {
      world.barrier();
      double start = MPI.wtime();
      repeat(loop, repeats);
      seconds[batch] = MPI.wtime() - start;
    }
    Arrays.sort(seconds, WARM_BATCHES, seconds.length);
    return seconds[WARM_BATCHES + TIMED_BATCHES / 2];
  }

  private static void repeat(Runnable loop, int repeats) {
    for (int i = 0; i < repeats; i++) {
      loop.run();
    }
  }
}
