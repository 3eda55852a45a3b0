package org.hawser.internal.core.match;

/** What twins know alike of their program's threads, without asking each other. */
public interface ProgramThreads {
  /** Whether the program has started any. That turns true at the same point on every twin. */
  boolean areStarted();

  /** The same for the threads that stand for each other on twins. */
  long nameOfCurrent();

  /**
   * A clock that twins share thread by thread, so a reading needs no turn. It is at least {@code
   * leastOffset} ahead of the host's.
   */
  long nanoTime(long leastOffset);
}
