package org.hawser.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.hawser.internal.core.match.ProgramPosition;
import org.hawser.internal.job.JavaSignals;
import org.hawser.internal.job.Signal;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Deliver;
import org.jspecify.annotations.Nullable;

/**
 * In a rank with twins, the preloaded library holds back the program's handlers for the signals
 * with which schedulers warn. This runs them in the MPI call that the launcher names.
 */
final class HeldSignals {
  private static final long PAUSE_NANOS = 200_000;

  private final ProgramPosition position;
  private final Consumer<ControlMessage> launcher;
  private final Map<Integer, Integer> told = new ConcurrentHashMap<>();
  private final Map<Integer, Integer> handled = new ConcurrentHashMap<>();

  HeldSignals(ProgramPosition position, Consumer<ControlMessage> launcher) {
    this.position = position;
    this.launcher = launcher;
    TwinCalls.holdSignals(true);
  }

  /** From one thread, at each heartbeat. */
  void tellCaught() {
    for (Signal warning : Signal.WARNINGS) {
      int signal = warning.number();
      int count = TwinCalls.countCaught(signal);
      if (count > told.getOrDefault(signal, 0)) {
        told.put(signal, count);
        launcher.accept(new ControlMessage.Caught(signal, count));
      }
    }
  }

  /** In a copy: the library may have forgotten a signal. */
  void recount() {
    for (Signal warning : Signal.WARNINGS) {
      int signal = warning.number();
      int count = TwinCalls.countCaught(signal);
      told.computeIfPresent(signal, (_, before) -> Math.min(before, count));
      handled.computeIfPresent(signal, (_, before) -> Math.min(before, count));
    }
  }

  void onHold() {
    launcher.accept(new ControlMessage.Holding(position.hold()));
  }

  void onDeliver(Deliver order) {
    position.runIn(order.call(), () -> handle(order.signal(), order.count()));
  }

  /** The program makes no more calls, so what it is owed comes now, and later signals at once. */
  void release() {
    TwinCalls.holdSignals(false);
    for (Signal warning : Signal.WARNINGS) {
      handle(warning.number(), TwinCalls.countCaught(warning.number()));
    }
  }

  private void handle(int signal, int count) {
    if (count > handled.getOrDefault(signal, 0)) {
      handled.put(signal, count);
      Runnable handler = handlerInJava(requireNonNull(Signal.numbered(signal)).name());
      if (handler == null) {
        TwinCalls.runHandler(signal);
      } else {
        runUntilItWaits(handler);
      }
    }
  }

  /** On a thread of Hawser's, whose look at the handler the library does not take for a new one. */
  private static @Nullable Runnable handlerInJava(String name) {
    return CompletableFuture.supplyAsync(
            () -> Optional.ofNullable(JavaSignals.handlerOf(name)),
            work -> Thread.ofPlatform().name("hawser-signals").start(work))
        .join()
        .orElse(null);
  }

  /** It gets a thread as it would from the JVM, since it may wait for the one that is in MPI. */
  private static void runUntilItWaits(Runnable handler) {
    Thread thread = Thread.ofPlatform().daemon().name("signal handler").start(handler);
    while (thread.getState() == Thread.State.RUNNABLE
        || thread.getState() == Thread.State.BLOCKED) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }
}
