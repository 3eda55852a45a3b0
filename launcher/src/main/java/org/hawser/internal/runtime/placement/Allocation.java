package org.hawser.internal.runtime.placement;

import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * The hosts that a scheduler, or a variable that names a hostfile, has given to this job.
 *
 * @param scheduler Open MPI's name for it; empty for a hostfile
 * @param starter a command that is used like ssh to reach these hosts; empty for the usual way
 * @param hasPipes whether that command passes standard input and output on
 * @param slurmNodes by name, if the scheduler is Slurm
 * @param ownNode what the scheduler calls this machine
 */
public record Allocation(
    String scheduler,
    HostPool hosts,
    String starter,
    boolean hasPipes,
    Map<String, SlurmNode> slurmNodes,
    @Nullable String ownNode) {
  public static final Allocation NONE = startedBy("", "", new HostPool(List.of(), MapBy.SLOT));

  /**
   * What a step on one node must ask for.
   *
   * @param component that of a heterogeneous job, or -1
   * @param resources the job's GPUs and the like on the node, for {@code --gres}; empty for none
   */
  public record SlurmNode(int component, String resources) {
    public static final SlurmNode PLAIN = new SlurmNode(-1, "");
  }

  static Allocation startedBy(String scheduler, String starter, HostPool hosts) {
    return new Allocation(scheduler, hosts, starter, true, Map.of(), null);
  }

  /** The first that the environment describes, in the order of preference of the other MPIs. */
  static Allocation find(Map<String, String> environment) throws UsageException {
    Allocation found = DefaultHostfiles.ofHydra(environment);
    Allocation scheduled = SlurmAllocation.find(environment);
    scheduled = scheduled.isEmpty() ? OtherSchedulers.find(environment) : scheduled;
    if (!found.isEmpty() && !scheduled.isEmpty()) {
      return new Allocation(
          scheduled.scheduler,
          found.hosts,
          scheduled.starter,
          scheduled.hasPipes,
          scheduled.slurmNodes,
          scheduled.ownNode);
    }
    found = found.isEmpty() ? scheduled : found;
    return found.isEmpty() ? DefaultHostfiles.ofOpenMpi(environment) : found;
  }

  public boolean isEmpty() {
    return hosts.machines().isEmpty();
  }
}
