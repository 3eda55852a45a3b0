package org.hawser.system.programs;

import java.util.Arrays;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;

/**
 * The ranks fill the file {@code grid} through interleaved views, note each round in {@code log} at
 * the shared pointer, and read their parts back. The argument names the processes that are killed
 * meanwhile.
 */
public final class FileTraffic {
  public static final int ROUNDS = 40;
  public static final int INTS_PER_ROUND = 10_000;

  private FileTraffic() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Assassin assassin = new Assassin(args[0]);
    int rank = MPI.COMM_WORLD.getRank();
    int size = MPI.COMM_WORLD.getSize();
    int mode = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR;
    File grid = new File(MPI.COMM_WORLD, "grid", mode);
    File log = new File(MPI.COMM_WORLD, "log", mode);
    Datatype column = Datatype.createResized(MPI.INT, 0, 4 * size);
    column.commit();
    grid.setView(4L * rank, MPI.INT, column, "external32");
    log.setView(0, MPI.INT, MPI.INT, "external32");

    int[] mine = new int[ROUNDS * INTS_PER_ROUND];
    Arrays.setAll(mine, i -> i * size + rank);
    for (int round = 0; round < ROUNDS; round++) {
      if (round == ROUNDS / 4) {
        assassin.strike();
      }
      grid.writeAll(MPI.slice(mine, round * INTS_PER_ROUND), INTS_PER_ROUND, MPI.INT);
      log.writeShared(new int[] {round * size + rank}, 1, MPI.INT);
    }
    int[] read = new int[mine.length + 1];
    int count = grid.readAt(0, read, read.length, MPI.INT).getCount(MPI.INT);
    assassin.awaitDeath();
    System.out.println(Arrays.equals(read, 0, count, mine, 0, mine.length) ? "same" : "different");
    grid.close();
    // The log is never closed.
    MPI.Finalize();
  }
}
