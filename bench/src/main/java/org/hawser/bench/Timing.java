package org.hawser.bench;

import java.util.Arrays;
import mpi.MPI;

/** Times work that all ranks do together. timing.h does the same for C. */
final class Timing {
  static final int BATCHES = 7;

  static final double BATCH_SECONDS = 0.02;
  private static final int MOST_GROWTH = 8;

  /** One stalled batch must not leave the next ones too short to time. */
  private static final double LEAST_GROWTH = 0.5;

  private Timing() {}

  static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalStateException(problem);
    }
  }

  /** The time of the slowest rank, which all ranks get. */
  static double secondsOf(Runnable work, int repeats) {
    MPI.COMM_WORLD.barrier();
    double start = MPI.wtime();
    repeat(work, repeats);
    return greatestOverRanks(MPI.wtime() - start);
  }

  /** Starts with batches of {@code repeats}, and returns how many make one of the usual length. */
  static int runFor(double duration, Runnable work, int repeats) {
    for (double spent = 0; spent < duration; ) {
      double seconds = secondsOf(work, repeats);
      repeats =
          (int) (repeats * Math.clamp(BATCH_SECONDS / seconds, LEAST_GROWTH, MOST_GROWTH)) + 1;
      spent += seconds;
    }
    return repeats;
  }

  /** The seconds of one call, in the median batch. */
  static double medianSeconds(Runnable work, int batches, int repeats) {
    double[] seconds = new double[batches];
    for (int batch = 0; batch < batches; batch++) {
      seconds[batch] = secondsOf(work, repeats);
    }
    Arrays.sort(seconds);
    return seconds[batches / 2] / repeats;
  }

  static double greatestOverRanks(double own) {
    double[] greatest = new double[1];
    MPI.COMM_WORLD.allReduce(new double[] {own}, greatest, 1, MPI.DOUBLE, MPI.MAX);
    return greatest[0];
  }

  /** Prints a line once for the job. */
  static void report(Object line) {
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println(line);
    }
  }

  private static void repeat(Runnable work, int repeats) {
    for (int i = 0; i < repeats; i++) {
      work.run();
    }
  }
}
