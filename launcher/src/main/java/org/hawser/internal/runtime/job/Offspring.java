package org.hawser.internal.runtime.job;

import java.util.Set;
import org.hawser.internal.runtime.stdio.RankSinks;
import org.hawser.internal.wire.ControlMessage;

/** Runs the jobs that one job's replicated ranks spawn. Thread-safe. */
public interface Offspring extends AutoCloseable {
  /**
   * Runs one to its end, and returns its exit code.
   *
   * @param hosts the names of those on which the spawning {@code rank} runs
   */
  int run(ControlMessage.Spawn order, int rank, Set<String> hosts, RankSinks sinks);

  /** Ends those that still run, and waits for that. None starts afterwards. */
  @Override
  void close();
}
