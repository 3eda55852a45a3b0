package org.hawser.internal.rank;

import java.util.function.IntConsumer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Learns the code of {@code System.exit}, which a shutdown hook cannot see, from the record that
 * {@link Runtime#exit} logs. It learns nothing if the program has replaced the JDK's logging.
 */
final class ExitWatch {
  private static final String BEFORE_CODE = "Runtime.exit(";

  /** Held, since a logger that is collected forgets its settings. */
  private static final Logger EXITS = Logger.getLogger("java.lang.Runtime");

  private ExitWatch() {}

  /** {@code onExit} runs in the exiting thread, before any shutdown hook. */
  static void install(IntConsumer onExit) {
    boolean isWanted = EXITS.isLoggable(Level.FINE);
    EXITS.setLevel(Level.FINE);
    EXITS.setFilter(entry -> {
      report(entry, onExit);
      return isWanted;
    });
  }

  private static void report(LogRecord entry, IntConsumer onExit) {
    String call = entry.getThrown() == null ? null : entry.getThrown().getMessage();
    if (call != null && call.startsWith(BEFORE_CODE)) {
      onExit.accept(Integer.parseInt(call, BEFORE_CODE.length(), call.length() - 1, 10));
    }
  }
}
