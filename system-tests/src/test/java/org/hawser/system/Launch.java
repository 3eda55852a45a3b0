package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.assertj.core.api.Assertions;

/** A command to run as a user would: usually {@code ./hawser run}, in this checkout. */
final class Launch {
  static final Path CHECKOUT = Path.of(System.getProperty("checkout")).normalize();
  static final String HAWSER = CHECKOUT.resolve("hawser").toString();
  static final String PROGRAMS = System.getProperty("programs");

  private static final String ASSERTIONS = "-ea:org.hawser...";

  private static boolean isBuilt;

  private final List<String> command = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Path directory = CHECKOUT;

  private Launch() {}

  static Launch command(Object... words) {
    return new Launch().with(words);
  }

  /** {@code hawser run} with options that are separated by blanks. */
  static Launch run(String options) {
    return command(HAWSER, "run").with((Object[]) options.split(" "));
  }

  /** A class of this module under plain {@code java}, with no launcher. */
  static Launch plainJava(List<String> options, Class<?> main, Object... arguments)
      throws Exception {
    String hawser = command(HAWSER, "classpath").finish().out().strip();
    return command(Path.of(System.getProperty("java.home"), "bin", "java"))
        .with(options.toArray())
        .with("-cp", hawser + ":" + PROGRAMS, main.getName())
        .with(arguments);
  }

  /** A line for {@code sh}, in which {@code $HAWSER} is the command. */
  static Launch shell(String line) {
    return command("sh", "-c", line).environment("HAWSER", HAWSER);
  }

  /** Skips the test unless this user may mount file systems that only a child sees. */
  static void assumePrivateMounts() throws Exception {
    Result probe = shell("unshare --mount mount -t tmpfs probe /dev/shm").finish();
    assumeTrue(probe.exitCode() == 0, "needs root and mount namespaces: " + probe.err());
  }

  Launch with(Object... words) {
    for (Object word : words) {
      command.add(word.toString());
    }
    return this;
  }

  /** The class path of this module's programs that use AssertJ. */
  static String withAssertJ() throws Exception {
    return PROGRAMS
        + ":"
        + Path.of(Assertions.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** Makes a class of this module the program. */
  Launch program(Class<?> main, Object... arguments) {
    return with("-cp", PROGRAMS, main.getName()).with(arguments);
  }

  /** As {@link #program}, with Hawser's own assertions on in the ranks and in the launcher. */
  Launch programWithAssertions(Class<?> main, Object... arguments) {
    return environment("HAWSER_LAUNCHER_OPTIONS", ASSERTIONS)
        .with(ASSERTIONS)
        .program(main, arguments);
  }

  /** Runs one rank of {@code program} with each {@code --repr} of those separated by blanks. */
  Launch onMachines(String machines, Object... program) {
    for (String machine : machines.split(" ", -1)) {
      with("-np", 1, "--repr", machine).with(program).with(":");
    }
    command.removeLast();
    return this;
  }

  /** Makes a shell script the program. */
  Launch script(String text) {
    return with("sh", "-c", text);
  }

  /** Runs {@code setUp} and then the command, with mounts of their own. */
  Launch inPrivateMounts(String setUp) {
    command.addAll(0, List.of("unshare", "--mount", "sh", "-c", setUp + " && exec \"$@\"", "sh"));
    return this;
  }

  /** Makes the command a process group, which a test can interrupt as a terminal would. */
  Launch inOwnSession() {
    command.addAll(0, List.of("setsid", "env", "--default-signal=INT"));
    return this;
  }

  Launch environment(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  Launch in(Path workingDirectory) {
    directory = workingDirectory;
    return this;
  }

  RunningJob start() throws Exception {
    assumeTrue(Files.isDirectory(Path.of("/proc/self")), "finds processes through Linux's /proc");
    build();
    return startNow();
  }

  Result finish() throws Exception {
    try (RunningJob job = start()) {
      return job.finish();
    }
  }

  /**
   * Runs a job that must have printed {@code lines} by the time that its {@code --timeout} ends it.
   * A machine that is too slow for that gets another go with twice the seconds. The input stays
   * open.
   */
  static Result timedOutAfterLines(int lines, IntFunction<Launch> withSeconds) throws Exception {
    for (int seconds = 4; ; seconds *= 2) {
      try (RunningJob job = withSeconds.apply(seconds).start()) {
        job.await("the time-out", () -> !job.isAlive());
        Result result = job.finish().exited(124);
        assertThat(result.err()).contains("ran out of time after " + seconds + " s");
        if (result.lines().size() >= lines) {
          return result;
        }
        assertThat(seconds).as("seconds without output: %s", result).isLessThan(60);
      }
    }
  }

  private RunningJob startNow() throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    // Each of these makes a JVM print a line.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    builder.environment().remove("CLASSPATH");
    builder.environment().putAll(environment);
    return new RunningJob(builder);
  }

  /** Gets the build's messages out of the way. */
  private static synchronized void build() throws Exception {
    if (!isBuilt) {
      try (RunningJob job = command(HAWSER, "--version").startNow()) {
        Result result = job.finish();
        assertThat(result.exitCode()).as("%s", result).isZero();
      }
      isBuilt = true;
    }
  }
}
