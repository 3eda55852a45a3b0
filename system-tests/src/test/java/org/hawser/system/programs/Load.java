package org.hawser.system.programs;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Traffic that strains memory. The argument names which. */
public final class Load {
  /** Rank 0 prints "done" after each. */
  public enum Kind {
    /** Rank 1 sends 300 MB in small messages to a rank 0 that starts late. */
    FLOOD,
    /** Every rank sends a large block to every other. */
    ALL_TO_ALL
  }

  private static final int FLOOD_MESSAGES = 75_000;
  private static final int FLOOD_LENGTH = 1_000;
  private static final int BLOCK_LENGTH = 500_000;

  private Load() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    if (Kind.valueOf(args[0]) == Kind.FLOOD) {
      flood(MPI.COMM_WORLD);
    } else {
      allToAll(MPI.COMM_WORLD);
    }
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println("done");
    }
    MPI.Finalize();
  }

  private static void flood(Intracomm world) throws Exception {
    int[] data = new int[FLOOD_LENGTH];
    boolean receives = world.getRank() == 0;
    // Polling for another tag makes the receiver take in whatever it is sent.
    for (int i = 0; receives && i < 500; i++) {
      world.iProbe(1, 1);
      Thread.sleep(1);
    }
    for (int i = 0; i < FLOOD_MESSAGES; i++) {
      if (receives) {
        world.recv(data, data.length, MPI.INT, 1, 0);
        expect(data[data.length - 1], i);
      } else {
        data[data.length - 1] = i;
        world.send(data, data.length, MPI.INT, 0, 0);
      }
    }
  }

  private static void allToAll(Intracomm world) throws MPIException {
    int[] out = new int[BLOCK_LENGTH * world.getSize()];
    int[] in = new int[out.length];
    Arrays.fill(out, world.getRank());
    world.allToAll(out, BLOCK_LENGTH, MPI.INT, in, BLOCK_LENGTH, MPI.INT);
    for (int i = 0; i < in.length; i++) {
      expect(in[i], i / BLOCK_LENGTH);
    }
  }

  private static void expect(int actual, int expected) {
    if (actual != expected) {
      throw new AssertionError(actual + " in place of " + expected);
    }
  }
}
