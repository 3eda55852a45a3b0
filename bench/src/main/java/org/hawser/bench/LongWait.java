package org.hawser.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mpi.Comm;
import mpi.MPI;

/**
 * {@code LongWait FILE}: rank 1 keeps rank 0 waiting, and answers a {@link Survey} with the percent
 * of a core that all of its threads use after the first second. Each replica watches its own
 * counterpart, so twins send different process ids.
 */
public final class LongWait {
  private static final Duration UNWATCHED = Duration.ofSeconds(1);
  private static final Duration WATCHED = Duration.ofSeconds(2);

  private LongWait() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    long[] pid = {Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString())};
    if (world.getRank() == 0) {
      world.send(pid, 1, MPI.LONG, 1, 0);
      world.recv(pid, 0, MPI.LONG, 1, 0);
    } else {
      world.recv(pid, 1, MPI.LONG, 0, 0);
      Thread.sleep(UNWATCHED);
      double before = ThreadTimes.seconds(pid[0], "");
      Thread.sleep(WATCHED);
      double used = ThreadTimes.seconds(pid[0], "") - before;
      Survey.answer(args, 100 * used / WATCHED.toSeconds());
      world.send(pid, 0, MPI.LONG, 0, 0);
    }
    MPI.Finalize();
  }
}
