package org.hawser.mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.SendMode;
import org.hawser.internal.core.comm.WorldState;

/**
 * The messages between rank 0 and the workers of all a program's pools. Rank 0 gives a worker one
 * order at a time, which it answers with a {@link Reply}, unless that is {@link #STOP}.
 *
 * <p>An order's tag is 0, and its kind is the number of its {@link Parcel}. A reply's tag is the
 * number of its pool, from 1.
 */
final class PoolLine {
  /** An order with a pool's number, and no tasks. It is the first in each pool. */
  static final int CALL = 1;

  /** An order with an array of encoded tasks. */
  static final int RUN = 2;

  static final int STOP = 3;

  /**
   * The outcomes of an order's first tasks. The worker gives back the others.
   *
   * @param thrown those of the outcomes that are exceptions
   * @param keepsNext whether it is still running the next task, for which a further reply follows
   * @param appetite how many tasks it wants at once
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
  record Reply(byte[][] outcomes, boolean[] thrown, boolean keepsNext, int appetite) {}

  static final int ORDER_TAG = 0;
  static final int MASTER = 0;
  static final byte[] NOTHING = {};

  final CommState comm;
  private final PointToPoint messenger;

  PoolLine(WorldState world) {
    comm = world.forPools();
    messenger = comm.messenger();
  }

  /** The engine sees a send through that nobody waits for. */
  RequestState send(int rank, int tag, int kind, byte[] bytes) {
    return messenger.startSend(SendMode.STANDARD, new Parcel(bytes, kind), rank, tag);
  }

  RequestState receive(Parcel room, int rank, int tag) {
    return messenger.startReceive(room, rank, tag);
  }
}
