package org.hawser.internal.launcher.stdio;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's standard streams lead.
 *
 * @param tagged whether each line starts with its rank
 * @param directory where each rank gets two files, in place of the launcher's own streams
 * @param inputIsTerminal whether the launcher's standard input is a terminal
 */
public record StreamOptions(boolean tagged, @Nullable Path directory, boolean inputIsTerminal) {}
