package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;

import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntSupplier;
import org.hawser.internal.core.collective.Span;
import org.hawser.internal.core.match.ContextFamily;
import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.Primitive;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Makes communicators from others. Each method is collective, and returns null on a rank that is no
 * member of the result.
 */
public final class Construction {
  /** The ints of a {@link #portable} array. */
  static final TypeMap INT = Representation.parse("x86_64").type(BasicType.INT);

  // Salts for the contexts of the messages that construction needs. Counts of creations are
  // positive.
  private static final long AMONG_MEMBERS = -1;
  private static final long BETWEEN_LEADERS = -2;
  static final long SURVIVORS = -3;
  static final long POOLS = -4;

  private Construction() {}

  /** One communicator for each colour, ordered by key and then by rank. */
  public static @Nullable CommState split(CommState parent, int color, int key) {
    if (color < 0 && color != SpecialRanks.UNDEFINED) {
      throw new MpiError(ErrorClass.ARG, "the color " + color + " is negative, and not UNDEFINED");
    }
    return split(parent, color != SpecialRanks.UNDEFINED, color, key);
  }

  /**
   * {@code COMM_TYPE_SHARED}: one communicator for each set of ranks that {@code join} and can
   * share memory. Those are the ranks of a host, but in a job with replicas each is alone. An
   * intercommunicator, which can have no window, is always split by host.
   */
  public static @Nullable CommState splitShared(CommState parent, boolean join, int key) {
    if (parent.engine().isJobReplicated() && !parent.isInter()) {
      return split(parent, join, parent.rank(), key);
    }
    long host = Contexts.mix(0, parent.world().processorName());
    return split(parent, join, host >>> 1, key);
  }

  /**
   * Ranks may pass different groups, which must then be disjoint. Within one group it needs no
   * message. Of an intercommunicator, each group passes its own part.
   */
  public static @Nullable CommState create(CommState parent, RankGroup group) {
    checkSubset(parent, group);
    if (parent.isInter()) {
      int rank = group.rankOf(parent.engine().rank());
      return split(parent, rank != SpecialRanks.UNDEFINED, 0, rank);
    }
    return member(parent, Contexts.mix(parent.nextContext(), group.digest(parent.world())), group);
  }

  /** Collective over the group alone. */
  public static @Nullable CommState createAmong(CommState parent, RankGroup group, int tag) {
    checkSubset(parent.intra(), group);
    PointToPoint.checkTag(tag);

    return meet(parent, group, Contexts.mix(Contexts.mix(parent.context(), AMONG_MEMBERS), tag));
  }

  /** Collective over the group alone, which needs no communicator yet. */
  public static @Nullable CommState createAmong(WorldState world, RankGroup group, String tag) {
    return meet(world.self(), group, Contexts.mix(AMONG_MEMBERS, tag));
  }

  private static @Nullable CommState meet(CommState parent, RankGroup group, long meeting) {
    CommState members = member(parent, Contexts.mix(meeting, group.digest(parent.world())), group);
    if (members == null) {
      return null;
    }
    long[] context = {parent.world().uniqueContext()};
    members.resilience().revokedWith(parent).team().blocking().bcast(spanOf(context), 0);
    return member(parent, context[0], group);
  }

  /**
   * Joins two groups that need no communicator yet.
   *
   * @param remoteLeader its engine rank, which only the leader is asked for
   */
  public static CommState join(
      WorldState world, RankGroup group, int leader, IntSupplier remoteLeader, String tag) {
    CommState local = createAmong(world, group, tag);
    if (local == null) {
      throw new MpiError(ErrorClass.GROUP, "this process is not in the local group");
    }
    LeaderExchange.checkLeader(local, leader, ErrorClass.RANK, "local leader");
    LeaderExchange.Line line =
        local.rank() == leader
            ? LeaderExchange.Line.to(
                world, remoteLeader.getAsInt(), Contexts.mix(BETWEEN_LEADERS, tag))
            : null;
    return LeaderExchange.hold(local, leader, line);
  }

  /** As many of the first ranks as {@code topology} has, connected by it. */
  public static @Nullable CommState connect(CommState parent, Topology topology) {
    int size =
        switch (topology) {
          case GridTopology grid -> grid.size();
          case Graph graph -> graph.size();
          case DistributedGraph _ -> parent.size();
        };
    RankGroup group = RankGroup.of(Arrays.copyOf(parent.intra().group().engineRanks(), size));
    CommState connected = create(parent, group);
    if (connected != null) {
      connected.setTopology(topology);
    }
    return connected;
  }

