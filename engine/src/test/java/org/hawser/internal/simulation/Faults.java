package org.hawser.internal.simulation;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Crashes, false suspicions and stops. One replica of each rank is spared, or with cuts the last.
 */
final class Faults {
  private final Simulation simulation;
  private final Timeline timeline;
  private final SplittableRandom random;
  private final int[] sparedByRank;
  private final boolean[] isStruck;
  private final int progressPerFault;
  private int victims;

  Faults(Simulation simulation, Program program) {
    this.simulation = simulation;
    this.timeline = simulation.timeline;
    this.random = timeline.random;
    this.isStruck = new boolean[simulation.shape.processLimit()];
    this.progressPerFault = 20 << random.nextInt(5);
    this.sparedByRank = new int[simulation.shape.ranks()];
    for (int rank = 0; rank < sparedByRank.length; rank++) {
      int replicas = simulation.shape.replicas(rank);
      // Losing leaders is the harder case, so the last replica is spared more often.
      int replica = random.nextBoolean() ? replicas - 1 : random.nextInt(replicas);
      if (simulation.shape.process(rank, replica) == program.retiree) {
        replica = (replica + 1) % replicas;
      }
      sparedByRank[rank] = simulation.shape.process(rank, replica);
    }
    if (random.nextInt(5) == 0) {
      timeline.after(timeline.delay(50), this::strike);
    }
  }

  int victims() {
    return victims;
  }

  void onProgress() {
    if (random.nextInt(progressPerFault) == 0) {
      timeline.after(timeline.delay(20), this::strike);
    }
  }

  void onReplaced(int process) {
    isStruck[process] = false;
  }

  private boolean hasHeir(int process) {
    return Arrays.stream(simulation.coordinator.view().chainOf(simulation.shape.rankOf(process)))
        .anyMatch(
            twin -> twin != process && !isStruck[twin] && simulation.coordinator.isLive(twin));
  }

  void strike() {
    int[] ids = simulation.shape.processes();
    SimulatedProcess target = simulation.processes[ids[random.nextInt(ids.length)]];
    int kind = random.nextInt(4);
    if (kind == 0 || isStruck[target.id] || target.isGone) {
      target.stopFor(timeline.delay(300));
      return;
    }
    if (simulation.cuts == null
        ? sparedByRank[simulation.shape.rankOf(target.id)] == target.id
        : !hasHeir(target.id)) {
      return;
    }
    isStruck[target.id] = true;
    victims++;
    if (kind == 1) {
      // A false suspicion: the victim runs on for a while after its verdict.
      simulation.coordinator.remove(target.id);
      timeline.after(timeline.delay(400), target::kill);
    } else {
      simulation.crash(target);
    }
    if (random.nextInt(3) == 0) {
      // Another, during the recovery from this one.
      timeline.after(timeline.delay(100), this::strike);
    }
  }
}
