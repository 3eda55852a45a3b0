package org.hawser.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import mpi.Comm;
import mpi.MPI;

/**
 * {@code Endurance heap|resident FILE}: two ranks exchange 10 million messages, and one of them
 * receives with wildcards. Each process answers a {@link Survey} with the megabytes by which its
 * live heap, or its resident memory, has grown since the first million.
 */
public final class Endurance {
  private static final int MESSAGES = 10_000_000;
  private static final int BURST = 500;

  private Endurance() {}

  public static void main(String[] args) throws IOException {
    MPI.Init(args);
    exchange(MESSAGES / 10);
    double before = megabytes(args[0]);
    exchange(MESSAGES - MESSAGES / 10);
    Survey.answer(args, megabytes(args[0]) - before);
    MPI.Finalize();
  }

  private static void exchange(int messages) {
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    long[] data = {1};
    for (int message = 0; message < messages; message++) {
      if (message / BURST % 2 == rank) {
        world.send(data, 1, MPI.LONG, 1 - rank, message % BURST);
      } else {
        world.recv(data, 1, MPI.LONG, rank == 0 ? MPI.ANY_SOURCE : 0, message % BURST);
      }
    }
  }

  private static double megabytes(String kind) throws IOException {
    if (kind.equals("resident")) {
      return Hello.megabytes("VmRSS");
    }
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum()
        / 1e6;
  }
}
