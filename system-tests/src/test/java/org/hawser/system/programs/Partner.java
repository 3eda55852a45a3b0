package org.hawser.system.programs;

import mpi.Comm;
import mpi.MPI;

/** The Java half of the C program {@code partner.c}. */
public final class Partner {
  private Partner() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Comm all = MPI.COMM_WORLD.dup();
    double[] sum = {all.getRank() + 0.5};
    all.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
    System.out.println("Java rank " + all.getRank() + " has " + sum[0]);
    MPI.Finalize();
  }
}
