package org.hawser.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.job.JavaSignals;
import org.hawser.internal.runtime.cache.Cache;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.hawser.internal.runtime.checkpoint.RunDescription;
import org.hawser.internal.runtime.program.Installation;

/**
 * Hands a command over to the launcher that a checkpoint holds. The images have their engines
 * inside, which talk only to a launcher of their own build.
 */
final class EarlierBuild {
  private static final String OWN_PROPERTIES = "hawser\\.(cache|terminal)";

  private EarlierBuild() {}

  static boolean isNeededFor(Path folder) throws IOException {
    RunDescription run = RunDescription.in(folder);
    if (run == null || !CheckpointFolder.holdsCheckpoint(folder)) {
      return false;
    }
    Installation own = Installation.fromProperties();
    if (run.build().equals(RunDescription.buildOf(own))) {
      return false;
    } else if (!run.build()
        .equals(
            RunDescription.buildOf(
                new Installation(CheckpointFolder.jarsIn(folder), own.cache(), own.jdk())))) {
      throw new IOException("the jars in " + CheckpointFolder.jarsIn(folder) + " are damaged");
    }
    return true;
  }

  /** Returns its exit code. */
  static int run(Path folder, String command, List<String> words)
      throws IOException, InterruptedException {
    // The folder's own are removed when the job finishes, while that launcher still needs them.
    Installation own = Installation.fromProperties();
    Path jars = CheckpointFolder.jarsIn(folder);
    String build = requireNonNull(RunDescription.in(folder)).build();
    Path library =
        new Cache(own.cache().resolve("own"))
            .get(
                build,
                draft -> {
                  Files.createDirectory(draft);
                  for (String name : requireNonNull(jars.toFile().list())) {
                    Files.copy(jars.resolve(name), draft.resolve(name));
                  }
                });
    List<String> line =
        new ArrayList<>(
            List.of(
                own.jdk().resolve("bin/java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData"));
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.matches(OWN_PROPERTIES))
        .forEach(name -> line.add("-D" + name + "=" + System.getProperty(name)));
    line.addAll(
        List.of(
            "-Dhawser.lib=" + library,
            "-D" + ParentWatch.RELAYING_PROPERTY + "=" + ProcessHandle.current().pid()));
    line.addAll(
        List.of(
            "-cp",
            new Installation(library, own.cache(), own.jdk()).classPath(),
            Main.class.getName(),
            command));
    line.addAll(words);
    Process launcher = new ProcessBuilder(line).inheritIO().start();
    for (String signal : List.of("HUP", "INT", "TERM", "USR1", "USR2")) {
      JavaSignals.handle(signal, () -> passOn(signal, launcher));
    }
    return launcher.waitFor();
  }

  private static void passOn(String signal, Process launcher) {
    try {
      var _ =
          new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " " + launcher.pid()).start();
    } catch (IOException e) {
      launcher.destroy();
    }
  }
}
