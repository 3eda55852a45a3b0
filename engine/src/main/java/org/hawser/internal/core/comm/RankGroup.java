package org.hawser.internal.core.comm;

import java.util.Arrays;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** An immutable, ordered set of engine ranks. A member's position is its rank in the group. */
public final class RankGroup {
  public static final RankGroup EMPTY = new RankGroup(new int[0]);

  private final int[] members;
  private final int lowest;

  /** The rank of each engine rank from {@link #lowest} on. */
  private final int[] ranks;

  private RankGroup(int[] members) {
    int low = members.length == 0 ? 0 : members[0];
    int high = low - 1;
    for (int member : members) {
      low = Math.min(low, member);
      high = Math.max(high, member);
    }
    this.members = members;
    this.lowest = low;
    this.ranks = new int[high - low + 1];
    Arrays.fill(ranks, SpecialRanks.UNDEFINED);
    for (int rank = 0; rank < members.length; rank++) {
      ranks[members[rank] - low] = rank;
    }
  }

  /** The group of these engine ranks, which are distinct. */
  public static RankGroup of(int... engineRanks) {
    return new RankGroup(engineRanks.clone());
  }

  /** The group of {@code size} consecutive engine ranks. */
  public static RankGroup range(int first, int size) {
    int[] members = new int[size];
    for (int rank = 0; rank < size; rank++) {
      members[rank] = first + rank;
    }
    return new RankGroup(members);
  }

  public int size() {
    return members.length;
  }

  public int engineRank(int rank) {
    return members[rank];
  }

  public int[] engineRanks() {
    return members.clone();
  }

  /** The rank of an engine rank in this group, or {@link SpecialRanks#UNDEFINED}. */
  public int rankOf(int engineRank) {
    int at = engineRank - lowest;
    return at >= 0 && at < ranks.length ? ranks[at] : SpecialRanks.UNDEFINED;
  }

  /** What {@code ownRanks} of this group are in {@code other}. */
  public int[] translate(int[] ownRanks, RankGroup other) {
    int[] translated = new int[ownRanks.length];
    for (int i = 0; i < ownRanks.length; i++) {
      int rank = ownRanks[i];
      translated[i] = rank == SpecialRanks.PROC_NULL ? rank : other.rankOf(members[checked(rank)]);
    }
    return translated;
  }

  public Comparison compare(RankGroup other) {
    if (Arrays.equals(members, other.members)) {
      return Comparison.IDENTICAL;
    }
    return size() == other.size() && contains(other) ? Comparison.SIMILAR : Comparison.UNEQUAL;
  }

  public boolean contains(RankGroup other) {
    return other.difference(this).size() == 0;
  }

  public RankGroup union(RankGroup other) {
    int[] added = other.difference(this).members;
    int[] all = Arrays.copyOf(members, members.length + added.length);
    System.arraycopy(added, 0, all, members.length, added.length);
    return new RankGroup(all);
  }

  public RankGroup intersection(RankGroup other) {
    return filter(other, true);
  }

  public RankGroup difference(RankGroup other) {
    return filter(other, false);
  }

  public RankGroup include(int[] chosen) {
    boolean[] isChosen = new boolean[size()];
    int[] included = new int[chosen.length];
    for (int i = 0; i < chosen.length; i++) {
      int rank = checked(chosen[i]);
      if (isChosen[rank]) {
        throw new MpiError(ErrorClass.RANK, "the rank " + rank + " is listed twice");
      }
      isChosen[rank] = true;
      included[i] = members[rank];
    }
    return new RankGroup(included);
  }

  public RankGroup exclude(int[] chosen) {
    return difference(include(chosen));
  }

  /** Lists the ranks in triples of first rank, last rank and stride. */
  public int[] expand(int[][] ranges) {
    int[] listed = new int[size()];
    int count = 0;
    for (int[] range : ranges) {
      if (range == null || range.length != 3 || !leadsToItsEnd(range)) {
        throw new MpiError(
            ErrorClass.ARG,
            "the range " + Arrays.toString(range) + " is not a first rank, a last and a stride");
      }
      long steps = ((long) range[1] - range[0]) / range[2];
      for (int step = 0; step <= steps; step++) {
        int rank = checked(range[0] + step * range[2]);
        if (count == listed.length) {
          throw new MpiError(ErrorClass.RANK, "the ranges list a rank twice");
        }
        listed[count++] = rank;
      }
    }
    return Arrays.copyOf(listed, count);
  }

  /** A number that is the same for equal groups, in every process. */
  long digest(WorldState world) {
    long digest = members.length;
    for (int member : members) {
      digest = Contexts.mix(digest, world.identityOf(member));
    }
    return digest;
  }

  private static boolean leadsToItsEnd(int[] range) {
    return range[2] > 0 ? range[0] <= range[1] : range[2] < 0 && range[0] >= range[1];
  }

  private RankGroup filter(RankGroup other, boolean keepsItsMembers) {
    int[] kept = new int[members.length];
    int count = 0;
    for (int member : members) {
      if ((other.rankOf(member) != SpecialRanks.UNDEFINED) == keepsItsMembers) {
        kept[count++] = member;
      }
    }
    return new RankGroup(Arrays.copyOf(kept, count));
  }

  private int checked(int rank) {
    if (rank < 0 || rank >= size()) {
      throw new MpiError(ErrorClass.RANK, "there is no rank " + rank + " in a group of " + size());
    }
    return rank;
  }
}
