package org.hawser.system.programs;

import java.nio.LongBuffer;
import java.util.Arrays;
import mpi.MPI;
import mpi.Win;

/**
 * Every rank draws tickets from rank 0, and adds each to all of a long block there, under a lock.
 * The argument names the processes that are killed meanwhile.
 */
public final class WindowTraffic {
  public static final int ROUNDS = 60;

  private static final int BLOCK = 20_000;

  private WindowTraffic() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Assassin assassin = new Assassin(args[0]);
    LongBuffer memory = MPI.newLongBuffer(1 + BLOCK);
    Win win = new Win(memory, 1 + BLOCK, 1, MPI.INFO_NULL, MPI.COMM_WORLD);
    long[] block = new long[BLOCK];
    for (int round = 0; round < ROUNDS; round++) {
      if (round == ROUNDS / 4) {
        assassin.strike();
      }
      LongBuffer ticket = LongBuffer.allocate(1);
      win.lock(MPI.LOCK_SHARED, 0, 0);
      win.fetchAndOp(LongBuffer.wrap(new long[] {1}), ticket, MPI.LONG, 0, 0, MPI.SUM);
      win.unlock(0);

      win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      win.rGet(LongBuffer.wrap(block), BLOCK, MPI.LONG, 0, 1, BLOCK, MPI.LONG).waitFor();
      Arrays.setAll(block, i -> block[i] + ticket.get(0));
      win.put(LongBuffer.wrap(block), BLOCK, MPI.LONG, 0, 1, BLOCK, MPI.LONG);
      win.unlock(0);
    }
    assassin.awaitDeath();
    win.fence(0);
    if (MPI.COMM_WORLD.getRank() == 0) {
      memory.get(1, block);
      System.out.println(
          memory.get(0) + " " + Arrays.toString(Arrays.stream(block).distinct().toArray()));
    }
    // The window is never freed.
    MPI.Finalize();
  }
}
