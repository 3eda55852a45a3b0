package org.hawser.internal.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One program of a job that a rank has its launcher spawn. */
public record SpawnedProgram(
    String command, List<String> arguments, int processes, @Nullable String directory) {
  /** The variable that gives a spawned process the port of its parents. */
  public static final String PARENT_VARIABLE = "HAWSER_PARENT";
}
