package org.hawser.mpi;

import java.lang.foreign.MemorySegment;
import org.hawser.internal.session.Session;

/**
 * All the ranks of the job.
 *
 * {@snippet class=Snippets region=world}
 */
public final class World extends Communicator {

  private World() {
    super(Session.current().world().everyone());
  }

  /**
   * Joins the job, or goes on in it. A program that was started with plain {@code java} is a job of
   * one rank. Any number of worlds may be open, and they are all the same as {@code
   * mpi.MPI.COMM_WORLD}.
   */
  public static World join() {
    boolean _ = Presence.enter("World.join", false);
    return new World();
  }

  /** The name of the host that this rank runs on. */
  public String hostName() {
    return call("hostName", () -> comm.world().processorName());
  }

  /**
   * Zeroed memory that long messages leave and reach with a single copy, if the other rank is on
   * the same host. The garbage collector frees it.
   */
  public MemorySegment allocate(long bytes) {
    requireOpen();
    return comm.engine().heaps().allocateForMessages(bytes);
  }

  /** Ends the whole job at once, with that exit code. It never returns. */
  public void abort(int exitCode) {
    requireOpen();
    throw Session.current()
        .abort(comm, exitCode, "rank " + rank() + " called abort(" + exitCode + ")");
  }

  @Override
  void onClose() {
    Presence.leave();
  }
}
