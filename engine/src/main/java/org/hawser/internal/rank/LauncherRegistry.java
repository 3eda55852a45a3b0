package org.hawser.internal.rank;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.hawser.internal.control.ControlMessage;
import org.hawser.internal.control.ControlMessage.CallMe;
import org.hawser.internal.control.ControlMessage.Listening;
import org.hawser.internal.control.ControlMessage.Locate;
import org.hawser.internal.control.ControlMessage.Located;
import org.hawser.internal.control.ControlMessage.Unreachable;

/** Asks the launcher for each address when it is first needed. */
final class LauncherRegistry implements Registry {
  private final Consumer<ControlMessage> launcher;
  private final Map<Integer, byte[]> endpoints = new HashMap<>();

  LauncherRegistry(Consumer<ControlMessage> launcher) {
    this.launcher = launcher;
  }

  synchronized void onLocated(Located located) {
    endpoints.put(located.process(), located.endpoint());
    notifyAll();
  }

  @Override
  public void publish(byte[] ownEndpoint) {
    launcher.accept(new Listening(ownEndpoint));
  }

  @Override
  public synchronized byte[] lookUp(int process) throws InterruptedException {
    if (!endpoints.containsKey(process)) {
      launcher.accept(new Locate(process));
    }
    while (!endpoints.containsKey(process)) {
      wait();
    }
    return endpoints.get(process);
  }

  @Override
  public void askToCall(int process, long purpose) {
    launcher.accept(new CallMe(process, purpose));
  }

  @Override
  public void reportUnreachable(int process, String cause) {
    launcher.accept(new Unreachable(process, cause));
  }
}
