package org.hawser.internal.runtime.remote;

import java.io.IOException;
import java.util.Map;
import org.hawser.internal.runtime.wire.MessageConnection;

/** The pipes of a command, such as ssh, that leads to one host. */
final class Login implements AgentPipes {
  private final HostSetup setup;
  private final Bootstrap bootstrap;
  private final LaunchCommand command;

  Login(HostAccess host, Bootstrap bootstrap) throws IOException {
    this.setup = host.setup();
    this.bootstrap = bootstrap;
    command = new LaunchCommand(host.shell(), Map.of());
  }

  @Override
  public MessageConnection open(Runnable onProgress) throws IOException {
    Process process = command.process;
    return bootstrap.run(setup, process.getInputStream(), process.getOutputStream(), onProgress);
  }

  @Override
  public String lastWords() {
    return command.lastWords();
  }

  @Override
  public String explainEnd() throws InterruptedException {
    return command.explainEnd();
  }

  @Override
  public boolean isAlive() {
    return command.process.isAlive();
  }

  @Override
  public void end(boolean mayLeaveByItself) throws InterruptedException {
    command.end(mayLeaveByItself);
  }
}
