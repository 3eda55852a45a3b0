package org.hawser.internal.link;

/** The links of one process. They take resources on first use, so a job need not have them all. */
public interface Network {
  int NO_CALLER = -1;

  /** The one link with {@code process}, which may be this process itself. */
  Link linkTo(int process);

  /**
   * A process that has begun to send to this one, or {@link #NO_CALLER}. Each is named once, and
   * only then may its link be read.
   */
  int nextCaller();
}
