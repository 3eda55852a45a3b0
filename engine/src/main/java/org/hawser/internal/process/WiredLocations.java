package org.hawser.internal.process;

import org.hawser.internal.collection.LongMap;
import org.hawser.internal.core.collective.RankLocations;
import org.hawser.internal.datatype.Representation;

/** The clusters from a job's wiring, and the machine words from its registry. */
final class WiredLocations implements RankLocations {
  private final ProcessEngine.Plan plan;
  private final Registry registry;
  private final boolean isAlike;
  private final LongMap<Integer> wordByGuest = new LongMap<>();

  WiredLocations(ProcessEngine.Plan plan, Registry registry, boolean isOnOneHost) {
    this.plan = plan;
    this.registry = registry;
    this.isAlike = isOnOneHost && !OwnMachine.isChosen() && !registry.knowsAllMachines();
  }

  /** Twins lie in different clusters, and must all take the same steps. */
  @Override
  public int clusterOf(int engineRank) {
    return plan.shape().isProtected() || isGuest(engineRank)
        ? ANYWHERE
        : plan.wiring().clusterByProcess()[engineRank];
  }

  @Override
  public Representation representation() {
    return OwnMachine.REPRESENTATION;
  }

  @Override
  public int wordOf(int engineRank) {
    if (isGuest(engineRank)) {
      synchronized (this) {
        Integer word = wordByGuest.get(engineRank);
        return word == null ? representation().word() : word;
      }
    }
    return isAlike || engineRank == plan.shape().rankOf(plan.self())
        ? representation().word()
        : registry.machineWordOf(engineRank);
  }

  @Override
  public synchronized void learn(int engineRank, int word) {
    if (isGuest(engineRank)) {
      wordByGuest.put(engineRank, word);
    }
  }

  private boolean isGuest(int engineRank) {
    return engineRank >= plan.shape().ranks();
  }
}
