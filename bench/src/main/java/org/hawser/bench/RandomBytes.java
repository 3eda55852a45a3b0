package org.hawser.bench;

import java.util.SplittableRandom;
import mpi.Comm;
import mpi.MPI;

/** {@code RandomBytes BYTES TRIPS} prints the milliseconds of one way, after one untimed trip. */
public final class RandomBytes {
  private RandomBytes() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    byte[] data = new byte[Integer.parseInt(args[0])];
    new SplittableRandom(0).nextBytes(data);
    int trips = Integer.parseInt(args[1]);
    double start = 0;
    for (int way = -2; way < 2 * trips; way++) {
      start = way == 0 ? MPI.wtime() : start;
      if ((way & 1) == world.getRank()) {
        world.send(data, data.length, MPI.BYTE, 1 - world.getRank(), 0);
      } else {
        world.recv(data, data.length, MPI.BYTE, 1 - world.getRank(), 0);
      }
    }
    if (world.getRank() == 0) {
      System.out.println((MPI.wtime() - start) * 1e3 / (2 * trips));
    }
    MPI.Finalize();
  }
}
