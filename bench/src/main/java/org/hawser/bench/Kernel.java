package org.hawser.bench;

import mpi.Intracomm;
import mpi.MPI;

/** The core of an application. Each has a twin of its name in C, line for line. */
abstract class Kernel {
  final Intracomm world = MPI.COMM_WORLD;
  final int rank = world.getRank();
  final int ranks = world.getSize();
  final int below = rank > 0 ? rank - 1 : MPI.PROC_NULL;
  final int above = rank < ranks - 1 ? rank + 1 : MPI.PROC_NULL;

  /** Solves the problem from its start. */
  abstract void solve();

  /** Throws if the last solution is wrong, and returns a digest to compare between languages. */
  abstract double check();

  final double sumOverRanks(double own) {
    double[] sum = new double[1];
    world.allReduce(new double[] {own}, sum, 1, MPI.DOUBLE, MPI.SUM);
    return sum[0];
  }

  final void shift(Object out, int to, Object in, int from, int count) {
    world.sendRecv(out, count, MPI.DOUBLE, to, 0, in, count, MPI.DOUBLE, from, 0);
  }
}
