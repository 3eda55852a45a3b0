package org.hawser.system.programs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import mpi.File;
import mpi.MPI;

/** Each rank appends as many lines as the second argument says, at the shared pointer. */
public final class Appender {
  private Appender() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    File file = new File(MPI.COMM_WORLD, args[0], MPI.MODE_CREATE | MPI.MODE_WRONLY);
    for (int i = 0; i < Integer.parseInt(args[1]); i++) {
      byte[] line = (MPI.getProcessorName() + " " + i + "\n").getBytes(US_ASCII);
      file.writeShared(line, line.length, MPI.BYTE);
    }
    file.close();
    MPI.Finalize();
  }
}
