package org.hawser.bench;

import java.util.SplittableRandom;
import mpi.Comm;
import mpi.MPI;

/**
 * The messages of a NAS benchmark of class A on two ranks, without its arithmetic. {@code
 * NasTraffic CG|LU} prints the milliseconds of one iteration.
 */
public final class NasTraffic {
  private static final int CG_ROWS = 14_000;
  private static final int CG_STEPS = 25;
  private static final int LU_POINTS = 64;
  private static final int LU_VARIABLES = 5;
  private static final int LU_GHOST_LAYERS = 2;
  private static final int LU_FACE = LU_GHOST_LAYERS * LU_VARIABLES * LU_POINTS * LU_POINTS;
  private static final int TIMED_ITERATIONS = 10;

  private final Comm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final double[] out = new SplittableRandom(rank).doubles(LU_FACE).toArray();
  private final double[] in = new double[LU_FACE];

  private NasTraffic() {}

  public static void main(String[] args) {
    MPI.Init(args);
    NasTraffic traffic = new NasTraffic();
    Runnable iteration = args[0].equals("CG") ? traffic::conjugateGradient : traffic::sweeps;
    for (int i = 0; i < TIMED_ITERATIONS; i++) {
      iteration.run();
    }
    traffic.world.barrier();
    double start = MPI.wtime();
    for (int i = 0; i < TIMED_ITERATIONS; i++) {
      iteration.run();
    }
    if (traffic.rank == 0) {
      System.out.println((MPI.wtime() - start) * 1e3 / TIMED_ITERATIONS);
    }
    MPI.Finalize();
  }

  /** Each step sums half a vector for a product with the matrix, and then two scalars. */
  private void conjugateGradient() {
    for (int step = 0; step < CG_STEPS; step++) {
      exchange(CG_ROWS / 2);
      exchange(1);
      exchange(1);
    }
  }

  /** A wavefront passes one edge of each plane forward and another back; then faces are swapped. */
  private void sweeps() {
    int edge = LU_VARIABLES * (LU_POINTS - 2);
    for (int leader = 0; leader < 2; leader++) {
      for (int plane = 1; plane < LU_POINTS - 1; plane++) {
        if (rank == leader) {
          world.send(out, edge, MPI.DOUBLE, 1 - rank, 0);
        } else {
          world.recv(in, edge, MPI.DOUBLE, leader, 0);
        }
      }
    }
    exchange(LU_FACE);
  }

  private void exchange(int count) {
    world.sendRecv(out, count, MPI.DOUBLE, 1 - rank, 0, in, count, MPI.DOUBLE, 1 - rank, 0);
  }
}
