package org.hawser.bench;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;

/**
 * {@code SideEffects write|clock}: writes 1 GB to a temporary file through the JDK's usual buffer,
 * or reads the clock after every 10 microseconds of work. Either way it meets the other ranks at
 * times.
 */
public final class SideEffects {
  private static final int ROUNDS = 100;
  private static final int RECORD_BYTES = 1_000;
  private static final int RECORDS_PER_ROUND = 10_000;
  private static final int READINGS_PER_ROUND = 5_000;

  /** See {@link Farm}. */
  private static final int STEPS_PER_READING = 5_000;

  private SideEffects() {}

  public static void main(String[] args) throws IOException {
    MPI.Init(args);
    if (args[0].equals("write")) {
      write();
    } else {
      readClock();
    }
    MPI.Finalize();
  }

  private static void write() throws IOException {
    Path file = Files.createTempFile("hawser-bench", null);
    ByteBuffer record = ByteBuffer.allocate(RECORD_BYTES);
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < RECORDS_PER_ROUND; i++) {
          out.write(record.putInt(0, round).putInt(Integer.BYTES, i).array());
        }
        MPI.COMM_WORLD.barrier();
      }
    }
    long bytes = Files.size(file);
    Files.delete(file);
    Timing.require(bytes == (long) ROUNDS * RECORDS_PER_ROUND * RECORD_BYTES, "bytes were lost");
  }

  private static void readClock() {
    long state = 1;
    long latest = System.nanoTime();
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < READINGS_PER_ROUND; i++) {
        state = Farm.scramble(state, STEPS_PER_READING);
        long now = System.nanoTime();
        Timing.require(now > latest && state != 0, "the clock stood still");
        latest = now;
      }
      MPI.COMM_WORLD.barrier();
    }
  }
}
