package org.hawser.internal.launcher.placement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.hawser.internal.launcher.program.UsageException;
import org.hawser.internal.launcher.program.UserEnvironment;
import org.hawser.internal.launcher.remote.Cell;
import org.hawser.internal.launcher.remote.Front;
import org.hawser.internal.launcher.remote.Position;
import org.hawser.internal.launcher.remote.Site;
import org.jspecify.annotations.Nullable;

/** Finds the way from this machine to each host, and where each stands among the clusters. */
public final class Sites {
  static final String SSH = "ssh";
  static final String SRUN = "srun";

  /** What the launcher's surroundings say. */
  public record Surroundings(
      @Nullable String launchAgent, Set<String> allocatedNodes, Predicate<String> isThisMachine) {}

  private final Surroundings here;
  private final Map<String, Set<String>> clustersByName = new HashMap<>();
  private final Map<String, List<Machine>> hostsByCluster = new LinkedHashMap<>();
  private final Map<String, Front> fronts = new LinkedHashMap<>();
  private final Position launcher;

  public Sites(List<Machine> machines, Surroundings here) throws UsageException {
    this.here = here;
    if (machines.stream().anyMatch(host -> host.front() != null)) {
      for (Machine host : machines) {
        clustersByName
            .computeIfAbsent(HostNames.identity(host.name()), _ -> new TreeSet<>())
            .add(host.cluster());
        hostsByCluster.computeIfAbsent(host.cluster(), _ -> new ArrayList<>()).add(host);
      }
    }
    for (List<Machine> hosts : hostsByCluster.values()) {
      if (hosts.stream().anyMatch(Machine::isPrivate)) {
        fronts.put(hosts.getFirst().cluster(), frontOf(hosts));
      }
    }
    launcher = locateLauncher(machines);
  }

  public Position launcher() {
    return launcher;
  }

  /**
   * Another cluster may use the same private name, and any network the same private address. In
   * doubt this machine counts as outside, from where every host is reached through its front node.
   */
  private Position locateLauncher(List<Machine> machines) {
    for (String front : fronts.keySet()) {
      if (here.isThisMachine().test(front)) {
        return new Position(front, null);
      }
    }
    for (Machine host : machines) {
      if (host.isPrivate()
          && isUnique(host)
          && !isAddress(host.name())
          && here.isThisMachine().test(host.name())) {
        return new Position(host.cluster(), fronts.get(host.cluster()));
      }
    }
    return hostsByCluster.keySet().stream()
        .filter(here.isThisMachine())
        .findFirst()
        .map(name -> new Position(name, null))
        .orElse(Position.NONE);
  }

  private static boolean isAddress(String name) {
    return name.contains(":") || name.matches("[\\d.]+");
  }

  private boolean isUnique(Machine host) {
    return clustersByName.getOrDefault(HostNames.identity(host.name()), Set.of()).size() <= 1;
  }

  private Position positionOf(Machine host) {
    if (hostsByCluster.isEmpty()) {
      return Position.NONE;
    }
    // All names for this machine are one host.
    return !host.isPrivate() && here.isThisMachine().test(host.name())
        ? launcher
        : new Position(host.cluster(), host.isPrivate() ? fronts.get(host.cluster()) : null);
  }

  private Front frontOf(List<Machine> cluster) throws UsageException {
    Machine behind = cluster.stream().filter(Machine::isPrivate).findFirst().orElseThrow();
    Machine model = cluster.stream().filter(host -> !host.isPrivate()).findFirst().orElse(behind);
    String name = requireNonNull(behind.front());
    for (String outer : clustersByName.getOrDefault(behind.cluster(), Set.of())) {
      if (!outer.equals(behind.cluster())) {
        throw new UsageException("the front node " + name + " cannot itself be behind " + outer);
      }
    }
    String named = agreed(cluster, Machine.FRONT_USER, name);
    Machine node = new Machine(name, named == null ? model.user() : named, 1, 1, null);
    Site site =
        isOwnLogin(node) && here.isThisMachine().test(name) ? Site.agentHere(name) : login(node);
    // The hosts' JDK is only a guess at their front node's.
    Cell cell = new Cell(model.details().getOrDefault(Machine.JDK, ""), !model.isPrivate(), "");
    String port = agreed(cluster, Machine.RELAY_PORT, name);
    String key = agreed(cluster, Machine.RELAY_KEY, name);
    return new Front(
        site.with(name, cell, Position.NONE),
        port == null ? 0 : Integer.parseInt(port),
        key == null ? null : UserEnvironment.withHome(Path.of(key)));
  }

  private static @Nullable String agreed(List<Machine> cluster, String key, String front)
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

  public Site siteOf(Machine host) {
    Position position = positionOf(host);
    Map<String, String> details = host.details();
    Cell cell =
        new Cell(
            details.getOrDefault(Machine.JDK, ""),
            true,
            details.getOrDefault(Machine.DIRECTORY, ""));
    String name =
        isUnique(host) || !host.isPrivate() ? host.name() : host.front() + "/" + host.name();
    return wayTo(host, position.isInClusterOf(launcher) ? null : position.front(), cell)
        .with(name, cell, position);
  }

  /** {@code gate} is the front node between this machine and the host, if there is one. */
  private Site wayTo(Machine host, @Nullable Front gate, Cell cell) {
    String name = host.name();
    boolean isAllocated = here.allocatedNodes().contains(name) && (gate == null || isUnique(host));
    String launch = host.details().get(Machine.LAUNCH);
    if (launch == null && gate == null && isOwnLogin(host) && here.isThisMachine().test(name)) {
      return cell.isAny() ? Site.local(name) : Site.agentHere(name);
    } else if (launch == null ? isAllocated && here.launchAgent() == null : launch.equals(SRUN)) {
      Site step = Site.inAllocation(name);
      return gate == null || isAllocated ? step : step.from(gate.site());
    } else if (gate == null) {
      return login(host);
    }
    return Site.through(
            requireNonNullElse(here.launchAgent(), Site.SSH_FROM_FRONT), name, host.login())
        .from(gate.site());
  }

  private Site login(Machine host) {
    return Site.through(
        requireNonNullElse(here.launchAgent(), Site.SSH), host.name(), host.login());
  }

  private static boolean isOwnLogin(Machine host) {
    return host.user() == null || host.user().equals(System.getProperty("user.name"));
  }
}
