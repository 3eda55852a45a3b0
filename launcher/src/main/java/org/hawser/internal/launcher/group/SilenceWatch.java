package org.hawser.internal.launcher.group;

import java.time.Duration;
import java.util.List;
import org.hawser.internal.launcher.host.Host;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a silent replica is given up. Silence counts only while a twin is seen to be well:
 * so a rank never loses its last replica this way, nor one of two that pause together, as in a long
 * garbage collection.
 */
final class SilenceWatch {
  /** A process that is not stopped may take this long to reach {@code MPI.Init} after its twin. */
  static final long MIN_UNCONNECTED_MILLIS = 60_000;

  private static final int HEARTBEATS_PER_TIMEOUT = 10;
  private static final int MIN_HEARTBEAT_MILLIS = 10;
  private static final int MAX_HEARTBEAT_MILLIS = 1_000;

  private final Host host;
  private final long timeoutMillis;

  SilenceWatch(Duration failureTimeout, Host host) {
    this.host = host;
    this.timeoutMillis = failureTimeout.toMillis();
  }

  int heartbeatMillis() {
    return Math.clamp(
        timeoutMillis / HEARTBEATS_PER_TIMEOUT, MIN_HEARTBEAT_MILLIS, MAX_HEARTBEAT_MILLIS);
  }

  /** Lets {@code elapsedMillis} pass for one of {@code twins}; returns the loss if it is time. */
  @Nullable Loss check(Member member, List<Member> twins, long nowMillis, long elapsedMillis) {
    // A silent host has its own deadline.
    if (member.state != Member.State.RUNNING
        || !host.isAnswering(member.process)
        || !hasWitness(member, twins, nowMillis)) {
      return null;
    }
    member.suspectMillis += elapsedMillis;
    if (member.suspectMillis < timeoutMillis) {
      return null;
    }
    // Without a connection it cannot send heartbeats, however well it is.
    long limitMillis =
        member.connected || host.isStopped(member.process)
            ? timeoutMillis
            : Math.max(timeoutMillis, MIN_UNCONNECTED_MILLIS);
    return member.suspectMillis < limitMillis
        ? null
        : Loss.silence(member.process, Duration.ofMillis(limitMillis));
  }

  private boolean hasWitness(Member member, List<Member> twins, long nowMillis) {
    for (Member twin : twins) {
      if (twin.process != member.process && twin.carriesRank() && twin.doom == null) {
        boolean heardLately =
            twin.connected && nowMillis - twin.lastHeardMillis <= 3L * heartbeatMillis();
        if (heardLately || twin.state == Member.State.FINISHED) {
          return true;
        }
      }
    }
    return false;
  }
}
