package org.hawser.internal.runtime.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.hawser.internal.job.JobShape;
import org.jspecify.annotations.Nullable;

/**
 * Distinct hosts, and the order in which ranks take their slots.
 *
 * @param mentions how the user listed the hosts
 * @param numbering if not null, the ranks are numbered in this order once they have their hosts
 */
public record HostPool(
    List<HostEntry> machines, List<Turn> mentions, MapBy order, @Nullable MapBy numbering) {
  /** Some slots of the machine with that index. */
  public record Turn(int host, int slots) {}

  public HostPool(List<HostEntry> machines, MapBy order) {
    this(machines, wholeTurns(machines), order, null);
  }

  private static List<Turn> wholeTurns(List<HostEntry> machines) {
    List<Turn> turns = new ArrayList<>();
    machines.forEach(host -> turns.add(new Turn(turns.size(), host.slots())));
    return turns;
  }

  public HostPool in(MapBy otherOrder, @Nullable MapBy otherNumbering) {
    return new HostPool(machines, mentions, otherOrder, otherNumbering);
  }

  /**
   * {@code -ppn}: the same hosts with that many slots each, or as many as their limit allows. In
   * Hydra's order, each run of mentions has that many.
   */
  public HostPool withRanksPerHost(int ranks) {
    List<Turn> turns = new ArrayList<>();
    int[] slots = new int[machines.size()];
    for (Turn turn : order == MapBy.MENTION ? mentions : wholeTurns(machines)) {
      if (turn.slots > 0 && (turns.isEmpty() || turns.getLast().host != turn.host)) {
        int count = Math.min(ranks, machines.get(turn.host).maxSlots() - slots[turn.host]);
        turns.add(new Turn(turn.host, count));
        slots[turn.host] = Math.min(slots[turn.host] + count, JobShape.MAX_PROCESSES);
      }
    }
    List<HostEntry> hosts = new ArrayList<>();
    machines.forEach(host -> hosts.add(host.withSlots(slots[hosts.size()])));
    return new HostPool(hosts, turns, order, numbering);
  }

  /** The same, with no slot on the hosts that are {@code unwanted}. */
  public HostPool without(Predicate<HostEntry> unwanted) {
    List<HostEntry> hosts =
        machines.stream().map(host -> unwanted.test(host) ? host.withSlots(0) : host).toList();
    return new HostPool(hosts, mentions, order, numbering);
  }

  /** How many ranks it takes before any slot is dealt out again. */
  public int slots() {
    return Math.clamp(turns().stream().mapToLong(Turn::slots).sum(), 0, Integer.MAX_VALUE);
  }

  /** One round of dealing. None is empty. */
  List<Turn> turns() {
    boolean followsMentions = order == MapBy.MENTION || order == MapBy.SEQUENCE;
    List<Turn> turns = new ArrayList<>();
    for (Turn turn : followsMentions ? mentions : wholeTurns(machines)) {
      if (turn.slots > 0 && machines.get(turn.host).slots() > 0) {
        turns.add(order == MapBy.SEQUENCE ? new Turn(turn.host, 1) : turn);
      }
    }
    return turns;
  }
}
