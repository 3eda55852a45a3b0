package org.hawser.internal.process;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.core.dynamic.LauncherCommand;

/** {@code -Dhawser.np=N}: a program started with plain {@code java} runs itself as a job of N. */
final class SelfLaunch {
  static final String RANKS_PROPERTY = "hawser.np";

  /** These attach an IDE to this one JVM, by a port that the ranks would fight over. */
  private static final String IDE_OPTION =
      "(-agentlib:jdwp|-Xrunjdwp|-javaagent:[^=]*(idea_rt|debugger-agent|javaagent-shaded)\\.jar).*";

  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private SelfLaunch() {}

  /** Runs the job, and exits with its code. */
  static void runAndExit(String ranks) throws IOException {
    List<String> words = new ArrayList<>(List.of("-np", ranks, "java"));
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (!option.startsWith("-D" + RANKS_PROPERTY + "=")
          && !option.matches(IDE_OPTION)
          && !isInheritedAgent(option)) {
        words.add(option);
      }
    }
    words.addAll(program());
    System.out.flush();
    Process launcher = LauncherCommand.run(words).start();
    // Not exit: the program's shutdown hooks are for its ranks to run.
    Runtime.getRuntime().halt(launcher.onExit().join().exitValue());
  }

  /** The ranks get it from the environment too, and would run it twice. */
  private static boolean isInheritedAgent(String option) {
    return option.matches("-(javaagent|agentlib|agentpath):.*")
        && OPTION_VARIABLES.stream()
            .anyMatch(name -> System.getenv().getOrDefault(name, "").contains(option));
  }

  /** The class path, the main class, jar or source file, and the arguments. */
  private static List<String> program() throws IOException {
    // The JVM joins these with spaces, so the true words come from the command line.
    String command = System.getProperty("sun.java.command", "");
    String sourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher ";
    String joined =
        command.startsWith(sourceLauncher) ? command.substring(sourceLauncher.length()) : command;
    List<String> line = commandLine();
    List<String> words = List.of(joined.split(" ", -1));
    for (int first = line.size() - 1; first >= 0; first--) {
      if (String.join(" ", line.subList(first, line.size())).equals(joined)) {
        words = line.subList(first, line.size());
        break;
      }
    }
    String classPath = System.getProperty("java.class.path");
    List<String> program = new ArrayList<>();
    if (System.getProperty("jdk.module.main") != null && joined.equals(command)) {
      program.add("-m");
    } else if (classPath.equals(words.getFirst())) {
      program.add("-jar");
    } else {
      program.addAll(List.of("-cp", classPath));
    }
    program.addAll(words);
    return program;
  }

  private static List<String> commandLine() throws IOException {
    // The JDK's own answer is cut short on Linux.
    Path kernel = Path.of("/proc/self/cmdline");
    if (!Files.isReadable(kernel)) {
      return List.of(ProcessHandle.current().info().arguments().orElse(new String[0]));
    }
    Charset charset = Charset.forName(System.getProperty("native.encoding"));
    String line = new String(Files.readAllBytes(kernel), charset);
    return List.of(line.substring(0, line.length() - 1).split("\0", -1));
  }
}
