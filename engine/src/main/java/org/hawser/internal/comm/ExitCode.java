package org.hawser.internal.comm;

import java.util.logging.Filter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Finds out the code that this process is exiting with, which a shutdown hook is not told. */
final class ExitCode {
  /** Set by the C library, and by {@link Listener}. */
  private static final String PROPERTY = "hawser.exitCode";

  /** Held, since the JDK forgets a logger that nobody holds. */
  private static @Nullable Object logger;

  private ExitCode() {}

  /** {@code Runtime.exit} logs its argument. Starting the JDK's logging takes some milliseconds. */
  static synchronized void listen() {
    if (logger == null && ModuleLayer.boot().findModule("java.logging").isPresent()) {
      logger = Listener.install();
    }
  }

  /** In a shutdown hook. Null after a signal, or if the program's logging is not the JDK's. */
  static @Nullable Integer find() {
    Integer told = Integer.getInteger(PROPERTY);
    if (told != null) {
      return told;
    }
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      for (StackTraceElement frame : stack) {
        if (frame.getClassName().equals("java.lang.Shutdown")
            && frame.getMethodName().equals("shutdown")) {
          return 0; // The program's last thread has ended.
        }
      }
    }
    return null;
  }

  private record Listener(boolean wasLogged) implements Filter {
    static Object install() {
      Logger runtime = Logger.getLogger("java.lang.Runtime");
      runtime.setFilter(new Listener(runtime.isLoggable(Level.FINE)));
      runtime.setLevel(Level.FINE);
      return runtime;
    }

    @Override
    public boolean isLoggable(LogRecord entry) {
      String text = String.valueOf(entry.getMessage());
      System.setProperty(PROPERTY, text.substring(text.lastIndexOf(' ') + 1));
      return wasLogged;
    }
  }
}
