package org.hawser.internal.runtime.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Makes a build, the folder that {@code hawser} runs from: the jars, compiled in a checkout and
 * copied in a release, and their ahead-of-time caches. {@code scripts/jars.sh} starts it.
 */
public final class JarBuilder {
  private static final Duration KEPT_UNUSED = Duration.ofDays(2);
  private static final String TRAINING = "org.hawser.internal.training.TrainingRun";
  private static final String SAVED = "HAWSER_SAVED_";

  /** Each jar's name, and where Maven leaves it. The first takes its file before the second can. */
  private static final List<List<String>> JARS =
      List.of(
          List.of("hawser-mpj.jar", "mpi/target", "*-mpj.jar"),
          List.of("hawser.jar", "mpi/target", "*.jar"),
          List.of("jspecify.jar", "mpi/target/annotations", "*.jar"),
          List.of("hawser-engine.jar", "engine/target", "*.jar"),
          List.of("hawser-capi.jar", "capi/target", "*.jar"),
          List.of("hawser-launcher.jar", "launcher/target", "*.jar"));

  /** Machine code may not suit the next host, nor this job's profile the next job. */
  private static final List<String> ONLY_CLASSES =
      List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching", "-XX:-AOTRecordTraining");

  /**
   * Goes with a rank's cache. The methods that it names must have a profile before the program's
   * own loops are optimized, or else they are inlined badly for good. The training has this
   * diagnostic option too, so a JDK that lacks it makes no cache.
   */
  public static final String EARLY_PROFILING = "-XX:Tier2ProfileDelayFactor=10";

  /**
   * A rank's cache also names Hawser's methods that the quick compiler took on, and holds no
   * profile. A JVM then compiles those without profiling code, which would make them several times
   * slower, until they are hot enough to be optimized.
   */
  private static final List<String> CLASSES_AND_BUSY_METHODS =
      List.of(
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-AOTAdapterCaching",
          EARLY_PROFILING,
          "-XX:TieredStopAtLevel=3",
          "-XX:-BackgroundCompilation",
          "-XX:Tier3InvocationThreshold=30",
          "-XX:Tier0InvokeNotifyFreqLog=4",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=compileonly,org.hawser.*::*",
          "-XX:CompileCommand=compileonly,mpi.*::*");

  private JarBuilder() {}

  /**
   * Takes the folder to make, what to do, the folder to make it from, what to tell the user
   * meanwhile, and Maven's command.
   */
  public static void main(String[] arguments) {
    Path build = Path.of(arguments[0]).toAbsolutePath();
    Path source = Path.of(arguments[2]).toAbsolutePath();
    String notice = arguments[3];
    List<String> maven = List.of(arguments).subList(4, arguments.length);
    try {
      switch (arguments[1]) {
        case "copy" -> make(build, notice, draft -> copy(source, draft));
        case "compile" -> make(build, notice, draft -> compile(source, maven, draft));
        case "package" -> compile(source, maven, build);
        default -> throw new IllegalArgumentException(arguments[1]);
      }
    } catch (IOException e) {
      say(e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString());
      System.exit(1);
    }
  }

  private static void say(String text) {
    if (!text.isEmpty()) {
      System.err.println("hawser: " + text);
    }
  }

  private static void make(Path build, String notice, Cache.Maker jars) throws IOException {
    Cache builds = new Cache(build.resolveSibling(""), KEPT_UNUSED);
    try {
      FileChannel locks = Cache.locksOf(builds.folder());
      if (locks.tryLock(0, 1, false) == null) {
        say(notice.isEmpty() ? "" : "waiting for another process's build in " + builds.folder());
        var _ = locks.lock(0, 1, false);
      }
    } catch (IOException | IllegalStateException e) {
      // The lock only saves work: of several builders, the first to finish publishes.
    }
    if (!Files.exists(build.resolve(Cache.STAMP))) {
      say(notice);
      train(builds, builds.get(build.toFile().getName(), jars));
      Files.write(build.resolve(Cache.STAMP), new byte[0]);
    }
  }

  private static void copy(Path library, Path draft) throws IOException {
    Files.createDirectory(draft);
    for (List<String> jar : JARS) {
      Files.copy(library.resolve(jar.getFirst()), draft.resolve(jar.getFirst()));
    }
  }

