package org.hawser.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;

/** Starts and ends. With an argument, rank 0 then prints its peak resident memory in megabytes. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) throws IOException {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    MPI.Finalize();
    if (rank == 0 && args.length > 0) {
      System.out.println(megabytes("VmHWM"));
    }
  }

  /** A field of this process's status in Linux. */
  static double megabytes(String field) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
      if (line.startsWith(field + ":")) {
        return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
      }
    }
    throw new IOException("the status of a process has no " + field);
  }
}
