package org.hawser.internal.runtime.program;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How to start a rank.
 *
 * @param isJvm whether the command's first word is a {@code java} launcher
 * @param environment what to add to the launcher's own
 */
public record Program(
    List<String> command, boolean isJvm, Map<String, String> environment, Path directory) {

  /** A JVM carries its rank and replica on its command line, where {@code ps} shows them. */
  public List<String> commandFor(int rank, int replica) {
    List<String> words = new ArrayList<>(command);
    if (isJvm) {
      words.addAll(1, List.of("-Dhawser.rank=" + rank, "-Dhawser.replica=" + replica));
      if (command.indexOf("--module") == command.indexOf("-cp") + 2) {
        words.addAll(words.indexOf("-cp"), ownModules());
      }
    }
    return words;
  }

  /** A module cannot read the class path. Hawser's jars start that, wherever they now are. */
  private List<String> ownModules() {
    String modulePath = "--module-path=";
    String given = "";
    for (String option : command.subList(0, command.indexOf("-cp"))) {
      given = option.startsWith(modulePath) ? option.substring(modulePath.length()) : given;
    }
    ClassPath own = new ClassPath(classPath().subList(0, Installation.RANK_JARS.size()));
    return List.of(
        modulePath + own + (given.isEmpty() ? "" : File.pathSeparator + given),
        "--add-modules=org.hawser",
        "--enable-native-access=org.hawser.engine");
  }

  /** The main class or the executable. */
  public String title() {
    return command.get(placeOfTitle());
  }

  /** The title and the arguments. */
  public String withArguments() {
    return String.join(" ", command.subList(placeOfTitle(), command.size()));
  }

  /** The same for all of a job's programs. */
  public static String titleOf(List<Program> programs) {
    return String.join(
        " : ", programs.stream().distinct().map(Program::withArguments).distinct().toList());
  }

  private int placeOfTitle() {
    int main = isJvm ? command.indexOf("-cp") + 2 : 0;
    return main < command.size() ? main : 0;
  }

  /** On a JVM's command line, and otherwise in the environment. */
  public List<Path> classPath() {
    String text =
        isJvm ? command.get(command.indexOf("-cp") + 1) : environment.getOrDefault("CLASSPATH", "");
    return Arrays.stream(text.split(File.pathSeparator, -1)).map(Path::of).toList();
  }

  public Program in(Path otherDirectory) {
    return new Program(command, isJvm, environment, otherDirectory);
  }

  public Program withClassPath(List<Path> entries) {
    List<String> words = new ArrayList<>(command);
    Map<String, String> variables = new LinkedHashMap<>(environment);
    String text = new ClassPath(entries).toString();
    if (isJvm) {
      words.set(command.indexOf("-cp") + 1, text);
    } else {
      variables.put("CLASSPATH", text);
    }
    return new Program(words, isJvm, variables, directory);
  }
}
