package org.hawser.internal.runtime.remote;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.Allocation;
import org.hawser.internal.runtime.placement.Allocation.SlurmNode;
import org.hawser.internal.runtime.placement.HostEntry;
import org.hawser.internal.runtime.placement.Placement;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's processes run. It changes, on the job's thread, when a copy starts on another host.
 *
 * @param hosts those that have or have had a process; at most one is this machine
 * @param hostByProcess indexes into {@code hosts}
 * @param programByRank which of the job's programs each rank runs, from 0
 * @param launcher where this machine stands
 * @param spares the other hosts that the job was offered, in clusters that it uses
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record ProcessLayout(
    JobShape shape,
    List<HostAccess> hosts,
    int[] hostByProcess,
    int[] programByRank,
    ClusterPosition launcher,
    List<HostAccess> spares) {
  public ProcessLayout(
      JobShape shape,
      List<HostAccess> hosts,
      int[] hostByProcess,
      int[] programByRank,
      ClusterPosition launcher) {
    this(shape, hosts, hostByProcess, programByRank, launcher, List.of());
  }

  /** Leaves out hosts without a process, and makes one host of all names for this machine. */
  public static ProcessLayout of(
      Placement placement, RuntimeHosts runtime, @Nullable String launchAgent)
      throws UsageException {
    HostAccessFinder ways =
        new HostAccessFinder(
            placement.machines(),
            new HostAccessFinder.LauncherSurroundings(
                launchAgent, runtime.allocation(), runtime::isThisMachine));
    JobShape shape = placement.shape();
    int[] hostByProcess = new int[shape.processLimit()];
    Map<Integer, Integer> numberByMachine = new HashMap<>();
    List<HostAccess> hosts = new ArrayList<>();
    for (int process : shape.processes()) {
      hostByProcess[process] =
          numberByMachine.computeIfAbsent(
              placement.hostByProcess()[process],
              _ -> numberOf(ways.hostOf(placement.machineOf(process)), hosts));
    }
    List<HostAccess> all = new ArrayList<>(hosts);
    for (HostEntry machine : shape.isReplicated() ? placement.machines() : List.<HostEntry>of()) {
      HostAccess host = ways.hostOf(machine);
      if (machine.slots() > 0
          && hosts.stream().anyMatch(used -> used.position().equals(host.position()))) {
        var _ = numberOf(host, all);
      }
    }
    return new ProcessLayout(
        shape,
        hosts,
        hostByProcess,
        placement.programByRank(),
        ways.launcher(),
        new ArrayList<>(all.subList(hosts.size(), all.size())));
  }

  /** Makes a spare host one of the job's, and returns its number. */
  public int takeSpare(HostAccess spare) {
    spares.remove(spare);
    hosts.add(spare);
    return hosts.size() - 1;
  }

  /** The same with one Slurm step for all hosts, if they are several nodes of the allocation. */
  public ProcessLayout inOneStep(Allocation allocation) {
    Map<String, SlurmNode> nodes = new LinkedHashMap<>();
    for (HostAccess host : hosts) {
      SlurmNode node = allocation.slurmNodes().get(host.name());
      if (hosts.size() == 1 || node == null || host.position().isPrivate()) {
        return this;
      }
      nodes.put(host.name(), node);
    }
    HostAccess step = HostAccess.inStep(nodes);
    List<HostAccess> inStep =
        hosts.stream().map(host -> step.with(host.name(), host.setup(), host.position())).toList();
    return new ProcessLayout(shape, inStep, hostByProcess, programByRank, launcher);
  }

  /** Two programs may name the same host. */
  private static int numberOf(HostAccess host, List<HostAccess> known) {
    for (int number = 0; number < known.size(); number++) {
      if (host.isLocal() ? known.get(number).isLocal() : host.equals(known.get(number))) {
        return number;
      }
    }
    known.add(host);
    return known.size() - 1;
  }

  /** Each cluster that has a process, at the index that is its number. */
  public List<String> frontNames() {
    return hosts.stream().map(host -> host.position().frontName()).distinct().toList();
  }

  public int[] clusterByProcess() {
    Map<String, Integer> numbers = new HashMap<>();
    for (String name : frontNames()) {
      numbers.put(name, numbers.size());
    }
    int[] clusters = new int[hostByProcess.length];
    for (int process : shape.processes()) {
      clusters[process] = requireNonNull(numbers.get(hostOf(process).position().frontName()));
    }
    return clusters;
  }

  public BitSet privateProcesses() {
    BitSet processes = new BitSet();
    for (int process : shape.processes()) {
      processes.set(process, hostOf(process).position().isPrivate());
    }
    return processes;
  }

  public HostAccess hostOf(int process) {
    return hosts.get(hostByProcess[process]);
  }

  public int[] processesAt(int host) {
    return Arrays.stream(shape.processes()).filter(p -> hostByProcess[p] == host).toArray();
  }

  /** -1 if this machine has no process. */
  public int localHost() {
    int host = hosts.size() - 1;
    while (host >= 0 && !hosts.get(host).isLocal()) {
      host--;
    }
    return host;
  }

  public boolean isAllLocal() {
    return hosts.size() == 1 && hosts.getFirst().isLocal();
  }

  /** Names a process for users, with its host unless that goes without saying. */
  public String describe(int process) {
    return shape.describe(process) + (isAllLocal() ? "" : " on " + hostOf(process).name());
  }
}
