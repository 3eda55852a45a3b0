package org.hawser.system.programs;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import mpi.Comm;
import mpi.MPI;
import mpi.Request;

/** Long messages between ranks 0 and 1. The first argument names the scene. */
public final class LongMessages {
  private static final int LENGTH = 600_000;
  private static final int AT_ONCE = 4;

  private static final Comm WORLD = MPI.COMM_WORLD;

  private LongMessages() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    switch (args[0]) {
      case "until" -> exchangeUntil(Path.of(args[1]));
      case "reused" -> reuseFreedSends();
      case "closed" -> closeArenaEarly();
      default -> throw new IllegalArgumentException(args[0]);
    }
    MPI.Finalize();
  }

  /**
   * Arrays and direct buffers in every pairing, and small messages between them. Rank 0 prints a
   * line for each round, of which there are at least eight.
   */
  private static void exchangeUntil(Path end) {
    int other = 1 - WORLD.getRank();
    IntBuffer[] outs = new IntBuffer[AT_ONCE];
    IntBuffer[] ins = new IntBuffer[AT_ONCE];
    for (int i = 0; i < AT_ONCE; i++) {
      outs[i] = i % 2 == 0 ? MPI.newIntBuffer(LENGTH) : IntBuffer.allocate(LENGTH);
      ins[i] = i / 2 == 0 ? MPI.newIntBuffer(LENGTH) : IntBuffer.allocate(LENGTH);
    }
    boolean[] isLast = {false};
    for (int round = 0; !isLast[0]; round++) {
      Request[] requests = new Request[2 * AT_ONCE];
      for (int i = 0; i < AT_ONCE; i++) {
        requests[2 * i] = WORLD.iRecv(ins[i], LENGTH, MPI.INT, other, i);
        fill(outs[i], seed(round, i, other));
        requests[2 * i + 1] = WORLD.iSend(outs[i], LENGTH, MPI.INT, other, i);
      }
      Request.waitAll(requests);
      for (int i = 0; i < AT_ONCE; i++) {
        check(ins[i], seed(round, i, WORLD.getRank()));
      }
      if (other == 1) {
        isLast[0] = round >= 7 && Files.exists(end);
        System.out.println("whole");
      }
      WORLD.bcast(isLast, 1, MPI.BOOLEAN, 0);
    }
  }

  /** The answer tells rank 0 that its buffer is free, while rank 1's slow twin has yet to read. */
  private static void reuseFreedSends() {
    IntBuffer buffer = MPI.newIntBuffer(LENGTH);
    for (int round = 0; round < 20; round++) {
      WORLD.barrier();
      if (WORLD.getRank() == 0) {
        fill(buffer, round);
        WORLD.iSend(buffer, LENGTH, MPI.INT, 1, 0).free();
        WORLD.recv(new int[0], 0, MPI.INT, 1, 0);
        fill(buffer, -1);
      } else {
        WORLD.recv(buffer, LENGTH, MPI.INT, 0, 0);
        WORLD.send(new int[0], 0, MPI.INT, 0, 0);
        check(buffer, round);
      }
    }
    System.out.println("whole");
  }

  /** An error of the program's, which must not make a provider touch what has been freed. */
  private static void closeArenaEarly() {
    WORLD.barrier();
    WORLD.barrier();
    if (WORLD.getRank() == 0) {
      Request send;
      try (Arena arena = Arena.ofShared()) {
        MemorySegment memory = arena.allocate(64 << 20);
        send = WORLD.iSend(memory, 64 << 20, MPI.BYTE, 1, 0);
      }
      WORLD.barrier();
      send.waitFor();
    } else {
      WORLD.barrier();
      WORLD.recv(MPI.newByteBuffer(64 << 20), 64 << 20, MPI.BYTE, 0, 0);
      System.out.println("received");
    }
  }

  private static int seed(int round, int index, int receiver) {
    return (round * AT_ONCE + index) * 2 + receiver;
  }

  private static void fill(IntBuffer buffer, int seed) {
    SplittableRandom numbers = new SplittableRandom(seed);
    for (int i = 0; i < LENGTH; i++) {
      buffer.put(i, numbers.nextInt());
    }
  }

  private static void check(IntBuffer buffer, int seed) {
    SplittableRandom numbers = new SplittableRandom(seed);
    for (int i = 0; i < LENGTH; i++) {
      if (buffer.get(i) != numbers.nextInt()) {
        throw new AssertionError("element " + i + " of message " + seed + " is damaged");
      }
    }
  }
}
