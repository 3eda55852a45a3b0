package org.hawser.internal.core.comm;

import org.hawser.internal.core.collective.Neighbors;
import org.hawser.internal.core.collective.Team;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** One process's view of a communicator of either kind. */
public final class CommState {
  private final WorldState world;
  private final long context;
  private final RankGroup group;
  private final @Nullable RankGroup remoteGroup;
  private final int rank;
  private final PointToPoint messenger;

  private long creations;
  private @Nullable Topology topology;
  private @Nullable Neighbors neighbors;
  private volatile @Nullable Team team;
  private @Nullable CollectiveCall blocking;
  private @Nullable Packing packing;
  private volatile String name = "";
  private @Nullable Attributes attributes;
  private @Nullable Hints hints;
  private final Resilience resilience = new Resilience(this);
  private volatile @Nullable SendBuffer ownBuffer;
  private @Nullable SendBuffer sessionsBuffer;

  /**
   * Every member passes the same {@code context}, which is no other communicator's.
   *
   * @param remoteGroup null for an intracommunicator
   */
  public CommState(
      WorldState world, long context, RankGroup group, @Nullable RankGroup remoteGroup) {
    this.world = world;
    this.context = context;
    this.group = group;
    this.remoteGroup = remoteGroup;
    this.rank = group.rankOf(world.engine().rank());
    this.messenger =
        new PointToPoint(world, context, remoteGroup == null ? group : remoteGroup, this);
    world.names.add(this);
    resilience.enroll();
  }

  public WorldState world() {
    return world;
  }

  public Engine engine() {
    return world.engine();
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return group.size();
  }

  public RankGroup group() {
    return group;
  }

  public boolean isInter() {
    return remoteGroup != null;
  }

  /** Whom messages go to: the remote group if there is one. */
  public RankGroup peers() {
    return remoteGroup == null ? group : remoteGroup;
  }

  /** Whether this process is the one that a collective's argument names. */
  public boolean isRoot(int root) {
    return root == (isInter() ? SpecialRanks.ROOT : rank);
  }

  /** This one, which must be an intercommunicator. */
  public CommState inter() {
    if (!isInter()) {
      throw new MpiError(ErrorClass.COMM, "this call needs an intercommunicator");
    }
    return this;
  }

  /** This one, which must be an intracommunicator. */
  public CommState intra() {
    if (isInter()) {
      throw new MpiError(ErrorClass.COMM, "this call is not defined on an intercommunicator");
    }
    return this;
  }

  /**
   * The rank that this process has in a topology of that size, or {@link SpecialRanks#UNDEFINED}.
   */
  public int rankAmong(int members) {
    return rank < members ? rank : SpecialRanks.UNDEFINED;
  }

  /** ULFM's calls. */
  public Resilience resilience() {
    return resilience;
  }

  public PointToPoint messenger() {
    return messenger;
  }

  public @Nullable Topology topology() {
    return topology;
  }

  public GridTopology grid() {
    return topology(GridTopology.class, "a grid");
  }

  public Graph graph() {
    return topology(Graph.class, "a graph that every rank knows");
  }

  public DistributedGraph distributedGraph() {
    return topology(DistributedGraph.class, "a distributed graph");
  }

  private <T extends Topology> T topology(Class<T> kind, String noun) {
    if (topology == null || !kind.isInstance(topology)) {
      throw new MpiError(ErrorClass.TOPOLOGY, "the communicator's topology is not " + noun);
    }
    return kind.cast(topology);
  }

  /** Only while the communicator is being made. */
  void setTopology(@Nullable Topology topology) {
    this.topology = topology;
    this.neighbors = topology == null ? null : topology.neighbors(rank);
  }

  public Neighbors neighbors() {
    if (neighbors == null) {
      throw new MpiError(ErrorClass.TOPOLOGY, "the communicator has no topology");
    }
    return neighbors;
  }

  public long context() {
    return context;
  }

