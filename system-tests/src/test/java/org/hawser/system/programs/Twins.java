package org.hawser.system.programs;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import org.hawser.Replicas;

/** What twins share, and what happens when they differ. The argument names the case. */
public final class Twins {
  /** In the first three, rank 1's replicas send messages that differ in this. */
  public enum Case {
    TAG,
    LENGTH,
    PAYLOAD,
    /** Each rank appends three lines to a file of its own, and rank 1 also prints them. */
    ONCE,
    /** The same, and the leader of rank 1 dies inside the second action. */
    ONCE_WITH_LOSS,
    /** Each process writes its seed to a file of its own. */
    SEED
  }

  private Twins() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    Case chosen = Case.valueOf(args[0]);
    int replica = Processes.ownReplica();
    switch (chosen) {
      case TAG -> exchange(world, new int[] {0}, replica);
      case LENGTH -> exchange(world, new int[1 + replica], 0);
      case PAYLOAD -> exchange(world, new int[] {replica}, 0);
      case ONCE, ONCE_WITH_LOSS -> {
        for (int step = 0; step < 3; step++) {
          boolean dies =
              chosen == Case.ONCE_WITH_LOSS && step == 1 && world.getRank() == 1 && replica == 0;
          String line = "step " + step + " by " + replica + "\n";
          Replicas.once(() -> append(line, dies));
          world.barrier();
        }
      }
      case SEED ->
          Files.writeString(
              Path.of("/proc/self/cwd", world.getRank() + "." + replica), "" + Replicas.seed());
    }
    MPI.Finalize();
  }

  private static void exchange(Intracomm world, int[] data, int tag) throws Exception {
    if (world.getRank() == 1) {
      world.send(data, data.length, MPI.INT, 0, tag);
    } else {
      world.recv(new int[2], 2, MPI.INT, 1, MPI.ANY_TAG);
    }
    world.barrier();
  }

  private static void append(String line, boolean dies) {
    if (dies) {
      Runtime.getRuntime().halt(137);
    }
    if (Processes.ownRank() == 1) {
      System.out.print(line);
    }
    try {
      Files.writeString(Path.of("rank" + Processes.ownRank()), line, CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
