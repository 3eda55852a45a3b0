package org.hawser.internal.runtime.placement;

import java.util.List;
import java.util.Set;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;

/** Processes that need a slot each, all at once, and the hosts that each program may use. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record SlotRequest(JobShape shape, List<HostPool> poolByProgram, int[] programByRank) {
  /** The same, on other hosts than those of these names. */
  public SlotRequest without(Set<String> hosts) throws UsageException {
    List<HostPool> pools =
        poolByProgram.stream()
            .map(pool -> pool.without(host -> hosts.contains(host.name())))
            .toList();
    if (pools.stream().anyMatch(pool -> pool.slots() == 0)) {
      throw new UsageException("no host is left to go on with");
    }
    return new SlotRequest(shape, pools, programByRank);
  }

  /** For more plain processes, on the hosts of {@code program}. */
  public SlotRequest more(int count, int program) {
    return new SlotRequest(
        JobShape.uniform(count, 1), List.of(poolByProgram.get(program)), new int[count]);
  }
}
