package org.hawser.internal.runtime.placement;

import static org.hawser.internal.runtime.placement.BadEntry.quote;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.Allocation.SlurmNode;

/** The hosts and slots that {@code sbatch} and {@code salloc} describe in the environment. */
final class SlurmAllocation {
  private static final String NODES = "SLURM_JOB_NODELIST";
  private static final String JOB = "SLURM_JOB_ID";
  private static final String COMPONENT = "_HET_GROUP_";

  /** Inside a job step the tasks are the step's, and may cover fewer nodes than the job has. */
  private static final List<String> SLOT_SOURCES =
      List.of("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE");

  private static final Pattern RUN = Pattern.compile("(\\d+)(?:\\(x(\\d+)\\))?");

  private SlurmAllocation() {}

  /** Empty outside an allocation. The components of a heterogeneous job follow each other. */
  static Allocation find(Map<String, String> environment) throws UsageException {
    if (environment.getOrDefault(NODES, "").isEmpty() || !environment.containsKey(JOB)) {
      return Allocation.NONE;
    }
    HostList hosts = new HostList();
    Map<String, SlurmNode> nodes = new HashMap<>();
    String ownNode = environment.get("SLURMD_NODENAME");
    boolean isHeterogeneous = environment.containsKey(NODES + COMPONENT + 0);
    for (int component = isHeterogeneous ? 0 : -1; ; component++) {
      String suffix = isHeterogeneous ? COMPONENT + component : "";
      if (!environment.containsKey(NODES + suffix) || (!isHeterogeneous && component == 0)) {
        return new Allocation("slurm", hosts.pool(MapBy.MENTION), "", true, nodes, ownNode);
      }
      List<HostEntry> machines = machines(environment, suffix);
      boolean needsSteps = machines.stream().anyMatch(node -> !node.name().equals(ownNode));
      Map<String, String> resources =
          needsSteps ? SlurmResources.byNode(environment, suffix) : Map.of();
      for (HostEntry node : machines) {
        hosts.addHost(node.name(), node.slots());
        nodes.putIfAbsent(
            node.name(), new SlurmNode(component, resources.getOrDefault(node.name(), "")));
      }
    }
  }

  private static List<HostEntry> machines(Map<String, String> environment, String suffix)
      throws UsageException {
    String list = environment.getOrDefault(NODES + suffix, "");
    List<HostEntry> nodes = new HostList().addList(NODES + suffix, list).machines();
    for (String source : SLOT_SOURCES) {
      String variable = source + suffix;
      List<Integer> slots;
      try {
        slots = counts(environment.getOrDefault(variable, ""));
      } catch (BadEntry e) {
        throw e.at(variable);
      }
      if (slots.size() == nodes.size()) {
        List<HostEntry> machines = new ArrayList<>();
        for (HostEntry node : nodes) {
          machines.add(node.withSlots(slots.get(machines.size())));
        }
        return List.copyOf(machines);
      }
    }
    throw new UsageException(
        "neither %s gives a number for each of the %s nodes in %s"
            .formatted(String.join(" nor ", SLOT_SOURCES), nodes.size(), NODES + suffix));
  }

  /** Expands {@code 2(x3),1} to 2, 2, 2, 1. */
  private static List<Integer> counts(String runs) throws BadEntry {
    List<Integer> counts = new ArrayList<>();
    for (String item : HostNames.split(runs)) {
      Matcher run = RUN.matcher(item);
      if (!run.matches()) {
        throw new BadEntry(quote(item) + " is neither a number nor a run like 2(x3)");
      }
      int times = run.group(2) == null ? 1 : HostLine.count("a repeat count", run.group(2));
      if (counts.size() + times > HostList.MAX_HOSTS) {
        throw new BadEntry("there are more than " + HostList.MAX_HOSTS + " hosts");
      }
      counts.addAll(Collections.nCopies(times, HostLine.count("slots", run.group(1))));
    }
    return counts;
  }
}
