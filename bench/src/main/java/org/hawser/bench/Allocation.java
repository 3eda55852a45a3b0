package org.hawser.bench;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import mpi.MPI;
import mpi.Status;

/**
 * {@code Allocation BYTES REPEATS} prints the bytes that one warm send and receive allocate on rank
 * 0, less one {@code Status}. Run it without escape analysis, which hides allocations that another
 * caller would suffer.
 */
public final class Allocation {
  private static final int BATCHES = 5;

  /** The compiler drops an object that goes nowhere. */
  private static final Status[] KEPT = new Status[1];

  private Allocation() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Loops loops = new Loops(Integer.parseInt(args[0]));
    int repeats = Integer.parseInt(args[1]);
    double beyond =
        bytesPerCall(loops::pingPong, repeats)
            - bytesPerCall(() -> KEPT[0] = new Status(), repeats);
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println(beyond);
    }
    MPI.Finalize();
  }

  private static double bytesPerCall(Runnable work, int repeats) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long[] batches = new long[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int call = 0; call < repeats; call++) {
        work.run();
      }
      batches[batch] = threads.getCurrentThreadAllocatedBytes() - before;
    }
    // Compiling allocates a little on this thread too, but not in every batch.
    return (double) Arrays.stream(batches).min().orElseThrow() / repeats;
  }
}
