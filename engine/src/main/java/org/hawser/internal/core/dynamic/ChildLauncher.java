package org.hawser.internal.core.dynamic;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.job.SpawnedProgram;

/** Gives each new job a launcher that is a child of this process, and dies with it. */
public record ChildLauncher(boolean survivesRanks) implements JobStarter {
  @Override
  public CompletableFuture<Integer> start(List<Spawner.Program> programs, String port)
      throws IOException {
    ProcessBuilder builder = LauncherCommand.run(argumentsFor(programs, port));
    // A bare "java App" finds the classes that this program has.
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return builder
        .redirectInput(new File("/dev/null"))
        .start()
        .onExit()
        .thenApply(Process::exitValue);
  }

  private List<String> argumentsFor(List<Spawner.Program> programs, String port) {
    List<String> words = new ArrayList<>();
    for (Spawner.Program program : programs) {
      if (program.arguments().contains(":")) {
        throw new MpiError(ErrorClass.ARG, "an argument \":\" would start another program");
      } else if (!words.isEmpty()) {
        words.add(":");
      }
      words.addAll(
          List.of(
              "-np", "" + program.processes(), "-x", SpawnedProgram.PARENT_VARIABLE + "=" + port));
      if (program.directory() != null) {
        words.addAll(List.of("-wdir", program.directory()));
      }
      words.add(program.command());
      words.addAll(program.arguments());
    }
    if (survivesRanks) {
      words.addAll(0, List.of("--with-ft", "ulfm"));
    }
    return words;
  }
}
