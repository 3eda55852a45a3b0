package org.hawser.internal.launcher.runtime;

import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.launcher.group.JobSpec;
import org.hawser.internal.launcher.placement.Placement;
import org.hawser.internal.launcher.pmi.Protocol;
import org.hawser.internal.launcher.program.Program;
import org.hawser.internal.launcher.program.UsageException;

/**
 * A group that is ready to run, wherever it gets its slots.
 *
 * @param cpus as in {@link org.hawser.internal.launcher.host.Affinity}
 * @param restarts how often each plain process may be started again
 * @param firstControlPort with {@code lastControlPort}, the range for Cray jobs
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record GroupPlan(
    Demand demand,
    List<Program> programsByRank,
    MpiChoice mpi,
    int[] cpus,
    boolean isPinned,
    int restarts,
    int firstControlPort,
    int lastControlPort,
    Specifier specifier) {

  /** Adds the ways to the hosts, and all options that concern one job. */
  public interface Specifier {
    JobSpec specify(JobShape shape, Placement placement, List<Program> programsByRank)
        throws UsageException;
  }

  boolean isPlain() {
    return mpi.protocol() == Protocol.NONE;
  }
}
