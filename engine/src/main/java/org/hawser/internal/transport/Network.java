package org.hawser.internal.transport;

import org.hawser.internal.memory.HostHeaps;
import org.jspecify.annotations.Nullable;

/** The links of one process. They take resources on first use, so a job need not have them all. */
public interface Network {
  int NO_CALLER = -1;
  int EVERYONE = -1;

  /** The one link with {@code process}, which may be this process itself. */
  Link linkTo(int process);

  /**
   * A process that has begun to send to this one, or {@link #NO_CALLER}. Each is named once, and
   * only then may its link be read.
   */
  int nextCaller();

  /** Uses a moment of waiting to make later sends quicker. Returns whether it found work. */
  default boolean prepare() {
    return false;
  }

  default HostHeaps heaps() {
    return HostHeaps.NONE;
  }

  /** Null unless all of its links are pairs of rings, which can be {@linkplain Link#lend lent}. */
  default @Nullable RingFacts ringFacts() {
    return null;
  }

  /**
   * What a borrower must know of every ring.
   *
   * @param bell the address of a byte that is not 0 while a new caller waits to be noticed
   */
  record RingFacts(int slots, int bulkBytes, int firstPieceBytes, int pieceBytes, long bell) {}

  // A network whose frames are at their receivers as soon as they are published needs no more.

  /** Does the work that belongs to no one frame. It is called before each round of reading. */
  default void progress() {}

  /** Whether published frames wait for {@link #progress} to leave. */
  default boolean hasBacklog() {
    return false;
  }

  /** From now on the job goes on when a process dies, though it was not started so. */
  default void outlivePeers() {}

  /** That process has left: stop trying to deliver to it. */
  default void forget(int process) {}

  /** A new process is about to take the place of one that was forgotten, and gets a new link. */
  default void renew(int process) {}

  /** Whether that process said goodbye and closed its link a while ago. */
  default boolean hasClosed(int process) {
    return false;
  }

  /** This process will publish no more, and its peers should expect its links to close. */
  default void sayGoodbye() {}

  /** Whether {@code process}, or {@link #EVERYONE}, can do without this one for all sent so far. */
  default boolean isFlushed(int process) {
    return true;
  }
}
