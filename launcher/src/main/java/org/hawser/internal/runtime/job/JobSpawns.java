package org.hawser.internal.runtime.job;

import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.stdio.JobStreams;
import org.hawser.internal.runtime.stdio.RankSinks;
import org.hawser.internal.runtime.supervisor.ProcessTable;
import org.hawser.internal.wire.ControlMessage;

/**
 * Starts once what all twins of a rank ask for, and tells them of its end. For the job's thread.
 */
final class JobSpawns {
  private record Ending(int rank, ControlMessage.SpawnEnded message) {}

  private final Offspring offspring;
  private final ProcessLayout layout;
  private final ProcessTable processes;
  private final JobHosts hosts;
  private final JobStreams streams;
  private final Executor workers;
  private final Set<String> portsServed = new HashSet<>();

  /** One at most for each job that was started. */
  private final Queue<Ending> endings = new ConcurrentLinkedQueue<>();

  JobSpawns(
      Offspring offspring,
      ProcessLayout layout,
      ProcessTable processes,
      JobHosts hosts,
      JobStreams streams,
      Executor workers) {
    this.offspring = offspring;
    this.layout = layout;
    this.processes = processes;
    this.hosts = hosts;
    this.streams = streams;
    this.workers = workers;
  }

  void onOrder(int process, ControlMessage.Spawn order) {
    if (portsServed.add(order.port())) {
      int rank = layout.shape().rankOf(process);
      Set<String> names =
          liveReplicasOf(rank).mapToObj(twin -> layout.hostOf(twin).name()).collect(toSet());
      RankSinks sinks = streams.sinksOf(rank);
      workers.execute(() -> {
        int exitCode = offspring.run(order, rank, names, sinks);
        endings.add(new Ending(rank, new ControlMessage.SpawnEnded(order.port(), exitCode)));
        hosts.wake();
      });
    }
  }

  void tellEndings() {
    while (!endings.isEmpty()) {
      Ending ending = endings.remove();
      liveReplicasOf(ending.rank).forEach(twin -> hosts.send(twin, ending.message));
    }
  }

  private IntStream liveReplicasOf(int rank) {
    return IntStream.range(0, layout.shape().replicas(rank))
        .map(replica -> layout.shape().process(rank, replica))
        .filter(twin -> !processes.hasEnded(twin));
  }
}
