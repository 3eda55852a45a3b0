package org.hawser.internal.launcher.program;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;

/**
 * Where this copy of Hawser keeps its things.
 *
 * @param library the folder of its jars, whose content never changes
 * @param cache the user's cache
 * @param jdk the JDK that it runs on
 */
public record Installation(Path library, Path cache, Path jdk) {
  /** The one that the starting script has described in system properties. */
  public static Installation fromProperties() {
    return new Installation(folder("hawser.lib"), folder("hawser.cache"), folder("java.home"));
  }

  private static Path folder(String property) {
    return Path.of(requireNonNull(System.getProperty(property), property)).toAbsolutePath();
  }

  /** What programs compile against and run with. */
  public List<Path> rankJars() {
    return List.of(library.resolve("hawser.jar"), library.resolve("hawser-engine.jar"));
  }

  /**
   * Only to compile against: it lacks {@code mpi.File}, which clashes with {@code java.io.File}.
   */
  List<Path> mpjJars() {
    return List.of(library.resolve("hawser-mpj.jar"), library.resolve("hawser-engine.jar"));
  }

  public String mpjClassPath() {
    return new ClassPath(mpjJars()).toString();
  }

  public String classPath() {
    return new ClassPath(rankJars()).toString();
  }

  /** The JDK's ahead-of-time cache for a JVM whose class path starts with the rank's jars. */
  Path rankCache() {
    return library.resolve("rank.aot");
  }

  Path java() {
    return jdk.resolve("bin/java");
  }
}
