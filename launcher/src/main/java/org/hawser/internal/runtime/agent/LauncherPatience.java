package org.hawser.internal.runtime.agent;

import java.util.concurrent.TimeUnit;
import org.hawser.internal.runtime.wire.AgentSession;

/**
 * How long an agent goes on without word from its launcher. Time in which the agent itself was
 * stopped does not count, since a scheduler may have suspended the whole job. If the launcher has
 * given the host up meanwhile, the replicas' lease has run out, and that keeps them from writing.
 */
final class LauncherPatience {
  /** A longer gap between two looks means that this process did not run. */
  private static final long MAX_GAP_MILLIS = 1_000;

  private final AgentSession session;
  private final long timeoutMillis;
  private long lookedNanos = System.nanoTime();
  private long unconfirmedMillis;

  LauncherPatience(AgentSession session, long timeoutMillis) {
    this.session = session;
    this.timeoutMillis = timeoutMillis;
  }

  /** Call it several times a second. */
  boolean hasRunOut() {
    long gapMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lookedNanos);
    lookedNanos += TimeUnit.MILLISECONDS.toNanos(gapMillis);
    long counted = unconfirmedMillis + (gapMillis > MAX_GAP_MILLIS ? 0 : gapMillis);
    unconfirmedMillis = Math.min(counted, session.unconfirmedMillis());
    return unconfirmedMillis > timeoutMillis;
  }
}
