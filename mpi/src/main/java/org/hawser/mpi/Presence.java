package org.hawser.mpi;

import mpi.MPI;
import mpi.MPIException;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in its job, for those who open and close it: each {@link World} and pool.
 *
 * <p>To leave the job is to wait for all ranks. {@code close} cannot do that, since it may be
 * called with an exception on its way out, for which the others would wait in vain. So the rank
 * leaves when its main thread has ended.
 */
final class Presence {
  private static int users;

  /**
   * The thread that has joined, unless the program called {@code MPI.Init} and so must finalize.
   */
  private static @Nullable Thread joiner;

  private static boolean isLeaverWaiting;
  private static boolean hasHadWorld;

  private Presence() {}

  /** Returns whether the program has so far used MPI for nothing but pools. */
  static synchronized boolean enter(String call, boolean isPool) {
    Session session = Session.current();
    if (!session.isRunning()) {
      try {
        int _ = MPI.InitThread(null, MPI.THREAD_MULTIPLE);
      } catch (MPIException e) {
        throw new IllegalStateException(call + ": " + e.getMessage(), e);
      }
      session.awaitInit();
      joiner = Thread.currentThread();
    }
    users++;
    hasHadWorld |= !isPool;
    session.deferEnd(joiner != null);
    return session.awaitsInit() && !hasHadWorld;
  }

  static synchronized void leave() {
    if (--users > 0 || joiner == null) {
      return;
    }
    Session.current().deferEnd(false);
    if (!isLeaverWaiting) {
      isLeaverWaiting = true;
      Thread last = joiner.isAlive() ? joiner : Thread.currentThread();
      Thread.ofPlatform()
          .name("hawser-finalize")
          .daemon(last.isDaemon())
          .start(() -> finalizeAfter(last));
    }
  }

  private static void finalizeAfter(Thread last) {
    try {
      last.join();
    } catch (InterruptedException _) {
      return; // The job then sees an exit without Finalize, which is allowed.
    }
    if (isUnused() && Session.current().isRunning()) {
      Session.current().end();
    }
  }

  private static synchronized boolean isUnused() {
    isLeaverWaiting = false;
    return users == 0;
  }
}
