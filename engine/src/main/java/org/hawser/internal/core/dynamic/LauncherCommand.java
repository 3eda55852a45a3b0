package org.hawser.internal.core.dynamic;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.job.LauncherJvm;
import org.hawser.internal.job.UserKey;

/** {@code hawser run}, started by a program. The launcher ends its job when that program dies. */
public final class LauncherCommand {
  private static final String MAIN_CLASS = "org.hawser.internal.cli.Main";

  private LauncherCommand() {}

  /** The new job writes to this process's own standard output and error. */
  public static ProcessBuilder run(List<String> arguments) throws IOException {
    Path engine = locationOf(LauncherCommand.class);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(LauncherJvm.OPTIONS);
    command.add("-Dhawser.lib=" + engine.getParent());
    command.add("-Dhawser.cache=" + UserKey.cacheDirectory());
    command.add("-Dhawser.parent=" + ProcessHandle.current().pid());
    command.addAll(List.of("-cp", findLauncher(engine) + File.pathSeparator + engine));
    command.addAll(List.of(MAIN_CLASS, "run"));
    command.addAll(arguments);
    return new ProcessBuilder(command).inheritIO();
  }

  private static Path findLauncher(Path engine) throws IOException {
    Path beside = engine.resolveSibling("hawser-launcher.jar");
    try {
      return Files.exists(beside)
          ? beside
          : locationOf(Class.forName(MAIN_CLASS, false, LauncherCommand.class.getClassLoader()));
    } catch (ClassNotFoundException e) {
      throw new IOException("hawser-launcher is neither on the class path nor at " + beside, e);
    }
  }

  private static Path locationOf(Class<?> type) throws IOException {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException | RuntimeException e) {
      throw new IOException("cannot tell which jar holds " + type.getName(), e);
    }
  }
}
