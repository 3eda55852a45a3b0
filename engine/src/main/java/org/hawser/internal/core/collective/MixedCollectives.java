package org.hawser.internal.core.collective;

import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of a team of unlike machines. They run in a representation that holds every
 * member's values, so all members see the same sizes, and a value that passes through a narrow
 * machine is neither rounded nor refused there.
 */
final class MixedCollectives extends Collectives {
  private static final String REDUCTION = "the reduction";

  private final Collectives alike;
  private final Representation common;

  MixedCollectives(Team team, boolean blocks, Representation common) {
    super(team, blocks);
    this.alike = new Collectives(team, blocks);
    this.common = common;
  }

  @Override
  public Operation bcast(@Nullable Piece data, int root) {
    if (isBystander(root) || data == null) {
      return alike.bcast(data, root);
    }
    Staging s = stage();
    Piece copy = isRoot(root) ? s.in(data) : s.out(data, false, s.peer(root));
    return s.finish(alike.bcast(copy, root), blocks);
  }

  @Override
  public Operation gather(@Nullable Span send, @Nullable Span receive, int root) {
    Staging s = stage();
    Span all = receive != null && isRoot(root) ? s.outOfPeers(receive, send == null) : null;
    return s.finish(alike.gather(s.inOrNull(send), all, root), blocks);
  }

  @Override
  public Operation gatherv(@Nullable Piece send, Piece @Nullable [] receive, int root) {
    Staging s = stage();
    Piece[] all = receive != null && isRoot(root) ? s.outOfPeers(receive, send == null) : null;
    return s.finish(alike.gatherv(s.inOrNull(send), all, root), blocks);
  }

  @Override
  public Operation scatter(@Nullable Span send, @Nullable Span receive, int root) {
    Staging s = stage();
    Span own = receive != null && hasShare(root) ? s.out(receive, false, s.peer(root)) : null;
    return s.finish(alike.scatter(isRoot(root) ? s.inOrNull(send) : null, own, root), blocks);
  }

  @Override
  public Operation scatterv(Piece @Nullable [] send, @Nullable Piece receive, int root) {
    Staging s = stage();
    Piece own = receive != null && hasShare(root) ? s.out(receive, false, s.peer(root)) : null;
    Piece[] all = send != null && isRoot(root) ? s.in(send, team.peers()) : null;
    return s.finish(alike.scatterv(all, own, root), blocks);
  }

  @Override
  public Operation allgather(@Nullable Span send, Span receive) {
    Staging s = stage();
    return s.finish(alike.allgather(s.inOrNull(send), s.outOfPeers(receive, send == null)), blocks);
  }

  @Override
  public Operation allgatherv(@Nullable Piece send, Piece[] receive) {
    Staging s = stage();
    return s.finish(
        alike.allgatherv(s.inOrNull(send), s.outOfPeers(receive, send == null)), blocks);
  }

  @Override
  public Operation alltoall(@Nullable Span send, Span receive) {
    Staging s = stage();
    return s.finish(alike.alltoall(s.inOrNull(send), s.outOfPeers(receive, send == null)), blocks);
  }

  @Override
  public Operation alltoallv(Piece @Nullable [] send, Piece[] receive) {
    Staging s = stage();
    Piece[] outgoing = send == null ? null : s.in(send, team.peers());
    return s.finish(alike.alltoallv(outgoing, s.outOfPeers(receive, send == null)), blocks);
  }

  @Override
  public Operation neighborAlltoall(Neighbors neighbors, Piece[] send, Piece[] receive) {
    Staging s = stage();
    Piece[] incoming = receive.clone();
    for (int i = 0; i < Math.min(neighbors.inDegree(), incoming.length); i++) {
      int source = neighbors.source(i);
      incoming[i] = source < 0 ? receive[i] : s.out(receive[i], false, s.peer(source));
    }
    return s.finish(
        alike.neighborAlltoall(neighbors, s.in(send, neighbors.outDegree()), incoming), blocks);
  }

  @Override
  public Operation reduce(
      @Nullable Span send, @Nullable Span receive, TypeMap type, ReductionOp op, int root) {
    Staging s = stage();
    Span out = receive != null && isRoot(root) ? s.out(receive, send == null, REDUCTION) : null;
    return s.finish(
        alike.reduce(s.inOrNull(send), out, type.as(common), inCommon(op, type), root), blocks);
  }

  @Override
  public Operation allreduce(@Nullable Span send, Span receive, TypeMap type, ReductionOp op) {
    Staging s = stage();
    Span out = s.out(receive, send == null, REDUCTION);
    return s.finish(
        alike.allreduce(s.inOrNull(send), out, type.as(common), inCommon(op, type)), blocks);
  }

  @Override
  public Operation scan(@Nullable Span send, Span receive, TypeMap type, ReductionOp op) {
    Staging s = stage();
    Span out = s.out(receive, send == null, REDUCTION);
    return s.finish(alike.scan(s.inOrNull(send), out, type.as(common), inCommon(op, type)), blocks);
  }

  @Override
  public Operation exscan(
      @Nullable Span send, @Nullable Span receive, TypeMap type, ReductionOp op) {
    Staging s = stage();
    Span out =
        team.rank == 0 || receive == null
            ? s.inOrNull(receive)
            : s.out(receive, send == null, REDUCTION);
    return s.finish(
        alike.exscan(s.inOrNull(send), out, type.as(common), inCommon(op, type)), blocks);
  }

  @Override
  public Operation reduceScatter(
      @Nullable Span send, Span receive, long[] counts, TypeMap type, ReductionOp op) {
    Staging s = stage();
    Span out = s.copyOf(receive, send == null);
    Operation collective =
        alike.reduceScatter(s.inOrNull(send), out, counts, type.as(common), inCommon(op, type));
    s.expect(out.slice(0, type.as(common).packedSize(counts[team.rank])), receive, REDUCTION);
    return s.finish(collective, blocks);
  }

  private boolean hasShare(int root) {
    return !isBystander(root) && root != Team.ROOT;
  }

  private ReductionOp inCommon(ReductionOp op, TypeMap type) {
    return op.convertingTo(type, team.describe(team.rank));
  }

  private Staging stage() {
    return new Staging(team, common);
  }
}
