package org.hawser.bench;

import java.nio.LongBuffer;
import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;
import mpi.Request;
import mpi.Win;
import org.hawser.mpi.World;

/**
 * The loops of loops.c. {@code Loops [NAME BYTES REPEATS|auto]...} prints a line for each: the
 * microseconds of an operation, or for {@code cold} the milliseconds of all its round trips.
 */
public final class Loops {
  private static final int WARM_BATCHES = 6;
  private static final int IN_FLIGHT = 64;
  private static final int IDLE_WINDOWS = 8000;

  // A loop is warm once every rank's compiler has rested for a spell.
  private static final double SPELL_SECONDS = 0.25;
  private static final double COMPILING_SECONDS_AT_REST = 0.01;
  private static final int MOST_SPELLS = 16;

  private static final int HOT_REPEATS = 30_000;
  private static final double LONGEST_SECONDS_UNTIL_HOT = 3;

  private record Particle(long id, String kind, double x, double y, double z) {}

  private final Comm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int ranks = world.getSize();
  private final int count;
  private double[] data;
  private double[] result;
  private int root;

  Loops(int bytes) {
    count = bytes / Double.BYTES;
    data = numbers(count);
    result = numbers(count);
  }

  public static void main(String[] args) {
    MPI.Init(args);
    Timing.require(args.length % 3 == 0, "usage: Loops [NAME BYTES REPEATS|auto]...");
    for (int at = 0; at < args.length; at += 3) {
      Timing.report(new Loops(Integer.parseInt(args[at + 1])).measure(args[at], args[at + 2]));
    }
    MPI.Finalize();
  }

  private double measure(String name, String repeats) {
    return switch (name) {
      case "cold" -> Timing.secondsOf(this::pingPong, Integer.parseInt(repeats)) * 1e3;
      case "ping-pong" -> micros(this::pingPong, repeats) / 2;
      case "ping-pong-direct" -> micros(directPingPong(), repeats) / 2;
      case "ping-pong-typed" -> micros(typedPingPong(), repeats) / 2;
      case "record" -> micros(recordRoundTrip(), repeats);
      case "stream" -> micros(stream(), repeats) / IN_FLIGHT;
      case "barrier" -> micros(world::barrier, repeats);
      case "barrier-beside-windows" -> micros(besideWindows(), repeats);
      case "allreduce" -> micros(this::allReduce, repeats);
      case "bcast" -> micros(this::bcast, repeats);
      case "alltoall" -> micros(allToAll(), repeats);
      default -> throw new IllegalArgumentException("no loop is called " + name);
    };
  }

  void pingPong() {
    echo(data);
  }

  private Runnable directPingPong() {
    Object buffer = MPI.newDoubleBuffer(count).put(0, data);
    return () -> echo(buffer);
  }

  /** The reply is the data just received, so that no copy finds its source in its own cache. */
  private void echo(Object buffer) {
    if (rank == 0) {
      world.send(buffer, count, MPI.DOUBLE, 1, 0);
      world.recv(buffer, count, MPI.DOUBLE, 1, 0);
    } else if (rank == 1) {
      world.recv(buffer, count, MPI.DOUBLE, 0, 0);
      world.send(buffer, count, MPI.DOUBLE, 0, 0);
    }
  }

  private Runnable typedPingPong() {
    World typed = World.join();
    return () -> {
      if (rank == 0) {
        typed.send(data, 1);
        typed.receiveInto(data, 1);
      } else if (rank == 1) {
        typed.receiveInto(data, 0);
        typed.send(data, 0);
      }
    };
  }

  private Runnable recordRoundTrip() {
    World typed = World.join();
    Particle sent = new Particle(7, "argon", 0.5, 1.5, 2.5);
    return () -> {
      if (rank == 0) {
        typed.send(sent, 1);
        Timing.require(typed.<Particle>receive(1).id() == sent.id(), "another record came back");
      } else if (rank == 1) {
        typed.send(typed.<Particle>receive(0), 0);
      }
    };
  }

  private Runnable stream() {
    Request[] requests = new Request[IN_FLIGHT];
    double[][] buffers = new double[IN_FLIGHT][];
    Arrays.setAll(buffers, _ -> data.clone());
    return () -> {
      if (rank == 0) {
        for (int i = 0; i < IN_FLIGHT; i++) {
          requests[i] = world.iSend(buffers[i], count, MPI.DOUBLE, 1, 0);
        }
        Request.waitAll(requests);
        world.recv(result, 0, MPI.DOUBLE, 1, 1);
      } else if (rank == 1) {
        for (int i = 0; i < IN_FLIGHT; i++) {
          requests[i] = world.iRecv(buffers[i], count, MPI.DOUBLE, 0, 0);
        }
        Request.waitAll(requests);
        world.send(result, 0, MPI.DOUBLE, 0, 1);
      }
    };
  }

  private Runnable besideWindows() {
    for (int i = 0; i < IDLE_WINDOWS; i++) {
      var _ = new Win(LongBuffer.allocate(1), 1, 1, MPI.INFO_NULL, world);
    }
    return world::barrier;
  }

  private void allReduce() {
    world.allReduce(data, result, count, MPI.DOUBLE, MPI.SUM);
  }

  /** The ranks take turns, so that each root sends what it has received and none runs ahead. */
  private void bcast() {
    world.bcast(data, count, MPI.DOUBLE, root);
    root = root + 1 == ranks ? 0 : root + 1;
  }

  private Runnable allToAll() {
    data = numbers(count * ranks);
    result = numbers(count * ranks);
    return () -> {
      world.allToAll(data, count, MPI.DOUBLE, result, count, MPI.DOUBLE);
      double[] received = result;
      result = data;
      data = received;
    };
  }

  private static double[] numbers(int length) {
    double[] values = new double[length];
    for (int at = 0; at < length; at++) {
      values[at] = (at + 1) / 7.0;
    }
    return values;
  }

  private static double micros(Runnable loop, String repeats) {
    int batch;
    if (repeats.equals("auto")) {
      batch = warmUp(loop);
    } else {
      batch = Integer.parseInt(repeats);
      Timing.medianSeconds(loop, WARM_BATCHES, batch);
    }
    return Timing.medianSeconds(loop, Timing.BATCHES, batch) * 1e6;
  }

  /** Warms the loop, and returns how many repeats fill a batch. Twins would not agree on it. */
  private static int warmUp(Runnable loop) {
    long pid = ProcessHandle.current().pid();
    int repeats = Timing.runFor(SPELL_SECONDS, loop, 1);
    // The compiler also rests while a slow loop has not yet run often enough to be optimized.
    double untilHot = HOT_REPEATS * Timing.BATCH_SECONDS / repeats;
    repeats = Timing.runFor(Math.min(untilHot, LONGEST_SECONDS_UNTIL_HOT), loop, repeats);
    for (int spell = 0; spell < MOST_SPELLS; spell++) {
      double before = ThreadTimes.seconds(pid, "Compiler");
      repeats = Timing.runFor(SPELL_SECONDS, loop, repeats);
      double compiling = ThreadTimes.seconds(pid, "Compiler") - before;
      if (Timing.greatestOverRanks(compiling) < COMPILING_SECONDS_AT_REST) {
        break;
      }
    }
    return repeats;
  }
}
