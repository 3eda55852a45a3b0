package org.hawser.system.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.Comm;
import mpi.MPI;

/**
 * Rank 0 sends 16 MiB of numbers below the first argument, again and again until the file named by
 * the second exists. Rank 1 prints "whole" for each message that is.
 */
public final class Bulk {
  private static final int LENGTH = 4 << 20;

  private Bulk() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int[] received = new int[LENGTH];
    boolean isLast = false;
    for (int round = 0; !isLast; round++) {
      int[] data = new SplittableRandom(round).ints(LENGTH, 0, Integer.parseInt(args[0])).toArray();
      if (world.getRank() == 0) {
        isLast = Files.exists(Path.of(args[1]));
        world.send(data, LENGTH, MPI.INT, 1, isLast ? 1 : 0);
      } else {
        isLast = world.recv(received, LENGTH, MPI.INT, 0, MPI.ANY_TAG).getTag() == 1;
        System.out.println(Arrays.equals(received, data) ? "whole" : "damaged");
      }
    }
    MPI.Finalize();
  }
}
