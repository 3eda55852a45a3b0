package org.hawser.internal.runtime.report;

import org.jspecify.annotations.Nullable;

/**
 * Something that has happened to a job or to one of its processes.
 *
 * @param process {@link #WHOLE_JOB} if it concerns no one process
 * @param cause empty if there is nothing to say
 * @param number the id of a process that has started or caught up, or the number of a checkpoint
 */
public record JobEvent(
    Kind kind, int process, @Nullable Integer exitCode, String cause, @Nullable Long number) {
  public static final int WHOLE_JOB = -1;

  public enum Kind {
    JOB_START,
    PROCESS_START,
    INIT,
    /** The process has exited with 0. */
    PROCESS_END,
    /** It has ended in another way, or was given up. */
    PROCESS_LOST,
    /** A copy has been started in its place. The log leaves this out. */
    COPY_START,
    /** That copy has caught up. */
    PROCESS_REPLACED,
    CHECKPOINT,
    /** The job goes on from a checkpoint, under a new launcher or after a loss. */
    RESUME,
    JOB_END
  }

  public JobEvent(Kind kind, int process, @Nullable Integer exitCode, String cause) {
    this(kind, process, exitCode, cause, null);
  }

  public static JobEvent of(Kind kind, int process) {
    return new JobEvent(kind, process, null, "");
  }

  public static JobEvent numbered(Kind kind, int process, long number) {
    return new JobEvent(kind, process, null, "", number);
  }
}
