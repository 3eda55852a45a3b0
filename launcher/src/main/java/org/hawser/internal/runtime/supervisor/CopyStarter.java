package org.hawser.internal.runtime.supervisor;

import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;

/** What it takes to start a copy of a process, beside the protocol. No call blocks. */
public interface CopyStarter {
  enum HostState {
    READY,
    /** Its agent is starting, or has not been heard from lately. */
    UNCERTAIN,
    LOST
  }

  /** A copy that is about to be made. */
  interface PendingCopy {
    ImageOrder order();

    /** Whether the original's output has come up to its image. */
    boolean isReady(ImageReport image);

    /** The layout has the copy's host by then. */
    void start(int copy, int formerHost, ImageReport image);

    void drop();
  }

  /** Starts an agent on a host of the layout that has none. */
  HostState prepare(int host);

  PendingCopy expectCopyOf(int original);
}
