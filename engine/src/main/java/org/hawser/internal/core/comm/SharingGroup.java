package org.hawser.internal.core.comm;

import static org.hawser.internal.core.comm.Construction.spanOf;

import java.util.Arrays;
import org.hawser.internal.core.collective.Collectives;
import org.hawser.internal.core.collective.Team;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Incidents;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** The ranks that share a window or a file. They have a context, and collectives, of their own. */
public final class SharingGroup {
  private final WorldState world;
  private final RankGroup group;
  private final int rank;
  private final long context;
  private final Collectives collectives;
  private final boolean isMixed;

  @SuppressWarnings("unused") // It counts while it is reachable.
  private final Incidents.@Nullable Circle circle;

  /** Every member of {@code parent} makes one, in the order of its collective calls. */
  public SharingGroup(CommState parent) {
    if (parent.isInter()) {
      throw new MpiError(ErrorClass.COMM, "windows and files need an intracommunicator");
    }
    this.world = parent.world();
    this.group = parent.group();
    this.rank = parent.rank();
    this.context = parent.nextContext();
    this.circle = world.engine().incidents().enroll(context, group.engineRanks(), true);
    Team team = new Team(world.workspace(), context, group.engineRanks(), rank, null);
    this.collectives = team.blocking();
    this.isMixed = team.isMixed();
  }

  public WorldState world() {
    return world;
  }

  public Engine engine() {
    return world.engine();
  }

  public RankGroup group() {
    return group;
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return group.size();
  }

  public int engineRank(int member) {
    return group.engineRank(member);
  }

  /** For messages between members. The collectives do not use it. */
  public long context() {
    return context;
  }

  /** Whether the members run on unlike machines. */
  public boolean isMixed() {
    return isMixed;
  }

  /** Throws once a member has failed. */
  public void checkWhole() {
    world.engine().incidents().check(context);
  }

  public void barrier() {
    collectives.barrier();
  }

  /** Gives every member the values of all, by rank. All pass equally many. */
  public long[][] gather(long... values) {
    long[] all = new long[values.length * size()];
    collectives.allgather(spanOf(values), spanOf(all));
    long[][] byRank = new long[size()][];
    for (int member = 0; member < byRank.length; member++) {
      byRank[member] =
          Arrays.copyOfRange(all, member * values.length, (member + 1) * values.length);
    }
    return byRank;
  }

  /** Returns the {@code text} of {@code root}. */
  public String broadcast(int root, String text) {
    int[] length = {text.length()};
    collectives.bcast(spanOf(length), root);
    char[] characters = rank == root ? text.toCharArray() : new char[length[0]];
    collectives.bcast(spanOf(characters), root);
    return new String(characters);
  }
}
