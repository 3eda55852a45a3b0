package org.hawser.internal.runtime.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.Allocation;
import org.hawser.internal.runtime.placement.Allocation.SlurmNode;
import org.hawser.internal.runtime.placement.HostEntry;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.program.UserEnvironment;
import org.jspecify.annotations.Nullable;

/** Finds the way from this machine to each host, and where each stands among the clusters. */
final class HostAccessFinder {
  /** What the launcher's surroundings say. */
  record LauncherSurroundings(
      @Nullable String launchAgent, Allocation allocation, Predicate<String> isThisMachine) {}

  private final LauncherSurroundings here;
  private final Map<String, Set<String>> clustersByName = new HashMap<>();
  private final Map<String, List<HostEntry>> hostsByCluster = new LinkedHashMap<>();
  private final Map<String, Front> fronts = new LinkedHashMap<>();
  private final ClusterPosition launcher;

  /** The hosts that the allocation's own command can start. */
  private final Set<String> started = new HashSet<>();

  HostAccessFinder(List<HostEntry> machines, LauncherSurroundings here) throws UsageException {
    this.here = here;
    if (!here.allocation().starter().isEmpty()) {
      here.allocation().hosts().machines().forEach(host -> started.add(host.identity()));
    }
    if (machines.stream().anyMatch(host -> host.front() != null)) {
      for (HostEntry host : machines) {
        clustersByName.computeIfAbsent(host.identity(), _ -> new TreeSet<>()).add(host.cluster());
        hostsByCluster.computeIfAbsent(host.cluster(), _ -> new ArrayList<>()).add(host);
      }
    }
    for (List<HostEntry> hosts : hostsByCluster.values()) {
      if (hosts.stream().anyMatch(HostEntry::isPrivate)) {
        fronts.put(hosts.getFirst().cluster(), frontOf(hosts));
      }
    }
    launcher = locateLauncher(machines);
  }

  ClusterPosition launcher() {
    return launcher;
  }

  /**
   * Another cluster may use the same private name, and any network the same private address. In
   * doubt this machine counts as outside, from where every host is reached through its front node.
   */
  private ClusterPosition locateLauncher(List<HostEntry> machines) {
    for (String front : fronts.keySet()) {
      if (here.isThisMachine().test(front)) {
        return new ClusterPosition(front, null);
      }
    }
    for (HostEntry host : machines) {
      if (host.isPrivate()
          && isUnique(host)
          && !isAddress(host.name())
          && here.isThisMachine().test(host.name())) {
        return new ClusterPosition(host.cluster(), fronts.get(host.cluster()));
      }
    }
    return hostsByCluster.keySet().stream()
        .filter(here.isThisMachine())
        .findFirst()
        .map(name -> new ClusterPosition(name, null))
        .orElse(ClusterPosition.NONE);
  }

  private static boolean isAddress(String name) {
    return name.contains(":") || name.matches("[\\d.]+");
  }

  private boolean isUnique(HostEntry host) {
    return clustersByName.getOrDefault(host.identity(), Set.of()).size() <= 1;
  }

  private ClusterPosition positionOf(HostEntry host) {
    if (hostsByCluster.isEmpty()) {
      return ClusterPosition.NONE;
    }
    // All names for this machine are one host.
    return !host.isPrivate() && here.isThisMachine().test(host.name())
        ? launcher
        : new ClusterPosition(host.cluster(), host.isPrivate() ? fronts.get(host.cluster()) : null);
  }

  private Front frontOf(List<HostEntry> cluster) throws UsageException {
    HostEntry behind = cluster.stream().filter(HostEntry::isPrivate).findFirst().orElseThrow();
    HostEntry model = cluster.stream().filter(host -> !host.isPrivate()).findFirst().orElse(behind);
    String name = requireNonNull(behind.front());
    for (String outer : clustersByName.getOrDefault(behind.cluster(), Set.of())) {
      if (!outer.equals(behind.cluster())) {
        throw new UsageException("the front node " + name + " cannot itself be behind " + outer);
      }
    }
    String named = agreed(cluster, HostEntry.FRONT_USER, name);
    HostEntry node = new HostEntry(name, named == null ? model.user() : named, 1, 1, null);
    HostAccess access =
        isOwnLogin(node) && here.isThisMachine().test(name)
            ? HostAccess.agentHere(name)
            : login(node);
    // The hosts' JDK is only a guess at their front node's.
    HostSetup setup =
        new HostSetup(model.details().getOrDefault(HostEntry.JDK, ""), !model.isPrivate(), "");
    String port = agreed(cluster, HostEntry.RELAY_PORT, name);
    String key = agreed(cluster, HostEntry.RELAY_KEY, name);
    return new Front(
        access.with(name, setup, ClusterPosition.NONE),
        port == null ? 0 : Integer.parseInt(port),
        key == null ? null : UserEnvironment.withHome(Path.of(key)));
  }

  private static @Nullable String agreed(List<HostEntry> cluster, String key, String front)
      throws UsageException {
    List<String> values =
        cluster.stream()
            .map(host -> host.details().get(key))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    if (values.size() > 1) {
      throw new UsageException(
          "the hosts behind %s disagree on %s: %s"
              .formatted(front, key, String.join(", ", values)));
    }
    return values.isEmpty() ? null : values.getFirst();
  }

  HostAccess hostOf(HostEntry host) {
    ClusterPosition position = positionOf(host);
    Map<String, String> details = host.details();
    HostSetup setup =
        new HostSetup(
            details.getOrDefault(HostEntry.JDK, ""),
            true,
            details.getOrDefault(HostEntry.DIRECTORY, ""));
    String name =
        isUnique(host) || !host.isPrivate() ? host.name() : host.front() + "/" + host.name();
    return wayTo(host, position.isInClusterOf(launcher) ? null : position.front(), setup)
        .with(name, setup, position);
  }

  /** {@code gate} is the front node between this machine and the host, if there is one. */
  private HostAccess wayTo(HostEntry host, @Nullable Front gate, HostSetup setup) {
    String name = host.name();
    SlurmNode node =
        gate == null || isUnique(host) ? here.allocation().slurmNodes().get(name) : null;
    boolean isAllocated = node != null;
    String launch = host.details().get(HostEntry.LAUNCH);
    if (launch == null && gate == null && isOwnLogin(host) && here.isThisMachine().test(name)) {
      return setup.isAny() ? HostAccess.local(name) : HostAccess.agentHere(name);
    } else if (launch == null
        ? isAllocated && here.launchAgent() == null
        : launch.equals(HostEntry.SRUN)) {
      HostAccess step = HostAccess.inAllocation(name, requireNonNullElse(node, SlurmNode.PLAIN));
      return gate == null || isAllocated ? step : step.from(gate.host());
    } else if (gate == null) {
      Allocation allocation = here.allocation();
      if (launch != null || here.launchAgent() != null || !started.contains(host.identity())) {
        return login(host);
      }
      return allocation.hasPipes()
          ? HostAccess.through(allocation.starter(), name, host.login())
          : HostAccess.summonedBy(allocation.starter(), name);
    }
    return HostAccess.through(
            requireNonNullElse(here.launchAgent(), HostAccess.SSH_FROM_FRONT), name, host.login())
        .from(gate.host());
  }

  private HostAccess login(HostEntry host) {
    return HostAccess.through(
        requireNonNullElse(here.launchAgent(), RuntimeHosts.SSH), host.name(), host.login());
  }

  private static boolean isOwnLogin(HostEntry host) {
    return host.user() == null || host.user().equals(System.getProperty("user.name"));
  }
}
