package org.hawser.system.programs;

import mpi.Intercomm;
import mpi.MPI;

/** Spawns one process, which hears from every parent. */
public final class Spreader {
  private Spreader() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    int[] value = {MPI.COMM_WORLD.getRank()};
    if (args.length == 0) {
      String[] arguments = {Spreader.class.getName(), "child"};
      Intercomm child = MPI.COMM_WORLD.spawn("java", arguments, 1, MPI.INFO_NULL, 0, null);
      child.send(value, 1, MPI.INT, 0, 0);
      child.disconnect();
    } else {
      Intercomm parents = Intercomm.getParent();
      for (int parent = 0; parent < parents.getRemoteSize(); parent++) {
        parents.recv(value, 1, MPI.INT, parent, 0);
        System.out.println(MPI.getProcessorName() + " heard " + value[0]);
      }
      parents.disconnect();
    }
    MPI.Finalize();
  }
}