  /** The slice through this rank, along the dimensions that remain, of {@code parent}'s grid. */
  public static CommState slice(CommState parent, boolean[] remains) {
    GridTopology grid = parent.grid();
    RankGroup group = parent.group().include(grid.sliceThrough(parent.rank(), remains));
    CommState slice = requireNonNull(create(parent, group));
    slice.setTopology(grid.keeping(remains));
    return slice;
  }

  /**
   * Joins two groups in an intercommunicator.
   *
   * @param bridge holds both leaders; only they need it
   */
  public static CommState join(
      CommState local, int leader, @Nullable CommState bridge, int remoteLeader, int tag) {
    LeaderExchange.checkLeader(local, leader, ErrorClass.RANK, "local leader");
    LeaderExchange.Line line =
        local.rank() == leader
            ? new LeaderExchange.Line(leadersOf(bridge, remoteLeader), remoteLeader, tag)
            : null;
    return LeaderExchange.hold(local, leader, line);
  }

  /** Both groups of an intercommunicator as one, in which the {@code high} one comes last. */
  public static CommState merge(CommState inter, boolean high) {
    int[] own = {high ? 1 : 0};
    int[] remote = new int[1];
    inter
        .inter()
        .team()
        .blocking()
        .allreduce(
            Span.of(portable(own), 0, own.length, INT),
            Span.of(portable(remote), 0, remote.length, INT),
            INT,
            PredefinedOp.MAX);
    RankGroup near = inter.group();
    RankGroup far = inter.peers();
    WorldState world = inter.world();
    boolean comesLater = world.identityOf(near.engineRank(0)) > world.identityOf(far.engineRank(0));
    boolean isLast = own[0] == remote[0] ? comesLater : high;
    RankGroup merged = isLast ? far.union(near) : near.union(far);
    return new CommState(inter.world(), inter.nextContext(), merged, null);
  }

  static Span spanOf(Object array) {
    return new Span(portable(array), 0, Layout.CONTIGUOUS, Memory.sizeOf(array));
  }

  /** Shows an array of the engine's own as little-endian, whatever the host and {@code --repr}. */
  static Object portable(Object array) {
    return Memory.inOrder(
        array, requireNonNull(Primitive.ofArray(array)).size(), ByteOrder.LITTLE_ENDIAN);
  }

  private static @Nullable CommState split(CommState parent, boolean join, long color, int key) {
    if (parent.isInter()) {
      return halves(
          parent, split(merge(parent, false).resilience().revokedWith(parent), join, color, key));
    }
    long[] own = {join ? color : -1, key};
    long[] all = new long[2 * parent.size()];
    parent.team().blocking().allgather(spanOf(own), spanOf(all));
    long[] keysAndRanks = new long[parent.size()];
    int members = 0;
    for (int rank = 0; join && rank < parent.size(); rank++) {
      if (all[2 * rank] == color) {
        keysAndRanks[members++] = (all[2 * rank + 1] << Integer.SIZE) | rank;
      }
    }
    Arrays.sort(keysAndRanks, 0, members);
    int[] ranks = new int[members];
    for (int i = 0; i < members; i++) {
      ranks[i] = (int) keysAndRanks[i];
    }
    return create(parent, parent.group().include(ranks));
  }

  /** Parts {@code both} as {@code inter} is parted. A part with no counterpart gets nothing. */
  private static @Nullable CommState halves(CommState inter, @Nullable CommState both) {
    if (both == null) {
      return null;
    }
    RankGroup local = both.group().intersection(inter.group());
    RankGroup remote = both.group().intersection(inter.peers());
    return remote.size() == 0 ? null : new CommState(inter.world(), both.context(), local, remote);
  }

  /** Apart from the program's messages, so that no wildcard of its takes the leaders'. */
  private static PointToPoint leadersOf(@Nullable CommState bridge, int remoteLeader) {
    if (bridge == null) {
      throw new MpiError(ErrorClass.COMM, "the leader's peer communicator is null or freed");
    } else if (remoteLeader < 0 || remoteLeader >= bridge.peers().size()) {
      throw CommState.noSuchRank(ErrorClass.RANK, "remote leader", remoteLeader, bridge.peers());
    }
    long context = ContextFamily.member(bridge.context(), ContextFamily.FIRST_LINE);
    return new PointToPoint(bridge.world(), context, bridge.peers(), null);
  }

  private static @Nullable CommState member(CommState parent, long context, RankGroup group) {
    return group.rankOf(parent.engine().rank()) == SpecialRanks.UNDEFINED
        ? null
        : new CommState(parent.world(), context, group, null);
  }

  private static void checkSubset(CommState parent, RankGroup group) {
    if (!parent.group().contains(group)) {
      throw new MpiError(ErrorClass.GROUP, "the group has a process that the communicator lacks");
    }
  }
}
