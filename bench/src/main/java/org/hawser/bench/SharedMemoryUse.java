package org.hawser.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.SplittableRandom;
import mpi.Comm;
import mpi.MPI;

/** Prints the megabytes of shared memory that a job holds after an alltoall. */
public final class SharedMemoryUse {
  /** More than a ring holds, so that every page that can be touched is. */
  private static final int BLOCK_BYTES = 192 << 10;

  /** The files are sparse and nameless, and Java cannot ask for a file's blocks. */
  private static final String COUNT_BYTES =
      "find /proc/$PPID/fd -lname '/dev/shm/*' | xargs -r du -L -c -B1 | tail -n 1 | cut -f 1";

  private SharedMemoryUse() {}

  public static void main(String[] args) throws IOException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    byte[] blocks = new byte[BLOCK_BYTES * world.getSize()];
    new SplittableRandom(world.getRank()).nextBytes(blocks);
    world.allToAll(blocks, BLOCK_BYTES, MPI.BYTE, blocks.clone(), BLOCK_BYTES, MPI.BYTE);
    world.barrier();
    if (world.getRank() == 0) {
      Process shell =
          new ProcessBuilder("sh", "-c", COUNT_BYTES).redirectError(Redirect.INHERIT).start();
      String bytes = shell.inputReader().readAllAsString().strip();
      Timing.require(!bytes.isEmpty(), "the rank has no file open in /dev/shm");
      System.out.println(Long.parseLong(bytes) / 1e6);
    }
    MPI.Finalize();
  }
}
