package org.hawser.internal.launcher.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.hawser.internal.control.ControlMessage;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.launcher.cli.RunArguments.Use;
import org.hawser.internal.launcher.group.Layout;
import org.hawser.internal.launcher.placement.HostList;
import org.hawser.internal.launcher.placement.Machine;
import org.hawser.internal.launcher.placement.MapBy;
import org.hawser.internal.launcher.placement.Placement;
import org.hawser.internal.launcher.placement.SlurmAllocation;
import org.hawser.internal.launcher.placement.ThisMachine;
import org.hawser.internal.launcher.program.UsageException;
import org.hawser.internal.launcher.remote.Site;
import org.jspecify.annotations.Nullable;

/** What the options and a Slurm allocation say of hosts, and of the way to them. */
final class HostOptions {
  private static final Set<String> AGENT_PARAMETERS =
      Set.of("plm_rsh_agent", "orte_rsh_agent", "plm_ssh_agent");

  private final Map<String, String> environment;
  private final List<Machine> allocation;
  private final List<Machine> machines;
  private final boolean hasSlots;
  private MapBy order = MapBy.SLOT;
  private int ranksPerHost;
  private @Nullable String launchAgent;

  HostOptions(RunArguments arguments, Map<String, String> environment) throws UsageException {
    this.environment = environment;
    // A job that a program starts stays on that program's host, and does not take every node.
    boolean isNested =
        environment.containsKey(ControlMessage.SOCKET_VARIABLE) || ParentWatch.isAsked();
    allocation = isNested ? List.of() : SlurmAllocation.machines(environment);
    HostList list = new HostList();
    for (RunArguments.Section section : arguments.sections()) {
      for (Use use : section.uses()) {
        apply(use, list);
      }
    }
    List<Machine> named = list.machines().isEmpty() ? allocation : list.machines();
    hasSlots = !named.isEmpty() || ranksPerHost > 0;
    List<Machine> all = named.isEmpty() ? List.of(Machine.of(ThisMachine.NAME, 1)) : named;
    machines = ranksPerHost > 0 ? Placement.withRanksPerHost(all, ranksPerHost) : all;
  }

  private void apply(Use use, HostList list) throws UsageException {
    Option option = use.option();
    if (option == Option.HOSTS) {
      list.addList(use.flag(), use.value());
    } else if (option == Option.HOSTFILE) {
      list.addFile(Path.of(use.value()));
    } else if (option == Option.RANKS_PER_HOST) {
      ranksPerHost = Values.count(use);
    } else if (option == Option.ONE_RANK_PER_HOST) {
      ranksPerHost = 1;
    } else if (option == Option.BY_NODE) {
      order = MapBy.NODE;
    } else if (option == Option.MAP_BY && ranksPerNode(use) != null) {
      ranksPerHost = Values.count("" + ranksPerNode(use), use.flag());
    } else if (option == Option.MAP_BY) {
      order = MapBy.named(use.value()).orElse(order);
    } else if (option == Option.LAUNCH_AGENT || (option == Option.MCA && honours(use))) {
      launchAgent = use.values().getLast();
      if (launchAgent.isBlank()) {
        throw new UsageException(use.flag() + " needs a command, such as ssh");
      }
    }
  }

  /** The N of Open MPI's {@code ppr:N:node}. */
  private static @Nullable String ranksPerNode(Use mapBy) {
    String count = mapBy.value().replaceFirst("(?i)^ppr:(\\w+):node$", "$1");
    return count.equals(mapBy.value()) ? null : count;
  }

  /** Whether this use of {@code --map-by} or {@code --mca} has an effect on hosts. */
  static boolean honours(Use use) {
    return use.option() == Option.MAP_BY
        ? MapBy.named(use.value()).isPresent() || ranksPerNode(use) != null
        : use.option() == Option.MCA && AGENT_PARAMETERS.contains(use.value());
  }

  /** The ranks that the hosts ask for; 0 if nothing says. */
  int slots() {
    return hasSlots ? Placement.totalSlots(machines) : 0;
  }

  Placement place(JobShape shape) throws UsageException {
    return Placement.of(shape, machines, order);
  }

  /** Leaves out hosts without a process, and makes one host of all names for this machine. */
  Layout layOut(JobShape shape, Placement placement) throws UsageException {
    int[] hostByProcess = placement.hostByProcess();
    int[] siteByProcess = new int[shape.processLimit()];
    Map<Integer, Integer> siteByHost = new HashMap<>();
    List<Site> sites = new ArrayList<>();
    Set<String> nodes =
        allocation.isEmpty()
            ? Set.of()
            : allocation.stream().map(Machine::name).collect(Collectors.toSet());
    int localSite = -1;
    for (int process : shape.processes()) {
      Integer number = siteByHost.get(hostByProcess[process]);
      if (number == null) {
        Site site = siteOf(placement.machineOf(process), nodes);
        number = site.isLocal() && localSite >= 0 ? localSite : sites.size();
        if (number == sites.size()) {
          sites.add(site);
        }
        localSite = site.isLocal() ? number : localSite;
        siteByHost.put(hostByProcess[process], number);
      }
      siteByProcess[process] = number;
    }
    return new Layout(shape, sites, siteByProcess);
  }

  private Site siteOf(Machine machine, Set<String> nodes) throws UsageException {
    String name = machine.name();
    if (machine.front() != null) {
      throw new UsageException("this version of Hawser does not support front=, as on " + name);
    }
    boolean isOwnLogin =
        machine.user() == null || machine.user().equals(System.getProperty("user.name"));
    if (isOwnLogin
        && (name.equals(environment.get("SLURMD_NODENAME")) || ThisMachine.isCalled(name))) {
      return Site.local(name);
    } else if (launchAgent == null && nodes.contains(name)) {
      return Site.inAllocation(name);
    }
    return Site.through(launchAgent == null ? Site.SSH : launchAgent, name, machine.login());
  }
}
