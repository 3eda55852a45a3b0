package org.hawser.internal.core.collective;

import java.util.Arrays;
import java.util.function.BinaryOperator;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * MPI's collectives on a {@link Team}, blocking or not.
 *
 * <ul>
 *   <li>A buffer that holds one equal block for each rank is one {@link Span} of them all. The v
 *       and w forms take an array with a piece for each of {@link Team#peers}.
 *   <li>Null stands for "in place". An argument that means nothing on this rank is ignored.
 *   <li>Objects go as {@link ObjectPiece}s, through {@link #bcast}, the v forms and their own
 *       reductions.
 *   <li>On an intercommunicator a root is a remote rank, {@link Team#ROOT} or {@link
 *       Team#PROC_NULL}.
 * </ul>
 */
public sealed class Collectives permits MixedCollectives {
  final Team team;
  final boolean blocks;
  private @Nullable Combiner lastCombiner;

  Collectives(Team team, boolean blocks) {
    this.team = team;
    this.blocks = blocks;
  }

  public Operation barrier() {
    Schedule s = team.open(blocks);
    Algorithm algorithm = s.tuning.barrier(s.size);
    if (team.isInter()) {
      BetweenGroups.barrier(s);
    } else if (team.clusters != null) {
      AcrossClusters.barrier(s, team.clusters);
    } else if (algorithm == Algorithm.BARRIER_DIRECT) {
      DirectExchange.barrier(s);
    } else if (algorithm == Algorithm.BARRIER_THROUGH_ONE) {
      ThroughOne.barrier(s);
    } else {
      DisseminationBarrier.write(s);
    }
    return s.close();
  }

  public Operation bcast(@Nullable Piece data, int root) {
    if (isBystander(root)) {
      return team.open(blocks).close();
    }
    Piece piece = CollectiveChecks.given(data, "data");
    Schedule s = team.open(blocks);
    if (team.isInter()) {
      BetweenGroups.bcast(s, piece, root);
    } else {
      GroupMoves.bcast(s, piece, root);
    }
    return s.close();
  }

  /** In place, the root's {@code send} is null. */
  public Operation gather(@Nullable Span send, @Nullable Span receive, int root) {
    return fan(LinearFan.GATHER, send, receive, root);
  }

  public Operation gatherv(@Nullable Piece send, Piece @Nullable [] receive, int root) {
    return fanv(LinearFan.GATHER, send, receive, root);
  }

  /** In place, the root's {@code receive} is null. */
  public Operation scatter(@Nullable Span send, @Nullable Span receive, int root) {
    return fan(LinearFan.SCATTER, receive, send, root);
  }

  public Operation scatterv(Piece @Nullable [] send, @Nullable Piece receive, int root) {
    return fanv(LinearFan.SCATTER, receive, send, root);
  }

  public Operation allgather(@Nullable Span send, Span receive) {
    if (!team.isInter()) {
      return allgatherv(send, receive.split(team.size));
    }
    Span own = CollectiveChecks.given(send, "send");
    Schedule s = team.open(blocks);
    BetweenGroups.allgather(s, own, receive);
    return s.close();
  }

  public Operation allgatherv(@Nullable Piece send, Piece[] receive) {
    if (team.isInter()) {
      return alltoallv(copies(CollectiveChecks.given(send, "send"), team.peers()), receive);
    }
    CollectiveChecks.blocks(receive, "receive", team.size);
    Schedule s = team.open(blocks);
    GroupMoves.allgather(s, send, receive);
    return s.close();
  }

  public Operation alltoall(@Nullable Span send, Span receive) {
    if (team.isInter()) {
      int peers = team.peers();
      return alltoallv(CollectiveChecks.given(send, "send").split(peers), receive.split(peers));
    }
    Schedule s = team.open(blocks);
    GroupMoves.alltoall(s, send, receive);
    return s.close();
  }

  /** Also the w form, since each piece has its own type. */
  public Operation alltoallv(Piece @Nullable [] send, Piece[] receive) {
    CollectiveChecks.blocks(receive, "receive", team.peers());
    if (send != null || team.isInter()) {
      CollectiveChecks.blocks(send, "send", team.peers());
    }
    Schedule s = team.open(blocks);
    if (send == null) {
      SwapAlltoall.write(s, receive);
    } else {
      PairwiseAlltoall.write(s, send, receive);
    }
    return s.close();
  }

  /** Also the v form. For equal blocks, see {@link Span#split(int)}. */
  public Operation neighborAllgather(Neighbors neighbors, Piece send, Piece[] receive) {
    return neighborAlltoall(neighbors, copies(send, neighbors.outDegree()), receive);
  }

  /** Also the v and w forms. */
  public Operation neighborAlltoall(Neighbors neighbors, Piece[] send, Piece[] receive) {
    CollectiveChecks.intra(team, "a neighbour collective");
    CollectiveChecks.blocks(send, "send", neighbors.outDegree());
    CollectiveChecks.blocks(receive, "receive", neighbors.inDegree());
    Schedule s = team.open(blocks);
    neighbors.exchange(s, send, receive);
    return s.close();
  }

  /** In place, the root's {@code send} is null. */
  public Operation reduce(
      @Nullable Span send, @Nullable Span receive, TypeMap type, ReductionOp op, int root) {
    if (isBystander(root)) {
      return team.open(blocks).close();
    }
    return reduce(send, receive, combiner(type, op), root);
  }

  /** Here and below, {@code op} maps MPI's {@code in} and {@code inout} to a new piece. */
  public Operation reduce(
      @Nullable ObjectPiece send,
      @Nullable ObjectPiece receive,
      BinaryOperator<ObjectPiece> op,
      int root) {
    if (isBystander(root)) {
      return team.open(blocks).close();
    }
    return reduce(send, receive, Combiner.of(team.workspace, op), root);
  }

  private Operation reduce(
      @Nullable Piece send, @Nullable Piece receive, Combiner combiner, int root) {
    if (team.isInter()) {
      Piece data =
          isRoot(root)
              ? CollectiveChecks.given(receive, "receive")
              : CollectiveChecks.given(send, "send");
      Schedule s = team.open(blocks);
      BetweenGroups.reduce(s, combiner, data, root);
      return s.close();
    }
    Piece out = isRoot(root) ? CollectiveChecks.given(receive, "receive") : null;
    return withinGroup(GroupReduction.REDUCE, send, out, combiner, root);
  }

  public Operation allreduce(@Nullable Span send, Span receive, TypeMap type, ReductionOp op) {
    return allreduce(send, receive, combiner(type, op));
  }

  public Operation allreduce(
      @Nullable ObjectPiece send, ObjectPiece receive, BinaryOperator<ObjectPiece> op) {
    return allreduce(send, receive, Combiner.of(team.workspace, op));
  }

  private Operation allreduce(@Nullable Piece send, Piece receive, Combiner combiner) {
    if (!team.isInter()) {
      return withinGroup(GroupReduction.ALLREDUCE, send, receive, combiner, 0);
    }
    Piece in = CollectiveChecks.given(send, "send");
    Schedule s = team.open(blocks);
    BetweenGroups.allreduce(s, combiner, in, receive);
    return s.close();
  }

  public Operation scan(@Nullable Span send, Span receive, TypeMap type, ReductionOp op) {
    return withinGroup(GroupReduction.SCAN, send, receive, combiner(type, op), 0);
  }

  public Operation scan(
      @Nullable ObjectPiece send, ObjectPiece receive, BinaryOperator<ObjectPiece> op) {
    return withinGroup(GroupReduction.SCAN, send, receive, Combiner.of(team.workspace, op), 0);
  }

  /** Rank 0's {@code receive} is left alone. */
  public Operation exscan(ObjectPiece send, ObjectPiece receive, BinaryOperator<ObjectPiece> op) {
    return withinGroup(GroupReduction.EXSCAN, send, receive, Combiner.of(team.workspace, op), 0);
  }

  /** Rank 0's {@code receive} is left alone, and may be null unless it is in place. */
  public Operation exscan(
      @Nullable Span send, @Nullable Span receive, TypeMap type, ReductionOp op) {
    Span out = CollectiveChecks.given(team.rank == 0 && send != null ? send : receive, "receive");
    return withinGroup(GroupReduction.EXSCAN, send, out, combiner(type, op), 0);
  }

  /**
   * Gives rank {@code i} of this group {@code counts[i]} items of the result. In place, {@code
   * receive} spans the whole input, and this rank's share ends up at its start.
   */
  public Operation reduceScatter(
      @Nullable Span send, Span receive, long[] counts, TypeMap type, ReductionOp op) {
    Combiner combiner = combiner(type, op);
    CollectiveChecks.oneEach("counts", counts.length, team.size);
    long[] starts = new long[team.size + 1];
    for (int i = 0; i < team.size; i++) {
      starts[i + 1] = starts[i] + type.packedSize(counts[i]);
    }
    Span in = send == null && !team.isInter() ? receive : CollectiveChecks.given(send, "send");
    CollectiveChecks.holds("input", in, starts[team.size]);
    long share = starts[team.rank + 1] - starts[team.rank];
    Span out = send == null ? receive.slice(0, share) : receive;
    CollectiveChecks.holds("result", out, share);
    Schedule s = team.open(blocks);
    if (team.isInter()) {
      BetweenGroups.reduceScatter(s, combiner, in, starts, out);
    } else {
      GroupReduction.reduceScatter(s, combiner, in, starts, out);
    }
    return s.close();
  }

  private Operation withinGroup(
      GroupReduction kind, @Nullable Piece send, @Nullable Piece out, Combiner combiner, int root) {
    CollectiveChecks.intra(team, "a scan");
    Piece in = CollectiveChecks.given(send == null ? out : send, "send");
    if (out != null) {
      CollectiveChecks.holds("result", out, in.amount());
    }
    Schedule s = team.open(blocks);
    kind.write(s, combiner, in, out, root);
    return s.close();
  }

  private Operation fan(LinearFan direction, @Nullable Span own, @Nullable Span all, int root) {
    if (isBystander(root) || team.isInter()) {
      return fanv(
          direction, own, root == Team.ROOT && all != null ? all.split(team.peers()) : null, root);
    }
    Span whole = isRoot(root) ? CollectiveChecks.given(all, direction.rootBuffer) : null;
    Span mine = isRoot(root) ? own : CollectiveChecks.given(own, direction.leafBuffer);
    Schedule s = team.open(blocks);
    GroupMoves.fan(s, direction, mine, whole, root);
    return s.close();
  }

  private Operation fanv(
      LinearFan direction, @Nullable Piece own, Piece @Nullable [] all, int root) {
    if (isBystander(root)) {
      return team.open(blocks).close();
    } else if (isRoot(root)) {
      Piece[] pieces = CollectiveChecks.blocks(all, direction.rootBuffer, team.peers());
      Schedule s = team.open(blocks);
      direction.writeRoot(s, team.isInter() ? null : own, pieces, team.peer(0), team.peers());
      return s.close();
    }
    Piece mine = CollectiveChecks.given(own, direction.leafBuffer);
    Schedule s = team.open(blocks);
    direction.writeLeaf(s, mine, team.peer(root));
    return s.close();
  }

  /** Checks the root, and says whether this rank has no part in the collective. */
  final boolean isBystander(int root) {
    CollectiveChecks.root(team, root);
    return root == Team.PROC_NULL;
  }

  final boolean isRoot(int root) {
    return root == (team.isInter() ? Team.ROOT : team.rank);
  }

  private Combiner combiner(TypeMap type, ReductionOp op) {
    Combiner last = lastCombiner;
    if (last != null && last.isFor(type, op)) {
      return last;
    }
    Combiner combiner = Combiner.of(team.workspace, type, op);
    // A user's operation may hold on to the buffers of its call.
    lastCombiner = op instanceof PredefinedOp ? combiner : null;
    return combiner;
  }

  private static Piece[] copies(Piece piece, int count) {
    Piece[] copies = new Piece[count];
    Arrays.fill(copies, piece);
    return copies;
  }
}
