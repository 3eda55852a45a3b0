package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.hawser.internal.core.collective.Collectives;
import org.hawser.internal.core.collective.Neighbors;
import org.hawser.internal.core.collective.ObjectPiece;
import org.hawser.internal.core.collective.Piece;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.Arguments;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * MPI's rules for the arguments of the collectives on one communicator: which buffers matter on
 * which rank, and how much each must hold. A buffer that is null stands for "in place". The v and w
 * forms are the same methods, with buffers that {@linkplain CallBuffer#varies vary}.
 *
 * <p>An instance makes either only blocking calls, whose result means nothing, or only non-blocking
 * ones.
 */
public final class CollectiveCall {
  private static final RequestState DONE = new RequestState(null);

  private final CommState comm;
  private final boolean blocks;
  private final Collectives run;
  private final int peers;

  CollectiveCall(CommState comm, boolean blocks) {
    this.comm = comm;
    this.blocks = blocks;
    this.run = blocks ? comm.team().blocking() : comm.team().nonBlocking();
    this.peers = comm.peers().size();
  }

  /**
   * A persistent collective. It has a context of its own, so ranks may start several in any order.
   */
  public static RequestState persistent(
      CommState comm, Function<CollectiveCall, RequestState> start) {
    CollectiveCall on = comm.duplicate().resilience().revokedWith(comm).nonBlocking();
    return new RequestState(null) {
      private RequestState started = DONE;

      @Override
      protected Operation launch() {
        started = start.apply(on);
        return requireNonNull(started.awaited());
      }

      @Override
      protected MessageStatus onComplete(Operation complete) {
        return started.conclude();
      }
    }.persistent();
  }

  public boolean isRoot(int root) {
    return comm.isRoot(root);
  }

  public RequestState barrier() {
    return conclude(run.barrier(), null);
  }

  public RequestState bcast(CallBuffer data, int root) {
    Piece piece = isRoot(root) || hasBlock(root) ? data.piece(!isRoot(root)) : null;
    return conclude(run.bcast(piece, root), data);
  }

  /** A rank that passes no {@code receive} takes part in the v form. */
  public RequestState gather(@Nullable CallBuffer send, @Nullable CallBuffer receive, int root) {
    return fan(true, send, receive, root);
  }

  /** A rank that passes no {@code send} takes part in the v form. */
  public RequestState scatter(@Nullable CallBuffer send, @Nullable CallBuffer receive, int root) {
    return fan(false, receive, send, root);
  }

  public RequestState allGather(@Nullable CallBuffer send, CallBuffer receive) {
    if (isRegular(send) && isRegular(receive)) {
      return conclude(run.allgather(input(send), whole(receive, true)), null);
    }
    Piece[] all = receive.pieces(peers, true);
    Piece own = send == null ? null : send.piece(false);
    if (own == null && !comm.isInter() && all[comm.rank()] instanceof ObjectPiece) {
      all[comm.rank()] = receive.block(comm.rank());
    }
    checkSameKind(own, all);
    return conclude(run.allgatherv(own, all), receive);
  }

  public RequestState allToAll(@Nullable CallBuffer send, CallBuffer receive) {
    if (isRegular(send) && isRegular(receive)) {
      Span out = send == null ? null : whole(send, false);
      return conclude(run.alltoall(out, whole(receive, true)), null);
    }
    // Objects arrive beside their array, so in place they are sent from it like any others.
    CallBuffer source = send == null && receive.holdsObjects() ? receive : send;
    Piece[] out = source == null ? null : source.pieces(peers, false);
    Piece[] in = receive.pieces(peers, true);
    checkSameKind(out == null || comm.isInter() ? null : out[comm.rank()], in);
    return conclude(run.alltoallv(out, in), receive);
  }

  public RequestState neighborAllGather(CallBuffer send, CallBuffer receive) {
    Neighbors around = comm.neighbors();
    Piece[] in = receive.pieces(around.inDegree(), true);
    return conclude(run.neighborAllgather(around, send.piece(false), in), receive);
  }

  public RequestState neighborAllToAll(CallBuffer send, CallBuffer receive) {
    Neighbors around = comm.neighbors();
    Piece[] out = send.pieces(around.outDegree(), false);
    Piece[] in = receive.pieces(around.inDegree(), true);
    return conclude(run.neighborAlltoall(around, out, in), receive);
  }

  public <B extends CallBuffer> RequestState reduce(
      @Nullable B send, B receive, Operator<B> op, int root) {
    B input = hasBlock(root) ? send : null;
    B output = isRoot(root) ? receive : null;
    B operand = input == null ? receive : input;
    if (output == null && !hasBlock(root)) {
      return conclude(run.reduce(null, null, Types.BYTE, PredefinedOp.BOR, root), null);
    } else if (operand.holdsObjects()) {
      ObjectPiece in = hasBlock(root) ? (ObjectPiece) operand.piece(false) : null;
      ObjectPiece out = output == null ? null : (ObjectPiece) output.piece(true);
      return conclude(run.reduce(in, out, op.onObjects(operand), root), output);
    }
    Span in = input(input);
    Span out = output == null ? null : output.span(output.count(), true);
    return conclude(run.reduce(in, out, operand.map(), op.on(operand), root), null);
  }

  public <B extends CallBuffer> RequestState allReduce(
      @Nullable B send, B receive, Operator<B> op) {
    return reduceOnEach(false, send, receive, op);
  }

  public <B extends CallBuffer> RequestState scan(@Nullable B send, B receive, Operator<B> op) {
    return reduceOnEach(true, send, receive, op);
  }

  public <B extends CallBuffer> RequestState exScan(@Nullable B send, B receive, Operator<B> op) {
    Span in = input(send);
    Span out = in != null && comm.rank() == 0 ? null : receive.span(receive.count(), true);
    return conclude(run.exscan(in, out, receive.map(), op.on(send == null ? receive : send)), null);
  }

  /** {@code shares} has an entry for each rank. The buffers' own counts mean nothing. */
  public <B extends CallBuffer> RequestState reduceScatter(
      @Nullable B send, B receive, long[] shares, Operator<B> op) {
    long total = 0;
    for (long share : shares) {
      total += Arguments.count(share);
      if (total < 0) {
        throw new MpiError(ErrorClass.COUNT, "the counts add up to more than 2^63");
      }
    }
    Span in = send == null ? null : send.span(total, false);
    Span out = receive.span(send == null ? total : shares[comm.rank()], true);
    ReductionOp reduction = op.on(send == null ? receive : send);
    return conclude(run.reduceScatter(in, out, shares, receive.map(), reduction), null);
  }

  /** The buffers' count is each rank's share. */
  public <B extends CallBuffer> RequestState reduceScatterBlock(
      @Nullable B send, B receive, Operator<B> op) {
    long[] shares = new long[comm.size()];
    Arrays.fill(shares, receive.count());
    return reduceScatter(send, receive, shares, op);
  }

  /** The number of items in that many blocks. A negative count stays, to be refused as given. */
  public static long itemsIn(int blocks, long count) {
    if (blocks > 0 && count > Long.MAX_VALUE / blocks) {
      throw new MpiError(ErrorClass.COUNT, blocks + " blocks of " + count + " items are too many");
    }
    return count < 0 ? count : count * blocks;
  }

  private <B extends CallBuffer> RequestState reduceOnEach(
      boolean scans, @Nullable B send, B receive, Operator<B> op) {
    if (receive.holdsObjects()) {
      ObjectPiece in = (ObjectPiece) (send == null ? receive : send).piece(false);
      ObjectPiece out = (ObjectPiece) receive.piece(true);
      BinaryOperator<ObjectPiece> function = op.onObjects(receive);
      return conclude(
          scans ? run.scan(in, out, function) : run.allreduce(in, out, function), receive);
    }
    Span in = send == null ? null : send.span(send.count(), false);
    Span out = receive.span(receive.count(), true);
    TypeMap type = receive.map();
    ReductionOp reduction = op.on(receive);
    return conclude(
        scans ? run.scan(in, out, type, reduction) : run.allreduce(in, out, type, reduction), null);
  }

  /** A gather or a scatter, between each rank's {@code own} block and the root's {@code all}. */
  private RequestState fan(
      boolean gathers, @Nullable CallBuffer own, @Nullable CallBuffer all, int root) {
    CallBuffer mine = hasBlock(root) ? own : null;
    CallBuffer roots = isRoot(root) ? all : null;
    // All ranks must choose alike, so the form of the call decides, and then the datatypes in use.
    if (all != null && !all.varies() && isRegular(mine) && isRegular(roots)) {
      Span block = mine == null ? null : mine.span(mine.count(), !gathers);
      Span span = roots == null ? null : whole(roots, gathers);
      return conclude(
          gathers ? run.gather(block, span, root) : run.scatter(span, block, root), null);
    }
    Piece[] pieces = roots == null ? null : roots.pieces(peers, gathers);
    Piece block = mine == null ? null : mine.piece(!gathers);
    checkSameKind(block, pieces);
    return gathers
        ? conclude(run.gatherv(block, pieces, root), roots)
        : conclude(run.scatterv(pieces, block, root), mine);
  }

  /**
   * Whether this rank has a block of its own, which none in the root's group of an
   * intercommunicator has. Nor has any with a wrong root, which is so reported before any buffer.
   */
  private boolean hasBlock(int root) {
    return root >= 0 && root < peers;
  }

  private static @Nullable Span input(@Nullable CallBuffer send) {
    return send == null ? null : send.span(send.count(), false);
  }

  /** The blocks of all the peers, as one. */
  private Span whole(CallBuffer buffer, boolean isWritten) {
    return buffer.span(itemsIn(peers, buffer.count()), isWritten);
  }

  /** Whether its blocks are primitives of one size, side by side. */
  private static boolean isRegular(@Nullable CallBuffer buffer) {
    return buffer == null || (!buffer.varies() && !buffer.holdsObjects());
  }

  private void checkSameKind(@Nullable Piece own, Piece @Nullable [] all) {
    if (own != null
        && all != null
        && !comm.isInter()
        && (own instanceof ObjectPiece) != (all[comm.rank()] instanceof ObjectPiece)) {
      throw new MpiError(ErrorClass.TYPE, "only one of the two datatypes holds objects");
    }
  }

  private RequestState conclude(Operation operation, @Nullable CallBuffer received) {
    if (!blocks) {
      return new Delivery(operation, received);
    } else if (received != null) {
      received.deliver();
    }
    return DONE;
  }

  private static final class Delivery extends RequestState {
    private final @Nullable CallBuffer received;

    Delivery(Operation operation, @Nullable CallBuffer received) {
      super(operation);
      this.received = received;
    }

    @Override
    protected MessageStatus onComplete(Operation complete) {
      if (received != null) {
        received.deliver();
      }
      return MessageStatus.EMPTY;
    }
  }
}
