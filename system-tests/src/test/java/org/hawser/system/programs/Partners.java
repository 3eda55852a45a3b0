package org.hawser.system.programs;

import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;

/**
 * {@code Partners ROLE FILE}: two jobs check each other's messages until the file exists. The first
 * prints a line every few steps.
 */
public final class Partners {
  private static final int STEPS_PER_LINE = 10;
  private static final int LONG_MESSAGE = 60_000;

  private Partners() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    String[] child = {"-ea:org.hawser...", Partners.class.getName(), "child", args[1]};
    Intercomm other =
        switch (args[0]) {
          case "parent" -> world.spawn("java", child, 2, MPI.INFO_NULL, 0, null);
          case "server" -> world.accept(world.getRank() == 0 ? publish(args[1]) : null, 0);
          case "client" -> world.connect(Intracomm.lookupName(args[1]), 0);
          default -> Intercomm.getParent();
        };
    Intracomm all = other.merge(args[0].startsWith("c"));
    IntBuffer counter = MPI.newIntBuffer(1);
    Win window = new Win(counter, 1, 1, MPI.INFO_NULL, all);
    int steps = 0;
    for (boolean[] isOver = {false}; !isOver[0]; steps++) {
      exchange(all, steps);
      window.fence(0);
      window.accumulate(MPI.newIntBuffer(1).put(0, 1), 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
      if (all.getRank() == 0 && steps % STEPS_PER_LINE == 0) {
        System.out.println("step " + steps);
        isOver[0] = Files.exists(Path.of(args[1]));
      }
      all.bcast(isOver, 1, MPI.BOOLEAN, 0);
    }
    window.fence(0);
    check(counter.get(0) == (all.getRank() == 0 ? steps * all.getSize() : 0));
    window.free();
    System.out.println(args[0] + " " + world.getRank() + " is done");
    if (args[0].equals("server") && world.getRank() == 0) {
      Intracomm.unpublishName(args[1], Intracomm.lookupName(args[1]));
    }
    other.disconnect();
    MPI.Finalize();
  }

  private static String publish(String service) {
    String port = Intracomm.openPort();
    Intracomm.publishName(service, port);
    System.out.println("serving");
    return port;
  }

  /** All send to all, and receive from whoever comes first. */
  private static void exchange(Intracomm all, int step) {
    int length = step % 3 == 0 ? LONG_MESSAGE : 1 + step % 100;
    int[] own = new int[length];
    Arrays.fill(own, step + all.getRank());
    Request[] sends = new Request[all.getSize()];
    Arrays.setAll(sends, rank -> all.iSend(own, length, MPI.INT, rank, 0));
    int[] theirs = new int[length];
    for (int left = sends.length; left > 0; left--) {
      int source = all.recv(theirs, length, MPI.INT, MPI.ANY_SOURCE, 0).getSource();
      check(Arrays.stream(theirs).allMatch(value -> value == step + source));
    }
    Request.waitAll(sends);
  }

  private static void check(boolean holds) {
    if (!holds) {
      throw new AssertionError("wrong data");
    }
  }
}
