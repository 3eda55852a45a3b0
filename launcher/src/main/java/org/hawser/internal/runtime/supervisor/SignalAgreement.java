package org.hawser.internal.runtime.supervisor;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Caught;

/**
 * Has the twins of a rank run a signal's handler in the same MPI call. Each says which call it will
 * not get beyond for now, and the latest of those is chosen. A signal that several twins have
 * caught counts once.
 */
final class SignalAgreement {
  private static final class Rank {
    final Map<Integer, Integer> countBySignal = new HashMap<>();
    final Queue<Integer> owed = new ArrayDeque<>();
    final Set<SupervisedProcess> awaited = new HashSet<>();
    long call;
    boolean isPutOff;
  }

  private final ProcessTable processes;
  private final JobHost host;
  private final BooleanSupplier mustWait;
  private final Map<Integer, Rank> ranks = new HashMap<>();

  /** No round begins while it {@code mustWait}: a copy would miss its end. */
  SignalAgreement(ProcessTable processes, JobHost host, BooleanSupplier mustWait) {
    this.mustWait = mustWait;
    this.processes = processes;
    this.host = host;
  }

  /** As in the kernel, signals of one kind that wait are one. */
  void onCaught(SupervisedProcess member, Caught caught) {
    Rank rank = ranks.computeIfAbsent(processes.shape.rankOf(member.process), _ -> new Rank());
    if (caught.count() > rank.countBySignal.getOrDefault(caught.signal(), 0)) {
      rank.countBySignal.put(caught.signal(), caught.count());
      if (!rank.owed.contains(caught.signal())) {
        rank.owed.add(caught.signal());
        if (rank.owed.size() == 1) {
          ask(rank, member);
        }
      }
    }
  }

  boolean isUnderWay() {
    return ranks.values().stream().anyMatch(rank -> !rank.awaited.isEmpty());
  }

  /** Begins the rounds that had to wait, if they may. */
  void advance() {
    ranks.forEach((number, rank) -> {
      if (rank.isPutOff) {
        ask(rank, processes.byRank.get(number).getFirst());
      }
    });
  }

  private void ask(Rank rank, SupervisedProcess member) {
    rank.isPutOff = mustWait.getAsBoolean();
    if (rank.isPutOff) {
      return;
    }
    for (SupervisedProcess twin : member.twins) {
      if (twin.connected) {
        rank.awaited.add(twin);
        host.send(twin.process, new ControlMessage.Hold());
      }
    }
  }

  void onHolding(SupervisedProcess member, long call) {
    Rank rank = ranks.get(processes.shape.rankOf(member.process));
    if (rank != null && rank.awaited.remove(member)) {
      rank.call = Math.max(rank.call, call);
      if (rank.awaited.isEmpty()) {
        int signal = rank.owed.remove();
        int count = rank.countBySignal.getOrDefault(signal, 0);
        for (SupervisedProcess twin : member.twins) {
          host.send(twin.process, new ControlMessage.Deliver(signal, count, rank.call));
        }
        if (!rank.owed.isEmpty()) {
          ask(rank, member);
        }
      }
    }
  }

  void onGone(SupervisedProcess member) {
    onHolding(member, 0);
  }
}
