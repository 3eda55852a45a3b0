package org.hawser.system.programs;

import mpi.File;
import mpi.MPI;

/** Leaves three files whose names start with "kept", and none that start with "gone". */
public final class FileNames {
  private FileNames() {}

  public static void main(String[] args) {
    MPI.Init(args);
    for (String ending : new String[] {"", "é", "\udce9"}) {
      new File(MPI.COMM_WORLD, "ufs:kept" + ending, MPI.MODE_CREATE | MPI.MODE_WRONLY).close();
      new File(MPI.COMM_WORLD, "gone" + ending, MPI.MODE_CREATE | MPI.MODE_WRONLY).close();
      File.delete("lustre:gone" + ending);
    }
    MPI.Finalize();
  }
}
