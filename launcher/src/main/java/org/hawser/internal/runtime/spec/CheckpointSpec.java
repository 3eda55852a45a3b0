package org.hawser.internal.runtime.spec;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job takes checkpoints.
 *
 * @param folder absolute
 * @param interval from the end of one to the next; null for none but those that are asked for
 * @param mustResume whether the job is the one in the folder, whatever its programs say
 * @param options words of the command line that a later {@code hawser resume} starts from
 */
public record CheckpointSpec(
    Path folder, @Nullable Duration interval, boolean mustResume, List<String> options) {}
