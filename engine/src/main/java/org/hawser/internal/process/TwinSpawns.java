package org.hawser.internal.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.hawser.internal.core.dynamic.JobStarter;
import org.hawser.internal.core.dynamic.Spawner;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.job.SpawnedProgram;
import org.hawser.internal.wire.ControlMessage;

/** Has the launcher start the jobs of a rank with twins, so that they outlive any one replica. */
final class TwinSpawns implements JobStarter {
  /** It keeps the order within a control message's bounds. */
  private static final int MOST_CHARS = 60_000;

  private final Engine engine;
  private final Consumer<ControlMessage> launcher;

  /** A job may end before a slow twin has asked for it, so whoever comes second removes it. */
  private final Map<String, CompletableFuture<Integer>> exitsByPort = new ConcurrentHashMap<>();

  TwinSpawns(Engine engine, Consumer<ControlMessage> launcher) {
    this.engine = engine;
    this.launcher = launcher;
  }

  @Override
  public CompletableFuture<Integer> start(List<Spawner.Program> programs, String port)
      throws IOException {
    if (programs.toString().length() > MOST_CHARS) {
      throw new IOException("its commands have more than " + MOST_CHARS + " characters");
    }
    // After this no heir can take another path. All ask, since any may die before it is heard.
    byte[] _ = engine.once(() -> new byte[0]);
    String directory = Path.of("/proc/self/cwd").toFile().getCanonicalPath();
    List<SpawnedProgram> ordered =
        programs.stream()
            .map(each ->
                new SpawnedProgram(
                    each.command(), each.arguments(), each.processes(), each.directory()))
            .toList();
    launcher.accept(new ControlMessage.Spawn(port, ordered, directory));
    return exitOf(port);
  }

  void onEnd(ControlMessage.SpawnEnded ended) {
    exitOf(ended.port()).complete(ended.exitCode());
  }

  private CompletableFuture<Integer> exitOf(String port) {
    CompletableFuture<Integer> exit = new CompletableFuture<>();
    CompletableFuture<Integer> first = exitsByPort.putIfAbsent(port, exit);
    if (first == null) {
      return exit;
    }
    exitsByPort.remove(port);
    return first;
  }
}
