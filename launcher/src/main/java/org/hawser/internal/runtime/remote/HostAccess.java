package org.hawser.internal.runtime.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.ShellText;
import org.hawser.internal.runtime.placement.Allocation.SlurmNode;
import org.hawser.internal.runtime.placement.RuntimeHosts;

/**
 * A host of a job, and the way there.
 *
 * @param name what the user calls it: its compute name
 * @param shell a command that runs {@code sh} there, reading its standard input; empty for this
 *     machine
 * @param summoned if not empty, {@code shell} instead runs the words after it on each of these
 *     hosts, and has no pipes to them: see {@link Summons}
 */
public record HostAccess(
    String name,
    List<String> shell,
    List<String> summoned,
    HostSetup setup,
    ClusterPosition position) {
  /** The launcher cannot end a front node's ssh, so that gives up a dead host by itself. */
  public static final String SSH_FROM_FRONT =
      RuntimeHosts.SSH + " -o ConnectTimeout=60 -o ServerAliveInterval=20";

  /** These reach a whole process group, and the launcher needs its logins to pass them on. */
  private static final String SHIELD = "trap '' INT USR1 USR2; ";

  private static final String AGENT = "exec sh -s hawser-agent";

  private static HostAccess of(String name, List<String> summoned, String line, String... words) {
    List<String> shell = new ArrayList<>(List.of("/bin/sh", "-c", SHIELD + line, "sh"));
    shell.addAll(List.of(words));
    return new HostAccess(name, shell, summoned, HostSetup.ANY, ClusterPosition.NONE);
  }

  public static HostAccess local(String name) {
    return new HostAccess(name, List.of(), List.of(), HostSetup.ANY, ClusterPosition.NONE);
  }

  /** {@code launchAgent} is a line for the shell, used like ssh. */
  public static HostAccess through(String launchAgent, String name, String login) {
    return of(name, List.of(), "exec " + launchAgent + " \"$@\"", login, AGENT);
  }

  /**
   * {@code starter} is a line for the shell, which takes a host and then the words of a command.
   */
  static HostAccess summonedBy(String starter, String name) {
    return of(name, List.of(name), "exec " + starter + " \"$@\"", name);
  }

  /** This machine, when it needs an agent. */
  public static HostAccess agentHere(String name) {
    return of(name, List.of(), AGENT);
  }

  /** A step for each node, since Slurm ends a step that loses one. */
  public static HostAccess inAllocation(String name, SlurmNode node) {
    return of(name, List.of(), SlurmSteps.onOneNode(name, node), "/bin/sh", "-s", "hawser-agent");
  }

  /** A single step for all these {@code nodes}, which has yet to get the name of one. */
  static HostAccess inStep(Map<String, SlurmNode> nodes) {
    return of("", List.copyOf(nodes.keySet()), SlurmSteps.onAll(nodes));
  }

  /** The same command, run on a front node. That of {@code front} ends in what it runs there. */
  public HostAccess from(HostAccess front) {
    StringBuilder command = new StringBuilder("exec");
    shell.forEach(word -> command.append(' ').append(ShellText.quoted(word)));
    List<String> words = new ArrayList<>(front.shell);
    words.set(words.size() - 1, command.toString());
    return new HostAccess(name, words, summoned, setup, position);
  }

  public HostAccess with(String newName, HostSetup newSetup, ClusterPosition newPosition) {
    return new HostAccess(newName, shell, summoned, newSetup, newPosition);
  }

  public boolean isLocal() {
    return shell.isEmpty();
  }
}
