package org.hawser.internal.training;

import java.nio.DoubleBuffer;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Makes the calls that most programs make. It is in this jar because the cache only serves a class
 * path that starts like the one that it was recorded with.
 */
public final class TrainingRun {
  private static final int LARGE_LENGTH = 100_000;

  private TrainingRun() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    double start = MPI.wtime();
    int ranks = world.getSize();
    int next = (world.getRank() + 1) % ranks;
    double[] out = new double[LARGE_LENGTH];
    double[] in = new double[LARGE_LENGTH];
    DoubleBuffer direct = MPI.newDoubleBuffer(LARGE_LENGTH);
    for (int count : new int[] {1, LARGE_LENGTH}) {
      Request[] requests = {world.iRecv(direct, count, MPI.DOUBLE, MPI.ANY_SOURCE, 0)};
      world.send(out, count, MPI.DOUBLE, next, 0);
      Request.waitAll(requests);
      world.sendRecv(out, count, MPI.DOUBLE, next, 1, in, count, MPI.DOUBLE, MPI.ANY_SOURCE, 1);
      world.bcast(out, count, MPI.DOUBLE, 0);
      world.reduce(out, in, count, MPI.DOUBLE, MPI.SUM, 0);
      world.allReduce(out, in, count, MPI.DOUBLE, MPI.MAX);
    }
    world.gather(out, 1, MPI.DOUBLE, in, 1, MPI.DOUBLE, 0);
    world.scatter(out, 1, MPI.DOUBLE, in, 1, MPI.DOUBLE, 0);
    world.barrier();
    System.out.printf(Locale.ROOT, "%d ranks took %.3f s%n", ranks, MPI.wtime() - start);
    MPI.Finalize();
  }
}
