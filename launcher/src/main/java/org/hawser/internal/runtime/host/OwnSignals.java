package org.hawser.internal.runtime.host;

/** The signals that this process is sent. The JDK has no other way to handle them. */
public final class OwnSignals {
  private OwnSignals() {}

  /** {@code action} runs on a new thread each time. A SIGHUP, SIGINT or SIGTERM that is ignored stays so. */
  public static void handle(String name, Runnable action) {
    try {
      var _ = sun.misc.Signal.handle(new sun.misc.Signal(name), _ -> action.run());
    } catch (IllegalArgumentException e) {
      // The user has taken signals away from the JVM, with -Xrs.
    }
  }
}
