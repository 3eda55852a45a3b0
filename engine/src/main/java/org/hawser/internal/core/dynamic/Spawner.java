package org.hawser.internal.core.dynamic;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.hawser.internal.core.comm.Communicator;
import org.hawser.internal.core.comm.LeaderExchange.Line;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Starts jobs for a program. Each has a launcher of its own, a child of the root, and connects to a
 * port of the root's during {@code Init}.
 */
public final class Spawner {
  /** The variable that gives a spawned process the port of its parents. */
  public static final String PARENT_VARIABLE = "HAWSER_PARENT";

  /** One program of a new job. */
  public record Program(
      String command, List<String> arguments, int processes, @Nullable String directory) {}

  /** Hears that a spawned job has failed, which ends its parents' too. */
  public interface Listener {
    void onFailure(int exitCode, String reason);
  }

  private final Ports ports;
  private final Listener listener;
  private final boolean survivesRanks;
  private final Set<Long> running = ConcurrentHashMap.newKeySet();

  /** A job that {@code survivesRanks} spawns its like, and survives those too. */
  public Spawner(Ports ports, boolean survivesRanks, Listener listener) {
    this.survivesRanks = survivesRanks;
    this.ports = ports;
    this.listener = listener;
  }

  /** Only the root asks for the {@code programs}, which may throw for a wrong argument. */
  public Communicator spawn(Communicator local, int root, Supplier<List<Program>> programs) {
    return ports.meet(local, root, () -> launch(programs.get()));
  }

  /** Waits for the spawned jobs, which would be killed with this process. */
  public synchronized void awaitAll() {
    boolean wasInterrupted = false;
    while (!running.isEmpty()) {
      try {
        wait();
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Line launch(List<Program> programs) {
    String port = ports.open();
    String name = programs.getFirst().command;
    try {
      ProcessBuilder builder = LauncherCommand.run(argumentsFor(programs, port));
      // A bare "java App" finds the classes that this program has.
      builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
      Process launcher = builder.redirectInput(new File("/dev/null")).start();
      Line line = ports.awaitRequest(port, () -> checkAlive(launcher, name));
      running.add(launcher.pid());
      var _ = launcher.onExit().thenRun(() -> onExit(launcher, name));
      return line;
    } catch (IOException e) {
      throw new MpiError(ErrorClass.SPAWN, "cannot start " + name + ": " + e.getMessage(), e);
    } finally {
      ports.close(port);
    }
  }

  private static void checkAlive(Process launcher, String name) {
    if (!launcher.isAlive()) {
      throw new MpiError(
          ErrorClass.SPAWN,
          name + " ended with exit code " + launcher.exitValue() + " before it called MPI.Init");
    }
  }

  private synchronized void onExit(Process launcher, String name) {
    if (launcher.exitValue() != 0 && !survivesRanks) {
      listener.onFailure(launcher.exitValue(), "the spawned job of " + name + " failed");
    }
    running.remove(launcher.pid());
    notifyAll();
  }

  private List<String> argumentsFor(List<Program> programs, String port) {
    List<String> words = new ArrayList<>();
    for (Program program : programs) {
      if (program.processes < 1) {
        throw new MpiError(ErrorClass.ARG, "maxprocs is " + program.processes + ", not positive");
      } else if (program.arguments.contains(":")) {
        throw new MpiError(ErrorClass.ARG, "an argument \":\" would start another program");
      } else if (!words.isEmpty()) {
        words.add(":");
      }
      words.addAll(List.of("-np", "" + program.processes, "-x", PARENT_VARIABLE + "=" + port));
      if (program.directory != null) {
        words.addAll(List.of("-wdir", program.directory));
      }
      words.add(program.command);
      words.addAll(program.arguments);
    }
    if (survivesRanks) {
      words.addAll(0, List.of("--with-ft", "ulfm"));
    }
    return words;
  }
}
