package org.hawser.internal.launcher.remote;

import java.io.IOException;
import org.hawser.internal.launcher.wire.Carrier;

/** A pair of pipes to an agent that waits for its task: a login's own, or a {@link Trunk}'s. */
interface Passage {
  /** Returns once the agent runs. */
  Carrier open(Runnable onProgress) throws IOException, InterruptedException;

  /** The last lines of the login's standard error, on one line. */
  String lastWords();

  /** Why the pipes have ended. */
  String explainEnd() throws InterruptedException;

  boolean isAlive();

  /** Closes the pipes, which an agent takes as the end. A call of {@link #open} comes back. */
  void end(boolean mayLeaveByItself) throws InterruptedException;
}
