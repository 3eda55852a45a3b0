package org.hawser.internal.process;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** The handlers that a Java program has installed. */
final class JavaSignals {
  private static final List<String> USUAL = List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM", "XCPU");

  private JavaSignals() {}

  /** Null if the program handles none of the signals that tell it to do something. */
  static @Nullable String anyHandled() {
    return USUAL.stream().filter(name -> handlerOf(name) != null).findFirst().orElse(null);
  }

  /** What the signal would run. Null if that is the JDK's or a native library's, or nothing. */
  static synchronized @Nullable Runnable handlerOf(String name) {
    try {
      // The JDK shows a handler only to whoever replaces it.
      Signal signal = new Signal(name);
      CompletableFuture<Void> restored = new CompletableFuture<>();
      SignalHandler handler = Signal.handle(signal, missed -> restored.thenRun(() -> Signal.raise(missed)).join());
      var _ = Signal.handle(signal, handler);
      restored.complete(null);
      return handler == null || handler.getClass().getModule().equals(Signal.class.getModule())
          ? null
          : () -> handler.handle(signal);
    } catch (IllegalArgumentException e) {
      return null; // The JVM keeps it to itself, or has none to give.
    }
  }
}
