package org.hawser.internal.launcher.program;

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
