package org.hawser.internal.runtime.spec;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Predicate;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.CpuRule;
import org.hawser.internal.runtime.cpus.UnitCount;
import org.hawser.internal.runtime.placement.HostPool;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.placement.Rankfile;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.jspecify.annotations.Nullable;

/**
 * What options say of the hosts of a job, or of one program. Its fields start with the defaults,
 * and nobody changes them once a {@link JobSpecBuilder} has it.
 */
public final class HostChoice {
  /** Null for those of the runtime. */
  public @Nullable HostPool named;

  /** Null for the order that goes with the way in which the hosts were named. */
  public @Nullable MapBy order;

  public @Nullable MapBy numbering;

  /** 0 to leave each host its slots. */
  public int ranksPerHost;

  /** The slots of this machine if no host is named; 0 for one for each CPU. */
  public int ownSlots;

  public @Nullable Rankfile rankfile;

  /** Whose allocations to ignore, by Open MPI's names. */
  public Predicate<String> ignoredSchedulers = _ -> false;

  public boolean avoidsLauncher;
  public boolean staysInSlots;

  /** Null for that of each host's line, or none. */
  public @Nullable CpuRule binding;

  /** What {@code ranksPerHost} rests on. */
  public @Nullable UnitCount assumed;

  /** Whether these hosts say how many ranks there are. */
  boolean givesCount(RuntimeHosts runtime) {
    return named != null || rankfile != null || ranksPerHost > 0 || among(runtime).areNamed();
  }

  private RuntimeHosts among(RuntimeHosts runtime) {
    return ignoredSchedulers.test(runtime.allocation().scheduler())
        ? runtime.withoutAllocation()
        : runtime;
  }

  HostPool pool(RuntimeHosts all) throws UsageException {
    RuntimeHosts runtime = among(all);
    HostPool pool = requireNonNullElse(named, runtime.pool());
    boolean areNamed = named != null || runtime.areNamed();
    if (avoidsLauncher) {
      pool = pool.without(host -> runtime.isThisMachine(host.name()));
    }
    if (rankfile != null) {
      return rankfile.pool(areNamed ? pool : null);
    }
    pool = pool.in(requireNonNullElse(order, pool.order()), numbering);
    int slots = ranksPerHost > 0 || areNamed ? ranksPerHost : ownSlots;
    return slots > 0 ? pool.withRanksPerHost(slots) : pool;
  }
}
