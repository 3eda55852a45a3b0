package org.hawser.bench;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import mpi.MPI;
import mpi.Status;

/**
 * {@code Allocation BYTES REPEATS} prints the whole bytes that one warm send and receive allocate
 * on rank 0, less one {@code Status}. Run it without escape analysis, which hides allocations that
 * another caller would suffer.
 */
public final class Allocation {
  /** The compiler drops an object that goes nowhere. */
  private static final Status[] KEPT = new Status[1];

  private Allocation() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Loops loops = new Loops(Integer.parseInt(args[0]));
    int repeats = Integer.parseInt(args[1]);
    long beyond =
        bytesPerCall(loops::pingPong, repeats)
            - bytesPerCall(() -> KEPT[0] = new Status(), repeats);
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println(beyond);
    }
    MPI.Finalize();
  }

  private static long bytesPerCall(Runnable work, int repeats) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = 0;
    for (int call = -repeats; call < repeats; call++) {
      if (call == 0) {
        before = threads.getCurrentThreadAllocatedBytes();
      }
      work.run();
    }
    return Math.round((double) (threads.getCurrentThreadAllocatedBytes() - before) / repeats);
  }
}
