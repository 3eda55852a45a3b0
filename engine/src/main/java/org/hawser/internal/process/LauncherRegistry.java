package org.hawser.internal.process;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.CallMe;
import org.hawser.internal.wire.ControlMessage.Listening;
import org.hawser.internal.wire.ControlMessage.Locate;
import org.hawser.internal.wire.ControlMessage.Located;
import org.hawser.internal.wire.ControlMessage.Machines;
import org.hawser.internal.wire.ControlMessage.Unreachable;
import org.hawser.internal.wire.ControlMessage.WhichMachine;
import org.jspecify.annotations.Nullable;

/** Asks the launcher for each address and machine word when it is first needed. */
final class LauncherRegistry implements Registry {
  private final Consumer<ControlMessage> launcher;
  private final Map<Integer, byte[]> endpoints = new HashMap<>();

  /** The runs of ranks with one word, by their first. */
  private final TreeMap<Integer, Machines> machines = new TreeMap<>();

  private final CompletableFuture<List<byte[]>> twins = new CompletableFuture<>();

  LauncherRegistry(Consumer<ControlMessage> launcher) {
    this.launcher = launcher;
  }

  synchronized void onLocated(Located located) {
    endpoints.put(located.process(), located.endpoint());
    notifyAll();
  }

  /** A view begins, in which all listen elsewhere, and perhaps under another launcher. */
  synchronized void onView() {
    endpoints.clear();
    notifyAll();
  }

  /** A new process of that number will listen elsewhere. */
  synchronized void forget(int process) {
    endpoints.remove(process);
  }

  void onTwins(ControlMessage.Twins met) {
    twins.complete(met.endpoints());
  }

  @Override
  public List<byte[]> meetTwins() {
    launcher.accept(new ControlMessage.Connecting());
    return twins.join();
  }

  synchronized void onMachines(Machines run) {
    machines.put(run.first(), run);
    notifyAll();
  }

  @Override
  public synchronized int machineWordOf(int rank) {
    boolean isInterrupted = false;
    Machines run = runOf(rank);
    for (; run == null; run = runOf(rank)) {
      launcher.accept(new WhichMachine(rank));
      try {
        wait();
      } catch (InterruptedException e) {
        isInterrupted = true;
      }
    }
    if (isInterrupted) {
      Thread.currentThread().interrupt();
    }
    return run.word();
  }

  @Override
  public boolean knowsAllMachines() {
    return false;
  }

  private @Nullable Machines runOf(int rank) {
    Map.Entry<Integer, Machines> below = machines.floorEntry(rank);
    return below != null && rank < below.getValue().end() ? below.getValue() : null;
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

  @Override
  public void warn(String text) {
    launcher.accept(new ControlMessage.Warning(text));
  }
}
