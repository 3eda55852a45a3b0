package org.hawser.internal.launcher.agent;

import java.io.IOException;
import org.hawser.internal.launcher.relay.Relay;
import org.hawser.internal.launcher.wire.AgentMessage.OpenRelay;
import org.hawser.internal.launcher.wire.AgentMessage.RelayOpen;
import org.hawser.internal.launcher.wire.Carrier;
import org.hawser.internal.launcher.wire.Session;
import org.hawser.internal.link.tcp.Interfaces;

/** An agent on a front node, which is one job's relay. */
final class RelayAgent {
  private static final long TICK_MILLIS = 20;

  private RelayAgent() {}

  /** Returns when the launcher has hung up, or has been silent for too long. */
  static void serve(OpenRelay order, Carrier pipes) throws IOException, InterruptedException {
    try (Relay relay =
        new Relay(order.key(), Interfaces.select(""), order.firstPort(), order.lastPort())) {
      pipes.send(new RelayOpen(relay.endpoint().encode()));
      Session session = new Session(order.timeoutMillis(), _ -> {});
      session.attach(pipes);
      while (!session.isBroken() && session.unconfirmedMillis() <= order.timeoutMillis()) {
        Thread.sleep(TICK_MILLIS);
      }
    }
  }
}
