package org.hawser.internal.process;

import org.hawser.internal.core.match.ProgramThreads;
import org.jspecify.annotations.Nullable;

/** The program's threads, as the library that is preloaded into replicas sees them. */
public final class TwinThreads implements ProgramThreads {
  private TwinThreads() {}

  /** Null without that library. */
  public static @Nullable TwinThreads find() {
    return TwinCalls.IS_LOADED ? new TwinThreads() : null;
  }

  @Override
  public boolean areStarted() {
    return TwinCalls.hasThreads();
  }

  /** The library sees only a virtual thread's carrier, but has twins give out the same ids. */
  @Override
  public long nameOfCurrent() {
    Thread current = Thread.currentThread();
    return current.isVirtual() ? current.threadId() : TwinCalls.strand();
  }

  @Override
  public long nanoTime(long leastOffset) {
    long _ = ProgramClock.raiseOffset(leastOffset);
    return ProgramClock.nanoTime();
  }
}
