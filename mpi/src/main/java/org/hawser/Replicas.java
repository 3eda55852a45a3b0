package org.hawser;

import java.util.Objects;
import mpi.MPIException;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.ActionOutcome;
import org.hawser.internal.session.Session;

/**
 * For programs whose ranks may have replicas. The replicas of one rank, its <em>twins</em>, all run
 * the program and must behave alike. Both methods also work without replicas, and need MPI to be
 * initialized.
 */
public final class Replicas {
  private Replicas() {}

  /**
   * Runs {@code action} on one twin of this rank, and returns on each once it has run. Use it for
   * what twins cannot share, such as a request to a server. Plain files need no such care.
   *
   * <p>If that twin dies meanwhile, another runs the action again, so it must be safe to repeat. It
   * must not call MPI, nor change anything that the program reads later: the other twins would not
   * see the change. What it prints appears once, when it ends. What it throws is thrown on every
   * twin.
   */
  public static void once(Runnable action) {
    Objects.requireNonNull(action, "action");
    Engine engine = world("Replicas.once").engine();
    if (!engine.hasTwins()) {
      action.run();
      return;
    }
    byte[] outcome;
    try {
      outcome = engine.once(() -> ActionOutcome.of(action));
    } catch (MpiError e) {
      throw failure("Replicas.once", e);
    }
    ActionOutcome.replay(outcome);
  }

  /**
   * A new seed for random numbers, the same on twins. It differs for each call, rank and job. Do
   * not call it in the action of {@link #once}, which the other twins skip.
   */
  public static long seed() {
    return world("Replicas.seed").nextSeed();
  }

  private static WorldState world(String call) {
    try {
      return Session.current().world();
    } catch (MpiError e) {
      throw failure(call, e);
    }
  }

  private static MPIException failure(String call, MpiError error) {
    return new MPIException(call + ": " + error.getMessage());
  }
}
