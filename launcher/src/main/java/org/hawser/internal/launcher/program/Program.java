package org.hawser.internal.launcher.program;

import java.nio.file.Path;
import java.util.ArrayList;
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
    }
    return words;
  }
}
