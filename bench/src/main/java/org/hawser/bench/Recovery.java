package org.hawser.bench;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;

/**
 * {@code Recovery EVENTS AWAITED FIGURE...}: two ranks that hold 500 MB each play ping-pong until
 * the log of {@code --events} has the awaited event. If that is a replacement, rank 0 first kills
 * rank 1's leader. The figure {@code pause} is the longest round trip, and {@code back} the time
 * from the loss to the replacement, in seconds.
 */
public final class Recovery {
  private static final int HELD_BYTES = 500_000_000;
  private static final double WARM_UP_SECONDS = 1;
  private static final double LOOK_SECONDS = 0.2;

  private static long longestNanos;
  private static long lastNanos;

  private Recovery() {}

  public static void main(String[] args) throws IOException {
    MPI.Init(args);
    long[] held = new long[HELD_BYTES / Long.BYTES];
    Arrays.setAll(held, index -> index * 0x9E3779B97F4A7C15L);
    try {
      if (MPI.COMM_WORLD.getRank() == 0) {
        lead(Path.of(args[0]), args[1], Arrays.copyOfRange(args, 2, args.length));
      } else {
        answer();
      }
    } finally {
      Reference.reachabilityFence(held);
    }
    MPI.Finalize();
  }

  private static void lead(Path events, String awaited, String[] figures) throws IOException {
    play(WARM_UP_SECONDS);
    long before = count(events, awaited);
    if (awaited.equals("process-replaced")) {
      String start = line(events, "process-start\",\"rank\":1,\"replica\":0");
      ProcessHandle.of(Long.parseLong(start.replaceAll(".*\"pid\":(\\d+).*", "$1")))
          .ifPresent(ProcessHandle::destroyForcibly);
    }
    longestNanos = 0;
    // A checkpoint that is under way has had its pause already.
    while (count(events, awaited) < before + (awaited.equals("checkpoint") ? 2 : 1)) {
      play(LOOK_SECONDS);
    }
    play(LOOK_SECONDS);
    trip(false);
    for (String figure : figures) {
      long nanos =
          figure.equals("pause")
              ? longestNanos
              : Duration.between(timeOf(events, "process-lost"), timeOf(events, awaited)).toNanos();
      System.out.println(nanos / 1e9);
    }
  }

  private static void answer() {
    for (boolean[] goesOn = {true}; goesOn[0]; ) {
      MPI.COMM_WORLD.recv(goesOn, 1, MPI.BOOLEAN, 0, 0);
      MPI.COMM_WORLD.send(goesOn, 1, MPI.BOOLEAN, 0, 0);
    }
  }

  private static void play(double seconds) {
    for (long end = System.nanoTime() + (long) (seconds * 1e9); trip(true) - end < 0; ) {
      // Each trip keeps its own time.
    }
  }

  private static long trip(boolean goesOn) {
    Comm world = MPI.COMM_WORLD;
    boolean[] message = {goesOn};
    world.send(message, 1, MPI.BOOLEAN, 1, 0);
    world.recv(message, 1, MPI.BOOLEAN, 1, 0);
    long now = System.nanoTime();
    longestNanos = Math.max(longestNanos, now - lastNanos);
    lastNanos = now;
    return now;
  }

  private static long count(Path events, String kind) throws IOException {
    return Files.readAllLines(events).stream()
        .filter(line -> line.contains("\"event\":\"" + kind))
        .count();
  }

  private static String line(Path events, String text) throws IOException {
    return Files.readAllLines(events).stream()
        .filter(line -> line.contains(text))
        .findFirst()
        .orElseThrow();
  }

  private static Instant timeOf(Path events, String kind) throws IOException {
    return Instant.parse(line(events, kind).split("\"", -1)[3]);
  }
}