  /** Works in a copy of the checkout, to share no files with a {@code ./build} that runs too. */
  private static void compile(Path copy, List<String> maven, Path draft) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(maven));
    List<String> command = builder.command();
    command.addAll(List.of("--batch-mode", "--quiet", "-Dstyle.color=never", "-Dquick"));
    command.addAll(List.of("-Dmaven.test.skip", "-pl", "capi,mpi,launcher", "-am", "package"));
    Map<String, String> environment = builder.environment();
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    // The user's JVM options may name a proxy that Maven needs.
    System.getenv()
        .forEach((name, value) -> {
          if (name.matches(SAVED + ".*_OPTIONS")) {
            environment.put(name.substring(SAVED.length()), value);
          }
        });
    Process process = builder.directory(copy.toFile()).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (!succeeds(process)) {
      System.err.print(said.replace("/target/jars/" + copy.getFileName(), ""));
      throw new IOException("the build failed");
    }
    Files.createDirectory(draft);
    for (List<String> jar : JARS) {
      Path target = copy.resolve(jar.get(1));
      try (DirectoryStream<Path> found = Files.newDirectoryStream(target, jar.get(2))) {
        Files.move(found.iterator().next(), draft.resolve(jar.getFirst()));
      }
    }
  }

  /**
   * Runs small jobs, in which the launcher and a rank each record the JDK's ahead-of-time cache.
   * Such a cache names its jars by their paths, so it is added once they are in place. It only
   * saves time: if a job fails, Hawser runs without.
   */
  private static void train(Cache builds, Path build) throws IOException {
    Path work = builds.newScratchFolder();
    try {
      Files.writeString(
          work.resolve("Training.java"),
          "void main(String[] args) throws Exception { " + TRAINING + ".main(args); }");
      List<String> program = List.of("-cp", build.resolve("hawser.jar").toString(), TRAINING);
      List<String> replicated = new ArrayList<>(List.of("-np", "2", "--replicate", "0"));
      replicated.addAll(program);
      replicated.add("1");
      Process first = startJob(build, work, "launcher.aot", replicated);
      // A JVM loads all the classes of its cache, so the Java compiler's have one of their own.
      List<String> plain = new ArrayList<>(List.of("-np", "1", "-XX:AOTCacheOutput=rank.aot"));
      plain.addAll(CLASSES_AND_BUSY_METHODS);
      plain.addAll(program);
      plain.addAll(List.of(":", "-np", "1", "Training.java"));
      Process second = startJob(build, work, "compiler.aot", plain);
      List<String> made = new ArrayList<>(succeeds(first) ? List.of("launcher.aot") : List.of());
      made.addAll(succeeds(second) ? List.of("compiler.aot", "rank.aot") : List.of());
      for (String name : made) {
        if (Files.exists(work.resolve(name))) {
          builds.publish(work.resolve(name), build.getFileName() + "/" + name);
        }
      }
    } finally {
      Cache.delete(work);
    }
  }

  private static Process startJob(Path build, Path work, String output, List<String> job)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(System.getProperty("java.home") + "/bin/java");
    List<String> command = builder.command();
    // The cache only serves a JVM with the same collector as this one.
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.addAll(ONLY_CLASSES);
    command.addAll(List.of("-XX:AOTCacheOutput=" + output, "-Dhawser.cache=" + work));
    command.addAll(List.of("-Dhawser.calibrates=false", "-Dhawser.lib=" + build, "-cp"));
    command.add(build.resolve("hawser-launcher.jar") + ":" + build.resolve("hawser-engine.jar"));
    command.addAll(List.of("org.hawser.internal.cli.Main", "run", "--host", "localhost"));
    command.addAll(List.of("--timeout", "60"));
    command.addAll(job);
    builder.environment().keySet().removeIf(name -> name.matches("CLASSPATH|HAWSER_.*_OPTIONS"));
    builder.directory(work.toFile()).redirectErrorStream(true).redirectOutput(Redirect.DISCARD);
    Process process = builder.start();
    process.getOutputStream().close();
    return process;
  }

  private static boolean succeeds(Process process) {
    return process.onExit().join().exitValue() == 0;
  }
}
