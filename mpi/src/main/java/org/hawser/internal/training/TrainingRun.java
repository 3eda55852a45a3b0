package org.hawser.internal.training;

import java.nio.DoubleBuffer;
import java.util.List;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.hawser.internal.values.ValueCodec;
import org.hawser.mpi.Grid;
import org.hawser.mpi.RankPool;
import org.hawser.mpi.Reduction;
import org.hawser.mpi.World;

/**
 * Makes the calls that most programs make, often enough for the JVM to note which methods they keep
 * busy. It is in this jar because the cache only serves a class path that starts like the one that
 * it was recorded with.
 */
public final class TrainingRun {
  private static final int[] LENGTHS = {1, 100, 5_000, 40_000};
  private static final int ROUNDS = 40;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int ranks = world.getSize();
  private final int next = (world.getRank() + 1) % ranks;
  private final int previous = (world.getRank() + ranks - 1) % ranks;
  private final double[] out = new double[ranks * LENGTHS[LENGTHS.length - 1]];
  private final double[] in = new double[out.length];
  private final DoubleBuffer direct = MPI.newDoubleBuffer(out.length);

  private record Sample(String name, int number, List<Double> values) {}

  private TrainingRun() {}

  /** The argument is the number of rounds, if it is not the usual one. */
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    double start = MPI.wtime();
    TrainingRun run = new TrainingRun();
    for (int round = args.length > 0 ? Integer.parseInt(args[0]) : ROUNDS; round > 0; round--) {
      for (int count : LENGTHS) {
        run.passMessages(count);
        run.makeCollectives(count);
      }
    }
    run.useTypes();
    usePool();
    System.out.printf(Locale.ROOT, "%d ranks took %.3f s%n", run.ranks, MPI.wtime() - start);
    MPI.Finalize();
  }

  private void passMessages(int count) throws MPIException {
    Request[] requests = {
      world.iRecv(direct, count, MPI.DOUBLE, MPI.ANY_SOURCE, 0),
      world.iSend(out, count, MPI.DOUBLE, next, 1)
    };
    world.send(out, count, MPI.DOUBLE, next, 0);
    world.recv(in, count, MPI.DOUBLE, previous, 1);
    Request.waitAll(requests);
    world.sendRecv(out, count, MPI.DOUBLE, next, 2, in, count, MPI.DOUBLE, previous, 2);
  }

  private void makeCollectives(int count) throws MPIException {
    world.bcast(out, count, MPI.DOUBLE, 0);
    world.reduce(out, in, count, MPI.DOUBLE, MPI.SUM, 0);
    world.allReduce(out, in, count, MPI.DOUBLE, MPI.MAX);
    world.gather(out, count, MPI.DOUBLE, in, count, MPI.DOUBLE, 0);
    world.scatter(out, count, MPI.DOUBLE, in, count, MPI.DOUBLE, 0);
    world.allGather(out, count, MPI.DOUBLE, in, count, MPI.DOUBLE);
    world.allToAll(out, count, MPI.DOUBLE, in, count, MPI.DOUBLE);
    world.barrier();
  }

  private void useTypes() {
    try (World typed = World.join()) {
      Grid ring = typed.torus(0);
      for (int round = 0; round < ROUNDS; round++) {
        Sample sample = new Sample("name", round, List.of(1.0));
        Sample _ = typed.exchange(typed.broadcast(sample, 0), next, previous);
        typed.send(new double[typed.allReduce(1, Reduction.SUM)], next);
        typed.receiveInto(in, previous);
        typed.allGather(sample.name());
        ring.exchangeHalo(new double[3][1], 1);
      }
    }
  }

  /** Only rank 0 is recorded, so it also does what a worker does with a task. */
  private static void usePool() {
    RankPool.run(pool -> {
      for (int round = 0; round < 2 * ROUNDS; round++) {
        int number = round;
        RankPool.Task<Integer> task = () -> number;
        Object _ = ValueCodec.decodeTask(ValueCodec.encodeTask(task));
        pool.map(List.of(pool.submit(task).join()), item -> item);
      }
    });
  }
}
