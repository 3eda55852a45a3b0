package org.hawser.internal.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.replication.stream.Limits;

/** A generated MPI program: a random sequence of phases, and one of the ways to end. */
final class Program {
  private static final int CONTEXTS_PER_PHASE = 1 << 16;

  /** The process that {@code Pcontrol} kills, or -1. */
  final int retiree;

  private final List<Phase> phases = new ArrayList<>();
  private final int retirementPhase;
  private final boolean[] finalizesByRank;

  Program(SplittableRandom random, JobShape shape, Limits limits, boolean hasThreads) {
    int ranks = shape.ranks();
    for (int count = 2 + random.nextInt(6); count > 0; count--) {
      phases.add(randomPhase(random, ranks, limits));
    }
    // Elsewhere the lock has a bias, which only a thread that really runs at once can take away.
    if (hasThreads && shape.isProtected()) {
      phases.subList(1 + random.nextInt(2), phases.size()).clear();
      phases.add(ThreadPhases.apart(random, ranks, limits));
      phases.add(
          random.nextInt(phases.size() - 1, phases.size() + 1), ThreadPhases.racing(random, ranks));
    }
    int[] processes = shape.processes();
    int candidate = processes[random.nextInt(processes.length)];
    boolean retires = random.nextInt(6) == 0 && shape.replicas(shape.rankOf(candidate)) > 1;
    this.retiree = retires ? candidate : -1;
    this.retirementPhase = retires ? random.nextInt(phases.size()) : -1;
    this.finalizesByRank = new boolean[ranks];
    boolean allFinalize = random.nextInt(4) != 0;
    for (int rank = 0; rank < ranks; rank++) {
      finalizesByRank[rank] = allFinalize || random.nextBoolean();
    }
  }

  private static Phase randomPhase(SplittableRandom random, int ranks, Limits limits) {
    return switch (random.nextInt(15)) {
      case 0, 1 -> Patterns.farm(random, ranks, limits);
      case 2 -> Patterns.flood(random, ranks, limits);
      case 3 -> Patterns.sendBeforeReceive(ranks, limits);
      case 4 -> Patterns.clockAndOnce(random);
      case 5 -> Patterns.duringRelay(random, ranks, limits, randomPhase(random, ranks, limits));
      case 6, 7 -> new WindowPhase(random, ranks, randomPhase(random, ranks, limits));
      case 8, 9 -> new CollectivePhase(random, ranks);
      case 10 -> new CommunicatorPhase(random, ranks);
      default -> new Exchange(random, ranks, limits);
    };
  }

  void run(Player player) {
    for (int index = 0; index < phases.size(); index++) {
      player.position = "phase " + index + ", " + phases.get(index).getClass().getSimpleName();
      if (index == retirementPhase) {
        player.redundant.onPcontrol(retiree);
        if (!player.redundant.survivesBarrier()) {
          return;
        }
      }
      phases.get(index).run(player, (index + 1L) * CONTEXTS_PER_PHASE);
    }
    player.end(finalizesByRank[player.rank]);
  }

  /** Sizes on both sides of one frame and of the eager limit. */
  static int randomSize(SplittableRandom random, Limits limits) {
    int most =
        switch (random.nextInt(4)) {
          case 0 -> Player.MAX_BYTES;
          case 1 -> limits.eagerBytes() + 2;
          default -> 40;
        };
    return random.nextInt(Player.MIN_BYTES, most);
  }
}
