package org.hawser.internal.runtime.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/**
 * A runtime's hosts, which stand in for those that a job does not name.
 *
 * @param areNamed false if they are only this machine for want of any other, with slots that say
 *     nothing of the number of ranks
 * @param oversubscribes whether every job starts at once, however many slots are taken
 * @param allocation whether or not its hosts are the runtime's
 */
public record RuntimeHosts(
    HostPool pool,
    boolean areNamed,
    @Nullable String launchAgent,
    boolean oversubscribes,
    Allocation allocation) {
  /** Without a terminal or a prompt: hosts start together, and nobody could answer for all. */
  public static final String SSH = "ssh -T -x -o BatchMode=yes";

  /** In a launcher that a program has started, the process id of that program. */
  public static final String PARENT_PROPERTY = "hawser.parent";

  /** With none {@code named}, they are the allocation's, or else this machine. */
  public static RuntimeHosts of(
      List<HostEntry> named,
      @Nullable String launchAgent,
      boolean oversubscribes,
      Map<String, String> environment)
      throws UsageException {
    // A job that a program starts stays on that program's host, and does not take every node.
    boolean isNested =
        environment.containsKey(ControlMessage.SOCKET_VARIABLE)
            || Long.getLong(PARENT_PROPERTY) != null;
    Allocation allocation = isNested ? Allocation.NONE : Allocation.find(environment);
    HostPool given = named.isEmpty() ? allocation.hosts() : new HostPool(named, MapBy.SLOT);
    return new RuntimeHosts(
        given.machines().isEmpty() ? thisMachine() : given,
        !given.machines().isEmpty() || !oversubscribes,
        launchAgent == null ? null : checkLaunchAgent(launchAgent, "--launch-agent"),
        oversubscribes,
        allocation);
  }

  private static HostPool thisMachine() {
    HostEntry here = HostEntry.of(ThisMachine.NAME, Runtime.getRuntime().availableProcessors());
    return new HostPool(List.of(here), MapBy.SLOT);
  }

  public List<HostEntry> machines() {
    return pool.machines();
  }

  /** For a job that asks to be run as if there were no allocation. */
  public RuntimeHosts withoutAllocation() {
    return new RuntimeHosts(thisMachine(), false, launchAgent, oversubscribes, allocation);
  }

  /** Returns the {@code command} that the option {@code owner} gave. */
  public static String checkLaunchAgent(String command, String owner) throws UsageException {
    if (command.isBlank()) {
      throw new UsageException(owner + " needs a command, such as ssh");
    }
    return command;
  }

  /** Those with these names, in this order; all if there are no names. */
  public RuntimeHosts only(List<String> names) throws UsageException {
    List<HostEntry> chosen = new ArrayList<>();
    for (String name : names) {
      if (!chosen.addAll(
          machines().stream().filter(host -> host.name().equalsIgnoreCase(name)).toList())) {
        throw notAmongThem(name);
      }
    }
    return names.isEmpty()
        ? this
        : new RuntimeHosts(
            new HostPool(chosen, MapBy.SLOT), true, launchAgent, oversubscribes, allocation);
  }

  static UsageException notAmongThem(String name) {
    return new UsageException("the host " + name + " is not among the runtime's");
  }

  public boolean isThisMachine(String name) {
    return name.equals(allocation.ownNode()) || ThisMachine.isCalled(name);
  }
}
