package org.hawser.internal.process;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.hawser.internal.wire.ControlMessage.Heartbeat;

/**
 * Shows the launcher that a process lives while its engine is being made. That may open a fabric,
 * which can take longer than a replica may be silent.
 */
final class EarlyHeartbeat implements AutoCloseable {
  private final Thread thread;
  private volatile boolean isOver;

  /** It does nothing for 0 {@code millis}. */
  EarlyHeartbeat(ControlSocket launcher, int millis) {
    thread = new Thread(() -> beat(launcher, millis), "hawser-early-heartbeat");
    thread.setDaemon(true);
    if (millis > 0) {
      thread.start();
    }
  }

  @Override
  public void close() {
    isOver = true;
    LockSupport.unpark(thread);
  }

  private void beat(ControlSocket launcher, int millis) {
    try {
      for (pause(millis); !isOver; pause(millis)) {
        launcher.send(new Heartbeat());
      }
    } catch (IOException e) {
      // The launcher has gone, which the process finds out for itself.
    }
  }

  private static void pause(int millis) {
    LockSupport.parkNanos(millis * 1_000_000L);
  }
}
