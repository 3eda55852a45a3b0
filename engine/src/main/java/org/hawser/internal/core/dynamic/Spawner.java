package org.hawser.internal.core.dynamic;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.CommState;
import org.hawser.internal.core.comm.LeaderExchange.Line;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Starts jobs for a program. Each connects to a port of the root's during {@code Init}. */
public final class Spawner {
  /** One program of a new job. Without a {@code directory} it runs in the root's. */
  public record Program(
      String command, List<String> arguments, int processes, @Nullable String directory) {}

  /** Hears that a spawned job has failed. */
  public interface Listener {
    void onFailure(int exitCode, String reason);
  }

  private final Ports ports;
  private final JobStarter starter;
  private final Listener listener;
  private final Set<CompletableFuture<?>> running = ConcurrentHashMap.newKeySet();

  public Spawner(Ports ports, JobStarter starter, Listener listener) {
    this.ports = ports;
    this.starter = starter;
    this.listener = listener;
  }

  /** Only the root asks for the {@code programs}, which may throw for a wrong argument. */
  public CommState spawn(CommState local, int root, Supplier<List<Program>> programs) {
    return ports.meet(local, root, () -> launch(programs.get()));
  }

  /** Waits for the spawned jobs, which would be killed with this one. */
  public void awaitAll() {
    running.forEach(CompletableFuture::join);
  }

  private Line launch(List<Program> programs) {
    for (Program program : programs) {
      if (program.processes() < 1) {
        throw new MpiError(ErrorClass.ARG, "maxprocs is " + program.processes() + ", not positive");
      }
    }
    String port = ports.open();
    String name = programs.getFirst().command();
    try {
      CompletableFuture<Integer> exit = starter.start(programs, port);
      Line line = ports.awaitRequest(port, exit::isDone);
      if (line == null) {
        throw new MpiError(
            ErrorClass.SPAWN,
            name + " ended with exit code " + exit.join() + " before it called MPI.Init");
      }
      running.removeIf(CompletableFuture::isDone);
      running.add(exit.thenAccept(code -> onExit(code, name)));
      return line;
    } catch (IOException e) {
      throw new MpiError(ErrorClass.SPAWN, "cannot start " + name + ": " + e.getMessage(), e);
    } finally {
      ports.close(port);
    }
  }

  private void onExit(int exitCode, String name) {
    if (exitCode != 0) {
      listener.onFailure(exitCode, "the spawned job of " + name + " failed");
    }
  }
}
