package org.hawser.internal.runtime.program;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hawser.internal.job.LauncherJvm;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.runtime.cache.Cache;

/**
 * Where this copy of Hawser keeps its things.
 *
 * @param library the folder of its jars, whose content never changes
 * @param cache the user's cache
 * @param jdk the JDK that it runs on
 */
public record Installation(Path library, Path cache, Path jdk) {
  static final String API_JAR = "hawser.jar";
  static final String MPJ_JAR = "hawser-mpj.jar";
  static final String ENGINE_JAR = "hawser-engine.jar";
  static final String LAUNCHER_JAR = "hawser-launcher.jar";
  static final List<String> RANK_JARS = List.of(API_JAR, ENGINE_JAR, LAUNCHER_JAR);

  /** The one that the starting script has described in system properties. It is held. */
  public static Installation fromProperties() {
    return holding(folder("hawser.lib"), folder("hawser.cache"));
  }

  /** The same, or else the one that holds the jars on this program's class path. */
  public static Installation find() throws IOException {
    if (isDescribed()) {
      return fromProperties();
    }
    Path cache = UserKey.cacheDirectory().toAbsolutePath();
    return holding(OwnJars.folder(cache), cache);
  }

  /** Jobs start JVMs from the library for as long as this process lives. */
  private static Installation holding(Path library, Path cache) {
    Installation installation = new Installation(library, cache, folder("java.home"));
    if (installation.isEvictable()) {
      Cache.hold(library);
    }
    if (library.startsWith(installation.sentFolder())) {
      // A shell has put it there, and that evicts nothing.
      new Cache(installation.sentFolder()).evictUnused();
    }
    return installation;
  }

  private boolean isEvictable() {
    return Files.exists(library.resolve(Cache.STAMP));
  }

  /** For a path that the user keeps: the library lasts until another is handed out in that way. */
  public void handOut(String way) {
    if (isEvictable()) {
      Cache.pin(library, way);
    }
  }

  /** Where this host keeps what launchers have sent it. */
  public Path sentFolder() {
    return cache.resolve("sent");
  }

  static boolean isDescribed() {
    return System.getProperty("hawser.lib") != null;
  }

  private static Path folder(String property) {
    return Path.of(requireNonNull(System.getProperty(property), property)).toAbsolutePath();
  }

  /** Where it keeps what it has built or received, and what an upgrade may therefore remove. */
  public List<Path> ownFolders() {
    Set<Path> folders = new LinkedHashSet<>(List.of(library));
    for (String name : List.of("c", "own", "programs", "sent", "timed", "twin")) {
      folders.add(cache.resolve(name));
    }
    // A process sees its open and mapped files by their real paths.
    for (Path folder : List.copyOf(folders)) {
      try {
        folders.add(folder.toRealPath());
      } catch (IOException e) {
        // Nothing has been put there.
      }
    }
    return List.copyOf(folders);
  }

  /** What programs run with. */
  public List<Path> rankJars() {
    return RANK_JARS.stream().map(library::resolve).toList();
  }

  /**
   * What programs compile against. Without the annotations, javac would report a missing class in
   * place of a type error. That {@code forMpj} lacks {@code mpi.File}, which clashes with {@code
   * java.io.File}.
   */
  ClassPath compilersPath(boolean forMpj) {
    return new ClassPath(
        Stream.of(forMpj ? MPJ_JAR : API_JAR, ENGINE_JAR, LAUNCHER_JAR, "jspecify.jar")
            .map(library::resolve)
            .filter(Files::exists)
            .toList());
  }

  public String printedClassPath(boolean forMpj) {
    return compilersPath(forMpj).toString();
  }

  public String classPath() {
    return new ClassPath(rankJars()).toString();
  }

  /** The JDK's ahead-of-time cache for a JVM whose class path starts with the rank's jars. */
  Path rankCache() {
    return library.resolve("rank.aot");
  }

  /**
   * The command of a small JVM that runs one of the launcher's own classes. It ignores the signals
   * that are sent to a whole job.
   */
  public List<String> helperCommand(Class<?> main) {
    String shield = "trap '' INT TERM USR1; exec \"$0\" \"$@\"";
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", shield, java().toString()));
    command.addAll(LauncherJvm.OPTIONS);
    command.addAll(List.of("-XX:CompressedClassSpaceSize=32m", "-XX:ReservedCodeCacheSize=48m"));
    command.addAll(List.of("-Xms16m", "-Xlog:all=off:stdout", "-XX:+DisplayVMOutputToStderr"));
    command.addAll(
        List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath(), main.getName()));
    return command;
  }

  public Path java() {
    return jdk.resolve("bin/java");
  }
}
