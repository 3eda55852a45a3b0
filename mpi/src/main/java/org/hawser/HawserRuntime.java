package org.hawser;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.group.JobRuntime;
import org.hawser.internal.runtime.placement.HostEntry;
import org.hawser.internal.runtime.placement.HostList;
import org.hawser.internal.runtime.placement.HostPool;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.jspecify.annotations.Nullable;

/**
 * A set of hosts on which a program runs any number of {@linkplain ProcessGroup process groups}.
 *
 * {@snippet :
 * try (HawserRuntime runtime = HawserRuntime.local(8);
 *     ProcessGroup group = runtime.mpiGroup().add(4, ProcessTemplate.of("./simulate")).start()) {
 *   int exitCode = group.join();
 *   IO.print(group.outputText(0));
 * }
 * }
 *
 * <p>Each host has a number of <em>slots</em>, and each process holds one while it runs. A group
 * waits until there is a slot for every one of its processes. Groups get their slots in the order
 * in which they were started, except that one may pass another that cannot use the same hosts.
 *
 * <p>The runtime logs in to another host when a group first needs it, and leaves an agent there for
 * later groups. No process outlives the JVM that opened the runtime, however that ends, and no
 * thread of the runtime keeps that JVM alive.
 *
 * <p>This class is thread-safe. Unless stated otherwise, a null argument to any method of this
 * class, or of those that it leads to, throws {@link NullPointerException}.
 */
public final class HawserRuntime implements AutoCloseable {
  private final JobRuntime runtime;

  private HawserRuntime(JobRuntime runtime) {
    this.runtime = runtime;
  }

  /**
   * Opens a runtime on the hosts of the scheduler's allocation that this program is in, or else on
   * this machine with a slot for each core.
   *
   * @throws IOException as {@link Builder#open} does
   */
  public static HawserRuntime open() throws IOException {
    return builder().open();
  }

  /**
   * Opens a runtime on this machine alone.
   *
   * @param slots how many processes may run at once, from 1 to 65,536, whatever the cores
   * @throws IOException as {@link Builder#open} does
   */
  public static HawserRuntime local(int slots) throws IOException {
    return builder().host("localhost", slots).open();
  }

  /** Returns a builder for a runtime with hosts of the caller's choice. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns a builder for a group whose processes are the ranks of one MPI job. They start
   * together, and when one fails the others are killed. Java programs run on Hawser, and a native
   * program on the MPI library that it links.
   */
  public ProcessGroup.Builder mpiGroup() {
    return new ProcessGroup.Builder(runtime, false);
  }

  /**
   * Returns a builder for a group of processes that know nothing of each other. One that fails
   * leaves the others running and may be restarted, and the group can grow and shrink.
   */
  public ProcessGroup.Builder plainGroup() {
    return new ProcessGroup.Builder(runtime, true);
  }

  /** Returns the names of the hosts, in the order in which groups fill them. */
  public List<String> hosts() {
    return runtime.hosts.machines().stream().map(HostEntry::name).toList();
  }

  /** Returns the number of slots on all hosts. */
  public int slots() {
    return new HostPool(runtime.hosts.machines(), MapBy.SLOT).slots();
  }

  /**
   * Returns the number of slots that no process holds just now. A runtime that {@linkplain
   * Builder#oversubscribe oversubscribes} keeps no count, so all its slots are always free.
   */
  public int freeSlots() {
    return runtime.freeSlots();
  }

  /**
   * {@linkplain ProcessGroup#stop() Stops} every group that has not ended, waits for them even if
   * the thread is interrupted, and dismisses the agents. The groups' results and output can still
   * be read. Closing again has no effect.
   */
  @Override
  public void close() {
    runtime.close();
  }

  static int checkCount(int count, String what) {
    if (count < 1 || count > JobShape.MAX_PROCESSES) {
      throw new IllegalArgumentException(
          what + " must be from 1 to " + JobShape.MAX_PROCESSES + ", not " + count);
    }
    return count;
  }

  /**
   * Chooses the hosts of a runtime. With none named they are those of {@link HawserRuntime#open()}.
   * A builder is not thread-safe.
   */
  public static final class Builder {
    /** Hosts are read, and refused, only by {@link #open}. */
    private interface HostSource {
      void addTo(HostList hosts) throws UsageException;
    }

    private final List<HostSource> sources = new ArrayList<>();
    private @Nullable String launchAgent;
    private boolean oversubscribes;

    private Builder() {}

    /**
     * Adds a host. Naming one again adds to its slots.
     *
     * @param name a name or an address, with {@code user@} before it to log in as another user
     * @param slots from 1 to 65,536
     * @throws IllegalArgumentException if the name is empty, or has a blank or a comma
     */
    public Builder host(String name, int slots) {
      if (name.isEmpty() || name.chars().anyMatch(c -> c <= ' ' || c == ',' || c == '#')) {
        throw new IllegalArgumentException("not the name of one host: '" + name + "'");
      }
      checkCount(slots, "slots");
      sources.add(hosts -> hosts.addHost(name, slots));
      return this;
    }

    /** Adds the hosts of a file in any form that {@code hawser run --hostfile} reads. */
    public Builder hostfile(Path file) {
      requireNonNull(file);
      sources.add(hosts -> hosts.addFile(file));
      return this;
    }

    /**
     * Reaches other hosts with a command that is used like {@code ssh}, which is the default
     * outside an allocation.
     *
     * @param command a line for the shell, to which a host and a shell command are added
     */
    public Builder launchAgent(String command) {
      launchAgent = requireNonNull(command);
      return this;
    }

    /**
     * Starts every group at once, whatever its size, as {@code hawser run} does. Slots then only
     * guide where processes go, and a group's {@linkplain ProcessGroup.Builder#arguments arguments}
     * may name further hosts.
     */
    public Builder oversubscribe() {
      oversubscribes = true;
      return this;
    }

    /**
     * Opens the runtime. No other host is contacted yet.
     *
     * @throws IOException if a hostfile cannot be read, if a host or the allocation is malformed,
     *     or if Hawser's own jars cannot be found
     */
    public HawserRuntime open() throws IOException {
      try {
        HostList named = new HostList();
        for (HostSource source : sources) {
          source.addTo(named);
        }
        RuntimeHosts hosts =
            RuntimeHosts.of(named.machines(), launchAgent, oversubscribes, System.getenv());
        return new HawserRuntime(new JobRuntime(hosts));
      } catch (UsageException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }
}
