package org.hawser.internal.session;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.core.comm.CommState;
import org.jspecify.annotations.Nullable;

/** Lets the typed API share communicators with package {@code mpi}, which adds no public name. */
public abstract class DialectBridge {
  private static volatile @Nullable DialectBridge installed;

  /** By {@code Init}. */
  public static void install(DialectBridge bridge) {
    installed = bridge;
  }

  public static DialectBridge get() {
    Session.current().requireRunning();
    return requireNonNull(installed);
  }

  public abstract CommState stateOf(Object handle);

  public abstract Object handleOf(CommState state);
}
