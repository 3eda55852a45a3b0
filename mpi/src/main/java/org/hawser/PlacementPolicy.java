package org.hawser;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.spec.HostChoice;
import org.hawser.internal.runtime.spec.JobSpecBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Which of a runtime's free slots a group takes, and which CPUs its processes may use.
 *
 * <p>Whatever the policy, a rank's replicas go to different hosts if the runtime has room for that,
 * and the group waits for them. Binding to CPUs needs Linux's {@code taskset} on the host.
 *
 * <p>Policies are immutable: each method returns a new one.
 */
public final class PlacementPolicy {
  private static final int MAX_CPU = 1 << 16;

  /** With no hosts, or no CPUs, it may use all. */
  private record Choices(MapBy order, List<String> hosts, List<Integer> cpus, boolean isPinned) {}

  private final Choices policy;

  private PlacementPolicy(MapBy order, List<String> hosts, List<Integer> cpus, boolean isPinned) {
    policy = new Choices(order, hosts, cpus, isPinned);
  }

  /** Returns the default policy, which fills one host before it goes on to the next. */
  public static PlacementPolicy block() {
    return new PlacementPolicy(MapBy.SLOT, List.of(), List.of(), false);
  }

  /** Returns a policy that deals ranks out to the hosts in turn. */
  public static PlacementPolicy roundRobin() {
    return new PlacementPolicy(MapBy.NODE, List.of(), List.of(), false);
  }

  /**
   * Returns this policy confined to some of the runtime's {@linkplain HawserRuntime#hosts hosts},
   * in this order.
   *
   * @throws IllegalArgumentException if there are none
   */
  public PlacementPolicy onHosts(String... hosts) {
    if (hosts.length == 0) {
      throw new IllegalArgumentException("a policy needs a host");
    }
    List<String> names = List.of(hosts).stream().distinct().toList();
    return new PlacementPolicy(policy.order(), names, policy.cpus(), policy.isPinned());
  }

  /**
   * Returns this policy with every process confined to these CPUs of its host. The group fails if a
   * host does not have one of them.
   *
   * @param cpus numbers as the operating system counts them
   * @throws IllegalArgumentException if there are none, or one is negative
   */
  public PlacementPolicy onCpus(int... cpus) {
    List<Integer> sorted = Arrays.stream(cpus).sorted().distinct().boxed().toList();
    if (sorted.isEmpty() || sorted.getFirst() < 0 || sorted.getLast() > MAX_CPU) {
      throw new IllegalArgumentException("not a list of CPUs: " + Arrays.toString(cpus));
    }
    return new PlacementPolicy(policy.order(), policy.hosts(), sorted, policy.isPinned());
  }

  /**
   * Returns this policy with each process bound to the CPUs of its slot. A host's CPUs, or those of
   * {@link #onCpus}, are divided evenly among its slots. So pinned processes share no CPU even with
   * those of other groups, unless the host has more slots than CPUs.
   */
  public PlacementPolicy pinned() {
    return new PlacementPolicy(policy.order(), policy.hosts(), policy.cpus(), true);
  }

  void applyTo(JobSpecBuilder job) {
    job.hosts = new HostChoice();
    job.hosts.order = policy.order();
    job.onlyHosts = policy.hosts();
    job.cpus = new BitSet();
    policy.cpus().forEach(job.cpus::set);
    job.isPinned = policy.isPinned();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PlacementPolicy that && policy.equals(that.policy);
  }

  @Override
  public int hashCode() {
    return policy.hashCode();
  }

  /** Returns a description for people to read. */
  @Override
  public String toString() {
    return (policy.order() == MapBy.NODE ? "round robin" : "block")
        + (policy.hosts().isEmpty() ? "" : " on hosts " + policy.hosts())
        + (policy.cpus().isEmpty() ? "" : " on CPUs " + policy.cpus())
        + (policy.isPinned() ? ", pinned" : "");
  }
}
