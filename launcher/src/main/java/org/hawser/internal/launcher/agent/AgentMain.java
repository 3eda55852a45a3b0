package org.hawser.internal.launcher.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.hawser.internal.launcher.host.Station;
import org.hawser.internal.launcher.program.Installation;
import org.hawser.internal.launcher.wire.AgentMessage;
import org.hawser.internal.launcher.wire.AgentMessage.OpenRelay;
import org.hawser.internal.launcher.wire.AgentMessage.OpenTrunk;
import org.hawser.internal.launcher.wire.AgentMessage.Refusal;
import org.hawser.internal.launcher.wire.Carrier;

/** The agent's process. Its standard input and output lead to the launcher. */
public final class AgentMain {
  private AgentMain() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    out.write((Carrier.PROMPT + Carrier.RUNNING + "\n").getBytes(UTF_8));
    Carrier pipes = Carrier.ofPipes(new FileInputStream(FileDescriptor.in), out);
    try {
      switch (pipes.receive()) {
        case OpenRelay order -> RelayAgent.serve(order, pipes);
        case OpenTrunk(long timeoutMillis) -> {
          try (Station station = new Station(Installation.fromProperties())) {
            new StandingAgent(pipes, timeoutMillis, station).serve();
          }
        }
        case AgentMessage other -> throw Carrier.unexpected(other);
      }
    } catch (IOException e) {
      pipes.send(Refusal.of(e));
    }
    // Not exit, which waits a while for threads that are blocked in a read.
    Runtime.getRuntime().halt(0);
  }
}
