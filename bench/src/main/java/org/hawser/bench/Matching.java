package org.hawser.bench;

import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;
import mpi.Request;

/**
 * {@code Matching CROWD WARM_SECONDS CASE...} prints a line for each case: the microseconds of one
 * way of a ping-pong, while a crowd of messages or receives that do not fit it waits at rank 0.
 */
public final class Matching {
  enum Case {
    OTHER_SOURCE,
    OTHER_TAGS,
    /** The same, but the ping-pong receives from any source. */
    WILDCARD,
    POSTED,
    /** Messages with other tags, posted receives, and a ping-pong from any source. */
    ALL
  }

  private static final int BALL_TAG = 0;

  private final Comm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final long[] data = {1};
  private final Case kind;
  private final int source;
  private final int messages;
  private final Request[] receives;

  /** Rank 0 is its own other source, so that no third process wants a core. */
  private final int sender;

  private Matching(Case kind, int crowd) {
    this.kind = kind;
    this.source = kind == Case.WILDCARD || kind == Case.ALL ? MPI.ANY_SOURCE : 1;
    this.messages = kind == Case.POSTED ? 0 : crowd;
    this.receives = new Request[kind == Case.POSTED || kind == Case.ALL ? crowd : 0];
    this.sender = kind == Case.OTHER_SOURCE ? 0 : 1;
  }

  public static void main(String[] args) {
    MPI.Init(args);
    for (int at = 2; at < args.length; at++) {
      Matching matching = new Matching(Case.valueOf(args[at]), Integer.parseInt(args[0]));
      matching.gatherCrowd();
      int repeats = Timing.runFor(Double.parseDouble(args[1]), matching::pingPong, 1);
      Timing.report(Timing.medianSeconds(matching::pingPong, Timing.BATCHES, repeats) * 1e6 / 2);
      matching.disperseCrowd();
    }
    MPI.Finalize();
  }

  private void gatherCrowd() {
    for (int i = 0; rank == sender && i < messages; i++) {
      world.send(data, 1, MPI.LONG, 0, tagOfMessage(i));
    }
    if (rank == 0) {
      Arrays.setAll(
          receives,
          i ->
              world.iRecv(
                  new long[1], 1, MPI.LONG, i % 2 == 0 ? 1 : MPI.ANY_SOURCE, tagOfReceive(i)));
    }
  }

  private void pingPong() {
    if (rank == 0) {
      world.send(data, 1, MPI.LONG, 1, BALL_TAG);
      world.recv(data, 1, MPI.LONG, source, BALL_TAG);
    } else {
      world.recv(data, 1, MPI.LONG, 0, BALL_TAG);
      world.send(data, 1, MPI.LONG, 0, BALL_TAG);
    }
  }

  private void disperseCrowd() {
    for (int i = 0; rank == 0 && i < messages; i++) {
      world.recv(data, 1, MPI.LONG, sender, tagOfMessage(i));
    }
    for (int i = 0; rank == 1 && i < receives.length; i++) {
      world.send(data, 1, MPI.LONG, 0, tagOfReceive(i));
    }
    if (rank == 0) {
      Request.waitAll(receives);
    }
  }

  private int tagOfMessage(int index) {
    return kind == Case.OTHER_SOURCE ? BALL_TAG : 2 * index + 1;
  }

  private static int tagOfReceive(int index) {
    return 2 * index + 2;
  }
}
