package org.hawser.internal.launcher.runtime;

import java.util.List;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.launcher.placement.Placement.Pool;

/** Processes that need a slot each, all at once, and the hosts that each program may use. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record Demand(JobShape shape, List<Pool> poolByProgram, int[] programByRank) {
  /** For more plain processes, on the hosts of {@code program}. */
  Demand more(int count, int program) {
    return new Demand(
        JobShape.uniform(count, 1), List.of(poolByProgram.get(program)), new int[count]);
  }
}
