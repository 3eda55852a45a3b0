package org.hawser.system.programs;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import org.hawser.system.time.Delay;

/** Twins of rank 1 that differ in their data, or calls from several threads. */
public final class Differing {
  public enum Case {
    /** What differs goes to rank 0, and from there round and round. */
    SPREADING,
    OBJECTS,
    /** Rank 1 goes on to write a file, slowly, before its next call. */
    WRITER,
    /** Nothing differs, and the calls come from a pool's thread. */
    POOL,
    /** Nothing differs, and a thread asks for the host's name while the main one is in MPI. */
    BYSTANDER,
    /** Replica 0 of rank 0 sleeps for ever while its twin goes on to Finalize. */
    SLEEPER,
    /** Nothing differs, and a shutdown hook finalizes. */
    HOOK
  }

  private Differing() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int own = world.getRank() == 1 ? Processes.ownReplica() : 0;
    int[] data = {own};
    switch (Case.valueOf(args[0])) {
      case SPREADING -> {
        if (world.getRank() == 1) {
          world.send(data, 1, MPI.INT, 0, 7);
        } else if (world.getRank() == 0) {
          world.recv(data, 1, MPI.INT, 1, 7);
        }
        while (true) {
          world.allReduce(data, 1, MPI.INT, MPI.MAX);
        }
      }
      case OBJECTS -> world.Bcast(new Object[] {List.of("twin " + own)}, 0, 1, MPI.OBJECT, 1);
      case WRITER -> {
        world.bcast(data, 1, MPI.INT, 1);
        if (world.getRank() == 1) {
          for (int piece = 0; piece < 10; piece++) {
            Files.writeString(Path.of("pieces"), "" + piece, CREATE, APPEND);
            Delay.millis(150);
          }
        }
        world.barrier();
      }
      case POOL -> {
        int[] sum = {1};
        try (var pool = Executors.newSingleThreadExecutor()) {
          pool.submit(() -> world.allReduce(sum, 1, MPI.INT, MPI.SUM)).get();
        }
        System.out.println(sum[0] + " " + (MPI.queryThread() == MPI.THREAD_SERIALIZED));
      }
      case BYSTANDER -> {
        String host = MPI.getProcessorName();
        Thread asker =
            Thread.ofPlatform()
                .start(() -> IntStream.range(0, 20_000).forEach(_ -> MPI.getProcessorName()));
        for (int round = 0; round < 2000; round++) {
          world.barrier();
        }
        asker.join();
        System.out.println(host.equals(MPI.getProcessorName()));
      }
      case SLEEPER -> {
        if (Processes.ownReplica() == 0) {
          Delay.untilKilled();
        }
      }
      case HOOK -> {
        Runtime.getRuntime().addShutdownHook(new Thread(MPI::Finalize));
        world.barrier();
        return;
      }
    }
    MPI.Finalize();
  }
}
