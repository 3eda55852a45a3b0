package org.hawser.internal.core.comm;

import static java.util.Objects.requireNonNull;
import static org.hawser.internal.core.comm.Construction.spanOf;

import java.util.Arrays;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Memory;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Two groups get to know each other through their leaders, and so make an intercommunicator. */
public final class LeaderExchange {
  /** The leader's line to the other leader, who is rank {@code peer} of the messenger. */
  public record Line(PointToPoint messenger, int peer, int tag) {
    /** A line to one engine rank on a context of its own. */
    public static Line to(WorldState world, int engineRank, long context) {
      return new Line(new PointToPoint(world, context, RankGroup.of(engineRank), null), 0, 0);
    }
  }

  private final CommState local;
  private final int leader;
  private final @Nullable Line line;
  private final Gateway gateway;

  private LeaderExchange(CommState local, int leader, @Nullable Line line) {
    this.local = local;
    this.leader = leader;
    this.line = line;
    this.gateway = local.world().gateway();
  }

  /** Collective over both groups. Only the leader has a {@code line}. */
  public static CommState hold(CommState local, int leader, @Nullable Line line) {
    return new LeaderExchange(local, leader, line).hold();
  }

  /** Checks what every member passes. */
  public static void checkLeader(CommState local, int leader, ErrorClass wrong, String role) {
    if (local.isInter()) {
      throw new MpiError(ErrorClass.COMM, "the local communicator is an intercommunicator");
    } else if (leader < 0 || leader >= local.size()) {
      throw CommState.noSuchRank(wrong, role, leader, local.group());
    }
  }

  private CommState hold() {
    long ownJob = gateway.job();
    int[] members = local.group().engineRanks();
    boolean isOneJob = true;
    for (int member : members) {
      isOneJob &= member < local.engine().size();
    }
    long[] own = {local.world().uniqueContext(), members.length, isOneJob ? 1 : 0, ownJob};
    long[] theirs = new long[own.length];
    swap(own, theirs);
    long[] context = {own[0] + theirs[0]};
    local.team().blocking().bcast(spanOf(context), leader);

    int[] remote = new int[(int) theirs[1]];
    if (isOneJob && theirs[2] == 1 && theirs[3] == ownJob) {
      swap(members, remote);
    } else {
      swapAddresses(remote);
    }
    RankGroup remoteGroup = RankGroup.of(remote);
    if (remoteGroup.intersection(local.group()).size() > 0) {
      throw new MpiError(ErrorClass.GROUP, "the two groups have a process in common");
    }
    return new CommState(local.world(), context[0], local.group(), remoteGroup);
  }

  private void swapAddresses(int[] remote) {
    byte[] address = gateway.address();
    int[] lengths = new int[local.size()];
    local.team().blocking().allgather(spanOf(new int[] {address.length}), spanOf(lengths));
    int[] ownWidth = {Arrays.stream(lengths).max().orElseThrow()};
    int[] width = {0};
    swap(ownWidth, width);
    byte[] own = new byte[local.size() * ownWidth[0]];
    local.team().blocking().allgather(spanOf(Arrays.copyOf(address, ownWidth[0])), spanOf(own));
    byte[] theirs = new byte[remote.length * width[0]];
    swap(own, theirs);
    int[] ownWords = new int[local.size()];
    for (int member = 0; member < ownWords.length; member++) {
      ownWords[member] = gateway.locations().wordOf(local.group().engineRank(member));
    }
    int[] words = new int[remote.length];
    swap(ownWords, words);
    for (int member = 0; member < remote.length; member++) {
      int at = member * width[0];
      remote[member] = gateway.admit(Arrays.copyOfRange(theirs, at, at + width[0]));
      gateway.locations().learn(remote[member], words[member]);
      if (remote[member] >= local.engine().size() && local.engine().incidents().survivesRanks()) {
        local.world().bulletins().watch(remote[member]);
      }
    }
  }

  /** Gives every member what the other leader passed as {@code own}. */
  private void swap(Object own, Object theirs) {
    if (local.rank() == leader) {
      Line to = requireNonNull(line);
      to.messenger.sendAndReceive(itemsOf(own), to.peer, to.tag, itemsOf(theirs), to.peer, to.tag);
    }
    local.team().blocking().bcast(spanOf(theirs), leader);
  }

  private static Items itemsOf(Object array) {
    return new Items(Construction.portable(array), 0, Layout.CONTIGUOUS, Memory.sizeOf(array));
  }
}
