package mpi;

import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.DistributedGraph;
import org.hawser.internal.core.comm.Graph;
import org.hawser.internal.core.comm.GridTopology;
import org.hawser.internal.core.comm.Payload;
import org.hawser.internal.core.comm.PointToPoint;
import org.hawser.internal.core.comm.RequestState;
import org.hawser.internal.core.comm.SendMode;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.core.match.Probed;
import org.hawser.internal.core.match.Receive;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.ErrorScope;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * A communicator.
 *
 * <p>A buffer is an array of primitives, an NIO buffer or a {@code MemorySegment}; with {@link
 * MPI#OBJECT}, an array of objects. An NIO buffer is used from index 0 to its capacity, whatever
 * its position, limit and byte order: {@code MPI.slice} makes one that starts later.
 */
public class Comm implements Freeable, Cloneable {
  /** For {@code Intracomm.splitType}: processes that can share memory. */
  public static final int TYPE_SHARED = 0;

  final ErrorScope errors;

  /** Null in the null communicator. */
  @Nullable CommState communicator;

  private @Nullable Request duplication;

  Comm(@Nullable CommState communicator, ErrorScope errors) {
    this.communicator = communicator;
    this.errors = errors;
  }

  /** The request of the {@link #iDup} that made this communicator; otherwise null. */
  public final @Nullable Request getRequest() {
    return duplication;
  }

  /** The communicator. It is an error if there is none, or if MPI is not running. */
  final CommState live() {
    Session.current().requireRunning();
    CommState live = communicator;
    if (live == null) {
      throw new MpiError(ErrorClass.COMM, "the communicator is null or freed");
    }
    return live;
  }

  static CommState liveOf(@Nullable Comm comm) {
    if (comm == null) {
      throw new MpiError(ErrorClass.COMM, "the communicator is null");
    }
    return comm.live();
  }

  static ErrorScope errorsOf(@Nullable Comm comm) {
    return comm == null ? Session.current().worldErrors() : comm.errors;
  }

  /** A handle of this one's class for another communicator. */
  Comm sibling(CommState other) {
    return new Comm(other, errors.inherited());
  }

  final Intracomm child(@Nullable CommState made) {
    return new Intracomm(made, errors.inherited());
  }

  final Request request(RequestState pending) {
    return new Request(pending, errors);
  }

  /** A duplicate needs no message, so it is done at once. */
  final Comm startDuplicate() {
    Comm copy = sibling(live().duplicate());
    copy.duplication = request(new RequestState(Operation.COMPLETE));
    return copy;
  }

  private Comm shrunk() {
    CommState[] made = new CommState[1];
    live().resilience().shrink(survivors -> made[0] = survivors).await(live().engine());
    return made[0].isInter() ? new Intercomm(made[0], errors.inherited()) : child(made[0]);
  }

  private int agreed(int flag) {
    int[] cell = {flag};
    startAgreement(cell).await(live().engine());
    return cell[0];
  }

  private RequestState startAgreement(int[] flag) {
    if (flag == null || flag.length == 0) {
      throw new MpiError(ErrorClass.ARG, "the flag needs an array of one int");
    }
    return live().resilience().agree(flag[0], all -> flag[0] = all);
  }

  private void release(boolean disconnects) {
    live().prepareToFree(disconnects);
    communicator = null;
  }

  private int topologyCode() {
    return switch (live().topology()) {
      case GridTopology _ -> MPI.CART;
      case Graph _ -> MPI.GRAPH;
      case DistributedGraph _ -> MPI.DIST_GRAPH;
      case null -> MPI.UNDEFINED;
    };
  }

  private @Nullable Object attribute(int keyval) {
    CommState live = live();
    return switch (keyval) {
      case MPI.TAG_UB -> Integer.MAX_VALUE;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      case MPI.WTIME_IS_GLOBAL -> 0;
      case MPI.APPNUM -> Session.current().process().program();
      case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
      case MPI.UNIVERSE_SIZE -> Session.current().universeSize();
      default -> live.attributes().get(keyval);
    };
  }

  /** The counts of a reduce-scatter. */
  final long[] shares(int[] counts) {
    long[] shares = new long[live().size()];
    JavaBlocks.requireOneEach("counts", counts, shares.length);
    for (int i = 0; i < shares.length; i++) {
      shares[i] = counts[i];
    }
    return shares;
  }

  final PointToPoint messenger() {
    return live().messenger();
  }

  /** The hot path: for primitives it allocates nothing. */
  private void sendNow(
      SendMode mode,
      Dialect dialect,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype type,
      int dest,
      int tag) {
    PointToPoint messenger = messenger();
    TypeMap map = Datatype.plainMap(type);
    if (mode == SendMode.BUFFERED || dest == MPI.PROC_NULL || map == null) {
      Payload data = data(dest, buf, offset, count, type);
      messenger.startSend(mode, data, dest, tag).await(live().engine());
      return;
    }
    Object memory = memory(dialect, buf, count, map, false);
    long origin = Buffers.origin(buf, offset);
    long bytes = map.checkBounds(count, origin, Memory.sizeOf(memory));
    messenger.send(dest, tag, mode == SendMode.SYNCHRONOUS, memory, origin, map.layout(), bytes);
  }

  /** The hot path: for primitives it allocates only the status. */
  private Status receiveNow(
      Dialect dialect,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype type,
      int source,
      int tag) {
    PointToPoint messenger = messenger();
    TypeMap map = Datatype.plainMap(type);
    if (source == MPI.PROC_NULL || map == null) {
      Payload room = room(source, buf, offset, count, type);
      return new Status(messenger.receive(room, source, tag));
    }
    Object memory = memory(dialect, buf, count, map, true);
    long origin = Buffers.origin(buf, offset);
    long capacity = map.checkBounds(count, origin, Memory.sizeOf(memory));
    Status status = new Status(source, tag, 0);
    long taken = messenger.tryReceive(source, tag, memory, origin, map.layout(), capacity);
    if (taken != Taken.NOTHING) {
      return status.of(source, Taken.tag(taken), Taken.bytes(taken));
    }
    Receive receive = messenger.receive(source, tag, memory, origin, map.layout(), capacity);
    status.of(messenger.sourceOf(receive), receive.tag(), receive.bytes());
    messenger.release(receive);
    return status;
  }

  /** Open MPI's programs that were ported from C let an {@code int[]} hold any type. */
  private static Object memory(
      Dialect dialect, @Nullable Object buf, int count, TypeMap map, boolean isWritten) {
    return dialect == Dialect.OPEN_MPI && buf instanceof int[]
        ? BufferOrder.view(buf, buf)
        : Buffers.memory(buf, count, map, isWritten);
  }

  final @Nullable Status statusOfProbe(int source, @Nullable Probed found) {
    return Status.orNull(messenger().statusOfProbe(source, found));
  }

  private static Payload data(int to, @Nullable Object buf, int offset, int count, Datatype type) {
    return Buffers.payload(buf, offset, countFor(to, count), type, false);
  }

  private static Payload room(
      int from, @Nullable Object buf, int offset, int count, Datatype type) {
    return Buffers.payload(buf, offset, countFor(from, count), type, true);
  }

  /** At the edge of a grid, programs name a halo that lies outside the array. */
  private static int countFor(int peer, int count) {
    return peer == MPI.PROC_NULL ? Math.min(count, 0) : count;
  }
}
