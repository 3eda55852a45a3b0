package org.hawser.internal.runtime.agent;

import java.io.IOException;
import org.hawser.internal.runtime.relay.Relay;
import org.hawser.internal.runtime.wire.AgentMessage.OpenRelay;
import org.hawser.internal.runtime.wire.AgentMessage.RelayOpen;
import org.hawser.internal.runtime.wire.AgentSession;
import org.hawser.internal.runtime.wire.MessageConnection;
import org.hawser.internal.transport.tcp.Interfaces;

/** An agent on a front node, which is one job's relay. */
final class RelayAgent {
  private static final long TICK_MILLIS = 20;

  private RelayAgent() {}

  /** Returns when the launcher has hung up, or has been silent for too long. */
  static void serve(OpenRelay order, MessageConnection pipes)
      throws IOException, InterruptedException {
    try (Relay relay =
        new Relay(order.key(), Interfaces.select(""), order.firstPort(), order.lastPort())) {
      pipes.send(new RelayOpen(relay.endpoint()));
      AgentSession session = new AgentSession(order.timeoutMillis(), _ -> {});
      session.attach(pipes);
      LauncherPatience patience = new LauncherPatience(session, order.timeoutMillis());
      while (!session.isBroken() && !patience.hasRunOut()) {
        Thread.sleep(TICK_MILLIS);
      }
    }
  }
}
