package org.hawser.internal.cli;

import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.runtime.placement.RuntimeHosts;

/** Ends a launcher that a program started, and so its job, when that program has been killed. */
final class ParentWatch {
  /** The process id of a later build's launcher, which has started this one for a checkpoint. */
  static final String RELAYING_PROPERTY = "hawser.laterBuild";

  private static final long POLL_NANOS = 100_000_000;

  private ParentWatch() {}

  static void startIfAsked() {
    Long parent = Long.getLong(RuntimeHosts.PARENT_PROPERTY, Long.getLong(RELAYING_PROPERTY));
    if (parent != null) {
      Thread.ofPlatform().daemon().name("hawser-parent").start(() -> watch(parent));
    }
  }

  /** An orphan gets another parent, whereas a dead one may linger unreaped. */
  private static void watch(long parent) {
    while (ProcessHandle.current().parent().map(ProcessHandle::pid).equals(Optional.of(parent))) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    Runtime.getRuntime().halt(1);
  }
}
