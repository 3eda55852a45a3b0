package org.hawser.internal.core.comm;

import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.hawser.internal.core.match.Incidents;
import org.hawser.internal.core.match.Latch;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.error.Arguments;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** ULFM on one communicator: what it knows of its members' failures, and the ways to go on. */
public final class Resilience {
  private final CommState communicator;

  /** The engine ranks of failed members, in the order in which they became known. */
  private final Set<Integer> failed = new LinkedHashSet<>();

  private int acknowledged;
  private int failuresSeen;
  private long agreements;

  @SuppressWarnings("unused") // It counts while it is reachable.
  private Incidents.@Nullable Circle circle;

  @SuppressWarnings("unused") // So does this.
  private Incidents.@Nullable Circle tie;

  Resilience(CommState communicator) {
    this.communicator = communicator;
  }

  /** Others may wait in a collective that this rank has not come to, and now never will. */
  void enroll() {
    if (incidents().survivesRanks()) {
      int[] members = communicator.group().union(communicator.peers()).engineRanks();
      circle = incidents().enroll(communicator.context(), members, false);
    }
  }

  /** For a communicator that does another's work. Returns it. */
  public CommState revokedWith(CommState owner) {
    tie = incidents().tie(communicator.context(), owner.context());
    return communicator;
  }

  public void revoke() {
    requireAgreeingTwins();
    int[] members = members().engineRanks();
    Revocations revocations = communicator.world().bulletins().revocations;
    communicator.engine().exclusively(() -> revocations.revoke(communicator.context(), members));
  }

  public boolean isRevoked() {
    communicator.engine().yieldToTasks();
    return incidents().isClosed(communicator.context());
  }

  public RankGroup failed() {
    communicator.engine().yieldToTasks();
    return firstFailed(Integer.MAX_VALUE);
  }

  public synchronized RankGroup acknowledged() {
    return firstFailed(acknowledged);
  }

  /**
   * Acknowledges the first {@code count} that have {@link #failed}. Returns how many are by now.
   */
  public synchronized int acknowledge(int count) {
    catchUp();
    acknowledged = Math.max(acknowledged, (int) Math.min(Arguments.count(count), failed.size()));
    return acknowledged;
  }

  synchronized boolean hasUnacknowledged() {
    catchUp();
    return acknowledged < failed.size();
  }

  /** {@code result} gets the bitwise and of the peers' flags, even if the request then fails. */
  public RequestState agree(int flag, IntConsumer result) {
    RankGroup members = members();
    boolean isFirstGroup = members.engineRank(0) == communicator.group().engineRank(0);
    long flags =
        isFirstGroup
            ? (long) flag << Integer.SIZE | 0xFFFF_FFFFL
            : -1L << Integer.SIZE | Integer.toUnsignedLong(flag);
    return start(
        members,
        flags,
        (all, _) -> {
          result.accept(
              (int)
                  (isFirstGroup != communicator.isInter()
                      ? all.flags() >> Integer.SIZE
                      : all.flags()));
          if (all.hasUnacknowledged()) {
            throw new MpiError(
                ErrorClass.PROC_FAILED, "a rank has failed that not all have acknowledged");
          }
        });
  }

  public RequestState shrink(Consumer<CommState> result) {
    RankGroup members = members();
    return start(
        members,
        -1,
        (all, number) -> {
          RankGroup gone = members.include(all.failed().stream().toArray());
          RankGroup group = communicator.group().difference(gone);
          RankGroup peers = communicator.peers().difference(gone);
          if (group.rankOf(communicator.engine().rank()) < 0 || peers.size() == 0) {
            throw new MpiError(
                ErrorClass.PROC_FAILED,
                peers.size() == 0
                    ? "the whole remote group has failed"
                    : "the others could not reach this process");
          }
          // A member that has failed since may have got another result, and sent messages with it.
          long context =
              Contexts.mix(Contexts.mix(communicator.context(), Construction.SURVIVORS), number);
          context = Contexts.mix(context, gone.digest(communicator.world()));
          result.accept(
              new CommState(
                  communicator.world(), context, group, communicator.isInter() ? peers : null));
        });
  }

  /** {@code ending} gets the result and the agreement's number, on the program's thread. */
  private RequestState start(RankGroup members, long flags, ObjLongConsumer<Ballot> ending) {
    requireAgreeingTwins();
    Ballot vote =
        new Ballot(
            flags,
            bitsOf(firstFailed(Integer.MAX_VALUE), members),
            bitsOf(acknowledged(), members));
    long number = ++agreements;
    Latch done = new Latch();
    Ballot[] result = new Ballot[1];
    Consensus consensus = communicator.world().bulletins().consensus;
    Consumer<Ballot> listener =
        all -> {
          result[0] = all;
          done.open();
        };
    communicator
        .engine()
        .exclusively(() ->
            consensus.join(communicator.context(), number, members.engineRanks(), vote, listener));
    return new RequestState(done) {
      @Override
      protected MessageStatus onComplete(Operation complete) {
        learnOf(result[0].failed().stream().map(members::engineRank));
        ending.accept(result[0], number);
        return MessageStatus.EMPTY;
      }
    };
  }

  /** Another member may have heard of them sooner. */
  private synchronized void learnOf(IntStream engineRanks) {
    catchUp();
    engineRanks.forEach(failed::add);
  }

  private synchronized RankGroup firstFailed(int most) {
    catchUp();
    return RankGroup.of(failed.stream().limit(most).mapToInt(rank -> rank).toArray());
  }

  private void catchUp() {
    int count = incidents().failedCount();
    if (failuresSeen != count) {
      failuresSeen = count;
      for (int rank : incidents().failedRanks()) {
        if (communicator.group().rankOf(rank) >= 0 || communicator.peers().rankOf(rank) >= 0) {
          failed.add(rank);
        }
      }
    }
  }

  /** In an order that both groups of an intercommunicator share. */
  private RankGroup members() {
    RankGroup near = communicator.group();
    RankGroup far = communicator.peers();
    WorldState world = communicator.world();
    return world.identityOf(near.engineRank(0)) <= world.identityOf(far.engineRank(0))
        ? near.union(far)
        : far.union(near);
  }

  private static BitSet bitsOf(RankGroup some, RankGroup members) {
    BitSet bits = new BitSet();
    Arrays.stream(some.engineRanks()).map(members::rankOf).forEach(bits::set);
    return bits;
  }

  private void requireAgreeingTwins() {
    if (communicator.engine().isJobReplicated() && !incidents().survivesRanks()) {
      throw new MpiError(
          ErrorClass.UNSUPPORTED_OPERATION,
          "a job with replicas or checkpoints has this only under --with-ft ulfm");
    }
  }

  private Incidents incidents() {
    return communicator.engine().incidents();
  }
}
