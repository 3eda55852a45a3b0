package org.hawser;

import java.util.Objects;
import mpi.MPIException;
import org.hawser.internal.core.comm.WorldState;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.session.ActionOutcome;
import org.hawser.internal.session.Session;

/**
 * For the little that Hawser cannot make the same on a rank's replicas, its <em>twins</em>. Files,
 * clocks and random numbers need none of this. Both methods also work without replicas, and throw
 * unless MPI is running.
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
   * A number that is the same on twins, for a generator that would otherwise seed itself from the
   * processor or from an address. Those of the JDK need none. Each call gives another, so make a
   * generator once and not in a loop. Do not call it in the action of {@link #once}, which the
   * other twins skip.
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
