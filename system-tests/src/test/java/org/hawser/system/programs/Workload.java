package org.hawser.system.programs;

import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.hawser.system.time.Delay;

/**
 * Rounds of mixed traffic, with a line for each rank and round:
 *
 * <pre>
 * RANK ROUND SUM SEEN STATE
 * </pre>
 *
 * SUM depends on the data received alone. SEEN is what timing decided for this rank: the order of
 * its wildcard matches and the counts of its polls. STATE folds in every rank's SEEN so far, so a
 * replica that remembers another past than the one that was printed or sent gives itself away.
 */
public final class Workload {
  private static final int[] RING_LENGTHS = {1, 100, 0, 3, 5_000, 17, 70_000};
  private static final int RING_TAG = 1;
  private static final int SCATTERED_TAG = 2;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank;
  private final int ranks;
  private final boolean wildcards;
  private int round;
  private long state;
  private long seen;

  Workload(boolean wildcards) throws MPIException {
    this.wildcards = wildcards;
    rank = world.getRank();
    ranks = world.getSize();
  }

  /**
   * Arguments: the rounds, whether to use wildcards and polls, and a pause in milliseconds. The job
   * lasts until its input ends, so that a test cannot come too late.
   */
  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Workload workload = new Workload(Boolean.parseBoolean(args[1]));
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      workload.rounds(1);
      Delay.millis(Integer.parseInt(args[2]));
    }
    System.in.readAllBytes();
    MPI.Finalize();
  }

  public static long mix(long state, long value) {
    return Long.rotateLeft((state ^ value) * 0x9E3779B97F4A7C15L, 29) + 1;
  }

  private static long datum(int source, int round) {
    return mix(mix(0, source), round);
  }

  /** The SUM that {@code rank} must print. */
  public static long expectedSum(int rank, int ranks, int round) {
    long length = RING_LENGTHS[round % RING_LENGTHS.length];
    long sum = length * datum((rank + ranks - 1) % ranks, round) + datum(round % ranks, round);
    for (int source = 0; source < ranks; source++) {
      sum += datum(source, round) * (source == rank ? 1 : 2);
    }
    return sum;
  }

  void rounds(int count) throws MPIException {
    for (int i = 0; i < count; i++, round++) {
      seen = 0;
      long sum = passRoundTheRing() + hearFromEveryone() + broadcastAndReduce();
      long[] allSeen = new long[ranks];
      world.allGather(new long[] {seen}, 1, MPI.LONG, allSeen, 1, MPI.LONG);
      for (long value : allSeen) {
        state = mix(state, value);
      }
      System.out.println(rank + " " + round + " " + sum + " " + seen + " " + state);
    }
  }

  private long passRoundTheRing() throws MPIException {
    int length = RING_LENGTHS[round % RING_LENGTHS.length];
    int lap = round / RING_LENGTHS.length;
    // A link may treat direct buffers and arrays differently.
    LongBuffer out = lap % 4 < 3 ? MPI.newLongBuffer(length) : LongBuffer.allocate(length);
    LongBuffer in = lap % 2 == 0 ? MPI.newLongBuffer(length) : LongBuffer.allocate(length);
    for (int i = 0; i < length; i++) {
      out.put(i, datum(rank, round) + i);
    }
    if (rank != 0) {
      world.recv(in, length, MPI.LONG, rank - 1, RING_TAG);
    }
    if (round % 3 == 0) {
      world.sSend(out, length, MPI.LONG, (rank + 1) % ranks, RING_TAG);
    } else {
      world.send(out, length, MPI.LONG, (rank + 1) % ranks, RING_TAG);
    }
    if (rank == 0) {
      world.recv(in, length, MPI.LONG, ranks - 1, RING_TAG);
    }
    for (int i = 0; i < length; i++) {
      if (in.get(i) != in.get(0) + i) {
        throw new AssertionError("element " + i + " of round " + round + " is damaged");
      }
    }
    return length == 0 ? 0 : length * in.get(0);
  }

  private long hearFromEveryone() throws MPIException {
    Request[] sends = new Request[ranks - 1];
    for (int i = 0; i < sends.length; i++) {
      LongBuffer out = MPI.newLongBuffer(1).put(0, datum(rank, round));
      sends[i] = world.iSend(out, 1, MPI.LONG, other(i), SCATTERED_TAG);
    }
    long sum = 0;
    if (wildcards && round % 4 == 3) {
      sum = receiveInAnyOrder();
    } else {
      for (int i = 0; i < ranks - 1; i++) {
        sum += receiveOne(other(i));
      }
    }
    Request.waitAll(sends);
    return sum;
  }

  private int other(int index) {
    return (rank + 1 + index) % ranks;
  }

  private long receiveOne(int named) throws MPIException {
    LongBuffer in = MPI.newLongBuffer(1);
    Status status;
    if (!wildcards) {
      status = world.recv(in, 1, MPI.LONG, named, SCATTERED_TAG);
    } else if (round % 4 == 0) {
      status = world.recv(in, 1, MPI.LONG, MPI.ANY_SOURCE, SCATTERED_TAG);
    } else if (round % 4 == 1) {
      while ((status = world.iProbe(MPI.ANY_SOURCE, SCATTERED_TAG)) == null) {
        seen++;
      }
      world.recv(in, 1, MPI.LONG, status.getSource(), SCATTERED_TAG);
    } else {
      Request request = world.iRecv(in, 1, MPI.LONG, MPI.ANY_SOURCE, SCATTERED_TAG);
      while ((status = request.testStatus()) == null) {
        seen++;
      }
      seen = mix(seen, Double.doubleToLongBits(MPI.wtime()));
    }
    if (in.get(0) != datum(status.getSource(), round)) {
      throw new AssertionError("round " + round + " got another's data from " + status.getSource());
    }
    seen = mix(seen, status.getSource());
    return in.get(0);
  }

  private long receiveInAnyOrder() throws MPIException {
    LongBuffer[] in = new LongBuffer[ranks - 1];
    Request[] receives = new Request[ranks - 1];
    for (int i = 0; i < receives.length; i++) {
      in[i] = MPI.newLongBuffer(1);
      receives[i] = world.iRecv(in[i], 1, MPI.LONG, other(i), SCATTERED_TAG);
    }
    long sum = 0;
    for (int left = receives.length; left > 0; left--) {
      int index = Request.waitAny(receives);
      seen = mix(seen, index);
      sum += in[index].get(0);
    }
    return sum;
  }

  private long broadcastAndReduce() throws MPIException {
    long[] mine = {datum(rank, round)};
    long[] total = new long[1];
    world.allReduce(mine, total, 1, MPI.LONG, MPI.SUM);
    world.bcast(mine, 1, MPI.LONG, round % ranks);
    return total[0] + mine[0];
  }
}
