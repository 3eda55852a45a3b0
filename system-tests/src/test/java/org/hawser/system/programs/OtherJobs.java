package org.hawser.system.programs;

import java.util.Arrays;
import java.util.List;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.hawser.system.time.Delay;

/** Spawns, or is spawned, serves or is a client, as its first argument says. */
public final class OtherJobs {
  private static final String SELF = OtherJobs.class.getName();

  private OtherJobs() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "parent" -> parent(world);
      case "child" -> child(args[1]);
      case "server" -> server(world, args[1]);
      case "client" ->
          sumOver(world.connect(Intracomm.lookupName(args[1]), 1).merge(true), "client");
      case "mistakes" -> mistakes(world);
      case "failing-child" -> awaitMessage(spawn(world, "fail"));
      case "fail" -> System.exit(7);
      case "idle-child" -> awaitMessage(spawn(world, "idle"));
      case "idle" -> {
        System.out.println("idle");
        awaitMessage(Intercomm.getParent());
      }
      default -> sumOver(world, Arrays.toString(args));
    }
    MPI.Finalize();
  }

  /** Two spawned jobs, which have never heard of each other, end up in one communicator. */
  private static void parent(Intracomm world) {
    String[][] arguments = {{SELF, "child", "first a"}, {SELF, "child", "first b"}};
    int[] codes = {-1, -1};
    Info[] hints = {MPI.INFO_NULL, MPI.INFO_NULL};
    Intracomm withFirst =
        world
            .spawnMultiple(
                new String[] {"java", "java"}, arguments, new int[] {1, 1}, hints, 1, codes)
            .merge(false);
    Intracomm withSecond = spawn(world, "child", "second").merge(false);
    Intercomm across = withSecond.createIntercomm(withFirst, 0, 2, 5);
    sumOver(across.merge(false), "parent " + Arrays.toString(codes));
  }

  private static void child(String name) {
    Intracomm withParents = Intercomm.getParent().merge(true);
    boolean isSecond = name.equals("second");
    Intercomm across = withParents.createIntercomm(isSecond ? MPI.COMM_SELF : withParents, 0, 0, 5);
    sumOver(across.merge(isSecond), name);
  }

  private static void server(Intracomm world, String service) {
    String port = world.getRank() == 0 ? Intracomm.openPort() : null;
    if (port != null) {
      Intracomm.publishName(service, port);
      System.out.println("serving");
    }
    sumOver(world.accept(port, 0).merge(false), "server");
    if (port != null) {
      Intracomm.unpublishName(service, port);
      Intracomm.closePort(port);
    }
  }

  private static void mistakes(Intracomm world) {
    world.setErrhandler(MPI.ERRORS_RETURN);
    String closed = Intracomm.openPort();
    Intracomm.closePort(closed);
    List<Runnable> calls =
        List.of(
            () -> world.connect(closed, 0),
            () -> connectAsItCloses(world),
            () -> world.connect("nonsense", 0),
            () -> world.accept(closed, 0),
            () -> Intracomm.lookupName("no such service"),
            () -> world.spawn("no-such-program", null, 1, MPI.INFO_NULL, 0, null),
            () -> world.spawn("true", null, 0, MPI.INFO_NULL, 0, null));
    for (Runnable call : calls) {
      try {
        call.run();
      } catch (MPIException e) {
        if (world.getRank() == 1) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  /** Rank 0 closes its port while rank 1 waits there. */
  private static void connectAsItCloses(Intracomm world) {
    char[] name = Arrays.copyOf(Intracomm.openPort().toCharArray(), 1024);
    world.bcast(name, name.length, MPI.CHAR, 0);
    MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
    if (world.getRank() == 0) {
      try {
        Delay.millis(1_000);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      Intracomm.closePort(new String(name));
    } else {
      MPI.COMM_SELF.connect(new String(name), 0);
    }
  }

  private static Intercomm spawn(Intracomm parents, String... arguments) {
    String[] words = new String[1 + arguments.length];
    words[0] = SELF;
    System.arraycopy(arguments, 0, words, 1, arguments.length);
    return parents.spawn("java", words, 1, MPI.INFO_NULL, 0, null);
  }

  private static void awaitMessage(Intercomm from) {
    from.recv(new int[1], 1, MPI.INT, 0, 0);
  }

  /** A sum too large to be sent eagerly, on a communicator made from the merged one. */
  private static void sumOver(Intracomm merged, String name) {
    Intracomm all = merged.split(0, 0);
    int[] values = new int[100_000];
    Arrays.fill(values, all.getRank());
    all.allReduce(values, values.length, MPI.INT, MPI.SUM);
    System.out.println(name + " is " + all.getRank() + ", sum " + values[values.length - 1]);
    all.disconnect();
  }
}
