package org.hawser.system.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import mpi.Intracomm;
import mpi.MPI;

/** Traffic between hosts, whose routes a test looks at. The job lasts until its input ends. */
public final class Pairs {
  /** It fills every message, and each rank prints it. */
  public static final String MARKER = "a-marker-in-plain-text";

  public static final int MESSAGE_BYTES = 10_000 * MARKER.length();
  public static final int BROADCAST_BYTES = 2 << 20;

  private Pairs() {}

  /** With the argument "broadcast", that is all the traffic. */
  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    if (List.of(args).contains("broadcast")) {
      broadcast(world);
    } else {
      exchange(world);
    }
    System.out.println(
        String.join(
            " ",
            "" + world.getRank(),
            MPI.getProcessorName(),
            "" + world.getAttr(MPI.APPNUM),
            System.getProperty("java.home"),
            System.getProperty("user.dir"),
            MARKER));
    System.in.readAllBytes();
    MPI.Finalize();
  }

  /** In some pairs the lower rank sends first, and in the others the higher. */
  private static void exchange(Intracomm world) {
    byte[] expected = MARKER.repeat(MESSAGE_BYTES / MARKER.length()).getBytes(UTF_8);
    int rank = world.getRank();
    for (int peer = 0; peer < world.getSize(); peer++) {
      boolean sendsFirst = (rank < peer) == ((rank + peer) % 2 == 0);
      for (int turn = 0; turn < 2 && peer != rank; turn++) {
        if (sendsFirst == (turn == 0)) {
          world.send(expected, expected.length, MPI.BYTE, peer, 0);
        } else {
          byte[] bytes = new byte[expected.length];
          world.recv(bytes, bytes.length, MPI.BYTE, peer, 0);
          check(bytes, expected);
        }
      }
    }
  }

  private static void broadcast(Intracomm world) {
    byte[] expected = new byte[BROADCAST_BYTES];
    new SplittableRandom(1).nextBytes(expected);
    byte[] bytes = world.getRank() == 0 ? expected : new byte[BROADCAST_BYTES];
    world.bcast(bytes, bytes.length, MPI.BYTE, 0);
    check(bytes, expected);
  }

  private static void check(byte[] bytes, byte[] expected) {
    if (!Arrays.equals(bytes, expected)) {
      throw new AssertionError("a wrong byte at " + Arrays.mismatch(bytes, expected));
    }
  }
}