  /** Runs the collectives. */
  public Team team() {
    Team known = team;
    return known == null ? newTeam() : known;
  }

  /** For the program's blocking collectives. */
  public CollectiveCall blocking() {
    CollectiveCall known = blocking;
    if (known == null) {
      known = new CollectiveCall(this, true);
      blocking = known; // immutable, so a race is harmless
    }
    return known;
  }

  public CollectiveCall nonBlocking() {
    return new CollectiveCall(this, false);
  }

  public Packing packing() {
    Packing known = packing;
    if (known == null) {
      known = new Packing(this);
      packing = known; // immutable, so a race is harmless
    }
    return known;
  }

  private synchronized Team newTeam() {
    Team known = team;
    if (known == null) {
      int[] remote = remoteGroup == null ? null : remoteGroup.engineRanks();
      known = new Team(world.workspace(), context, group.engineRanks(), rank, remote);
      team = known;
    }
    return known;
  }

  /**
   * A fresh context for what this communicator's members make together. All of them must call it,
   * in the order of their collective calls.
   */
  public synchronized long nextContext() {
    // Members that have failed to make the last one would count differently.
    MpiError closure = engine().incidents().errorOfCollectives(context);
    if (closure != null) {
      throw closure;
    }
    return Contexts.mix(context, ++creations);
  }

  public String name() {
    return name;
  }

  public void setName(String name) {
    this.name = name;
  }

  public synchronized Attributes attributes() {
    if (attributes == null) {
      attributes = new Attributes(world.keyvals(), Keyvals.Kind.COMMUNICATOR);
    }
    return attributes;
  }

  public synchronized Hints hints() {
    if (hints == null) {
      hints = new Hints();
    }
    return hints;
  }

  public synchronized SendBuffer ownBuffer() {
    SendBuffer known = ownBuffer;
    if (known == null) {
      known = new SendBuffer(world.detachedSends());
      ownBuffer = known;
    }
    return known;
  }

  /** Only while the communicator is being made. */
  public void setSessionsBuffer(SendBuffer buffer) {
    sessionsBuffer = buffer;
  }

  /** Its own buffer or its session's, if either is attached. */
  @Nullable SendBuffer attachedBuffer() {
    SendBuffer own = ownBuffer;
    if (own != null && own.isAttached()) {
      return own;
    }
    return sessionsBuffer != null && sessionsBuffer.isAttached() ? sessionsBuffer : null;
  }

  /** The same groups, topology, attributes and hints with another context. It needs no message. */
  public synchronized CommState duplicate() {
    return duplicate(hints);
  }

  /** The same with other hints. */
  public synchronized CommState duplicate(@Nullable Hints given) {
    CommState copy = new CommState(world, nextContext(), group, remoteGroup);
    copy.attributes = attributes == null ? null : attributes.copy();
    copy.hints = given == null ? null : given.copy();
    copy.setTopology(topology);
    return copy;
  }

  /** Checks that the program may free it. One that {@code disconnects} waits for all members. */
  public void prepareToFree(boolean disconnects) {
    if (equals(world.everyone()) || equals(world.self())) {
      throw new MpiError(ErrorClass.COMM, "the predefined " + name + " cannot be freed");
    } else if (disconnects) {
      blocking().barrier();
    }
  }

  public Comparison compare(CommState other) {
    if (this == other) {
      return Comparison.IDENTICAL;
    } else if (isInter() != other.isInter()) {
      return Comparison.UNEQUAL;
    }
    Comparison local = group.compare(other.group);
    Comparison remote = peers().compare(other.peers());
    Comparison worse = local.compareTo(remote) > 0 ? local : remote;
    return worse == Comparison.IDENTICAL ? Comparison.CONGRUENT : worse;
  }

  static MpiError noSuchRank(ErrorClass errorClass, String role, int rank, RankGroup among) {
    return new MpiError(
        errorClass,
        "the " + role + " " + rank + " is not a rank: they go from 0 to " + (among.size() - 1));
  }
}
