package org.hawser.bench;

import java.io.IOException;
import mpi.Comm;
import mpi.MPI;

/**
 * {@code Failover REPLICA FILE}: two ranks play ping-pong with wildcards, and that replica of rank
 * 1 gets SIGKILL. Each survivor answers a {@link Survey} with the milliseconds of its longest round
 * trip from then on.
 */
public final class Failover {
  private static final double SECONDS_BEFORE = 1;
  private static final double SECONDS_AFTER = 0.5;

  private Failover() {}

  public static void main(String[] args) throws IOException {
    MPI.Init(args);
    boolean isVictim =
        MPI.COMM_WORLD.getRank() == 1 && args[0].equals(System.getenv("HAWSER_REPLICA"));
    // It starts early, since starting a process is a pause too.
    Process killer =
        isVictim ? new ProcessBuilder("sh", "-c", "read _ && kill -9 $PPID").start() : null;
    longestTripNanos(SECONDS_BEFORE);
    if (killer != null) {
      killer.outputWriter().append('\n').flush();
    }
    long longest = longestTripNanos(SECONDS_AFTER);
    MPI.Finalize();
    Survey.answer(args, longest / 1e6);
  }

  private static long longestTripNanos(double seconds) {
    Comm world = MPI.COMM_WORLD;
    long longest = 0;
    long last = System.nanoTime();
    double end = MPI.wtime() + seconds;
    for (boolean[] goesOn = {true}; goesOn[0]; ) {
      if (world.getRank() == 0) {
        goesOn[0] = MPI.wtime() < end;
        world.send(goesOn, 1, MPI.BOOLEAN, 1, 0);
        world.recv(goesOn, 1, MPI.BOOLEAN, MPI.ANY_SOURCE, 0);
      } else {
        world.recv(goesOn, 1, MPI.BOOLEAN, MPI.ANY_SOURCE, 0);
        world.send(goesOn, 1, MPI.BOOLEAN, 0, 0);
      }
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
    return longest;
  }
}
