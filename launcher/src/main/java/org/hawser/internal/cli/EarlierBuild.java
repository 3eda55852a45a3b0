package org.hawser.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.job.JavaSignals;
import org.hawser.internal.job.LauncherJvm;
import org.hawser.internal.job.Signal;
import org.hawser.internal.runtime.cache.Cache;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.hawser.internal.runtime.checkpoint.RunDescription;
import org.hawser.internal.runtime.program.Installation;
import org.jspecify.annotations.Nullable;

/**
 * Hands a command over to the launcher that a checkpoint holds. The images have their engines
 * inside, which talk only to a launcher of their own build.
 */
final class EarlierBuild {
  private static final String OWN_PROPERTIES = "hawser\\.(cache|terminal)";

  private final Installation held;

  private final String build;

  private EarlierBuild(Installation held, String build) {
    this.held = held;
    this.build = build;
  }

  /** Null unless the folder holds a checkpoint that another build has taken. */
  static @Nullable EarlierBuild in(Path folder) throws IOException {
    RunDescription run = RunDescription.in(folder);
    if (run == null || !CheckpointFolder.holdsCheckpoint(folder)) {
      return null;
    }
    Installation own = Installation.fromProperties();
    if (run.build().equals(RunDescription.buildOf(own))) {
      return null;
    }
    Installation held = new Installation(CheckpointFolder.jarsIn(folder), own.cache(), own.jdk());
    if (!run.build().equals(RunDescription.buildOf(held))) {
      throw new IOException("the jars in " + held.library() + " are damaged");
    }
    return new EarlierBuild(held, run.build());
  }

  /** Returns its exit code. */
  int run(String command, List<String> words) throws IOException, InterruptedException {
    // The folder's jars are removed when the job finishes, while that launcher still needs them.
    Path library = new Cache(held.cache().resolve("own")).get(build, this::copyJarsTo);
    List<String> line = new ArrayList<>(List.of(held.java().toString()));
    line.addAll(LauncherJvm.OPTIONS);
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.matches(OWN_PROPERTIES))
        .forEach(name -> line.add("-D" + name + "=" + System.getProperty(name)));
    line.add("-Dhawser.lib=" + library);
    line.add("-D" + ParentWatch.RELAYING_PROPERTY + "=" + ProcessHandle.current().pid());
    String classPath = new Installation(library, held.cache(), held.jdk()).classPath();
    line.addAll(List.of("-cp", classPath, Main.class.getName(), command));
    line.addAll(words);
    Process launcher = new ProcessBuilder(line).inheritIO().start();
    for (Signal signal : List.of(Signal.HUP, Signal.INT, Signal.TERM, Signal.USR1, Signal.USR2)) {
      JavaSignals.handle(signal.name(), () -> passOn(signal, launcher));
    }
    return launcher.waitFor();
  }

  private void copyJarsTo(Path draft) throws IOException {
    Files.createDirectory(draft);
    for (String name : requireNonNull(held.library().toFile().list())) {
      Files.copy(held.library().resolve(name), draft.resolve(name));
    }
  }

  /** Java itself can send only SIGTERM and SIGKILL, and this process has no janitor. */
  private static void passOn(Signal signal, Process launcher) {
    try {
      var _ =
          new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " " + launcher.pid()).start();
    } catch (IOException e) {
      launcher.destroy();
    }
  }
}
