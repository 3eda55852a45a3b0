package org.hawser.bench;

import mpi.Comm;
import mpi.MPI;

/** {@code Farm TASKS}: rank 0 answers whichever worker is free with a task of a millisecond. */
public final class Farm {
  /** A step is six instructions that wait for each other, so this is 1 ms at 3 GHz. */
  private static final int STEPS_PER_TASK = 500_000;

  private static final long NO_TASK = 0;

  private Farm() {}

  public static void main(String[] args) {
    MPI.Init(args);
    if (MPI.COMM_WORLD.getRank() == 0) {
      farm(MPI.COMM_WORLD, Integer.parseInt(args[0]));
    } else {
      work(MPI.COMM_WORLD);
    }
    MPI.Finalize();
  }

  private static void farm(Comm world, long tasks) {
    long[] result = new long[2];
    long left = tasks;
    long sumOfDone = 0;
    for (int workers = world.getSize() - 1; workers > 0; ) {
      int worker = world.recv(result, 2, MPI.LONG, MPI.ANY_SOURCE, 0).getSource();
      sumOfDone += result[0];
      world.send(new long[] {left}, 1, MPI.LONG, worker, 0);
      if (left == NO_TASK) {
        workers--;
      } else {
        left--;
      }
    }
    Timing.require(sumOfDone == tasks * (tasks + 1) / 2, "not every task was done once");
  }

  private static void work(Comm world) {
    long[] task = {NO_TASK};
    do {
      world.send(new long[] {task[0], scramble(task[0], STEPS_PER_TASK)}, 2, MPI.LONG, 0, 0);
      world.recv(task, 1, MPI.LONG, 0, MPI.ANY_TAG);
    } while (task[0] != NO_TASK);
  }

  static long scramble(long seed, int steps) {
    long state = seed;
    for (int step = 0; step < steps; step++) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    return state;
  }
}
