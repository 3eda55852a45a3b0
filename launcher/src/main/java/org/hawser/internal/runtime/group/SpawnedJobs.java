package org.hawser.internal.runtime.group;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.hawser.internal.job.SpawnedProgram;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.job.Offspring;
import org.hawser.internal.runtime.job.PreparedJob;
import org.hawser.internal.runtime.placement.HostEntry;
import org.hawser.internal.runtime.placement.HostPool;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.program.ProgramRequest;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.JobSpecBuilder;
import org.hawser.internal.runtime.spec.NetworkSpec;
import org.hawser.internal.runtime.stdio.RankSinks;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that a job's replicated ranks spawn. Each has as many replicas as its parent rank, on
 * that rank's hosts. They take no slots, for which their parent might make them wait for ever.
 */
final class SpawnedJobs implements Offspring {
  private final PreparedJob parent;
  private final List<HostEntry> machines;
  private final RuntimeHosts hosts;
  private final boolean isOnOneHost;
  private @Nullable JobRuntime runtime;
  private volatile boolean isClosed;

  SpawnedJobs(PreparedJob parent, List<HostEntry> machines, RuntimeHosts outer) {
    this.parent = parent;
    this.machines = machines;
    this.hosts =
        new RuntimeHosts(
            outer.pool(), outer.areNamed(), parent.spec().launchAgent(), true, outer.allocation());
    this.isOnOneHost = parent.layout().hosts().size() == 1;
  }

  @Override
  public int run(ControlMessage.Spawn order, int rank, Set<String> names, RankSinks sinks) {
    try {
      JobRuntime opened = runtime();
      return opened == null ? 1 : opened.start(specOf(order, rank, names), sinks).join().exitCode();
    } catch (UsageException | IOException | InterruptedException | RuntimeException | Error e) {
      Outcome outcome = Outcome.of(e);
      if (!isClosed) {
        sinks.notice(outcome.report());
      }
      return outcome.exitCode();
    }
  }

  private synchronized @Nullable JobRuntime runtime() throws IOException {
    if (runtime == null && !isClosed) {
      runtime = new JobRuntime(hosts);
    }
    return runtime;
  }

  private JobSpec specOf(ControlMessage.Spawn order, int rank, Set<String> names)
      throws UsageException {
    JobSpec spec = parent.spec();
    JobSpecBuilder builder = new JobSpecBuilder(hosts);
    builder.replicas = spec.shape().replicas(rank);
    builder.survivesRanks = spec.shape().survivesRanks();
    builder.checksTwins = spec.checksTwins();
    builder.failureTimeout = spec.failureTimeout();
    NetworkSpec network = spec.network();
    builder.link = network.link();
    // On one host it would otherwise listen on loopback alone.
    builder.interfaces =
        network.interfaces().isEmpty() && !isOnOneHost ? "^" : network.interfaces();
    builder.ports = network.ports();
    builder.compression = network.compression();
    builder.hosts.named = poolOf(names);
    for (SpawnedProgram program : order.programs()) {
      builder.programs.add(
          new JobSpecBuilder.ProgramChoice(
              requestOf(program, order, rank), program.processes(), null));
    }
    return builder.build();
  }

  /** The other hosts stay in it without a slot, since one may be a front node. */
  private HostPool poolOf(Set<String> names) {
    List<HostEntry> pool = new ArrayList<>();
    for (HostEntry host : machines) {
      int slots = names.contains(host.name()) ? 1 : 0;
      pool.add(
          new HostEntry(
              host.name(), host.user(), slots, HostEntry.UNLIMITED, host.front(), host.details()));
    }
    return new HostPool(pool, MapBy.SLOT);
  }

  private ProgramRequest requestOf(SpawnedProgram program, ControlMessage.Spawn order, int rank) {
    ProgramRequest own =
        parent.spec().programs().get(parent.layout().programByRank()[rank]).request();
    // On another host the rank may stand in a folder that only that host has.
    Path directory =
        Files.isDirectory(Path.of(order.directory()))
            ? Path.of(order.directory())
            : own.directory();
    List<String> words = new ArrayList<>(List.of(program.command()));
    words.addAll(program.arguments());
    // A bare "java App" finds the classes that its parent has.
    String classPath =
        parent.programsByRank().get(rank).classPath().stream()
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    return new ProgramRequest(
            words,
            null,
            List.of(),
            own.environment(),
            program.directory() == null ? directory : directory.resolve(program.directory()))
        .withVariable("CLASSPATH", classPath)
        .withVariable(SpawnedProgram.PARENT_VARIABLE, order.port());
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    if (runtime != null) {
      runtime.close();
    }
    runtime = null;
  }
}
