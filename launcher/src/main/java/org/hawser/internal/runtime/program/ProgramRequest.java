package org.hawser.internal.runtime.program;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A program as the user gave it.
 *
 * @param words the program and its arguments
 * @param environment what to add to the launcher's own
 * @param directory the absolute working directory
 */
public record ProgramRequest(
    List<String> words,
    @Nullable String classPath,
    List<String> jvmOptions,
    Map<String, String> environment,
    Path directory) {

  public ProgramRequest withVariable(String name, String value) {
    Map<String, String> variables = new LinkedHashMap<>(environment);
    variables.put(name, value);
    return new ProgramRequest(words, classPath, jvmOptions, variables, directory);
  }

  public ProgramRequest withJvmOptions(List<String> options) {
    return new ProgramRequest(words, classPath, options, environment, directory);
  }

  public ProgramRequest withClassPath(String entries) {
    return new ProgramRequest(words, entries, jvmOptions, environment, directory);
  }

  public ProgramRequest withDirectory(Path absolute) {
    return new ProgramRequest(words, classPath, jvmOptions, environment, absolute);
  }

  /** The value that the program would see, or {@code otherwise}. */
  String variable(String name, String otherwise) {
    return variable(environment, name, otherwise);
  }

  /** The same for a program that gets {@code environment} on top of the user's. */
  static String variable(Map<String, String> environment, String name, String otherwise) {
    return environment.getOrDefault(name, requireNonNullElse(UserEnvironment.get(name), otherwise));
  }
}
