package org.hawser.internal.launcher.program;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user's environment, of which the {@code hawser} script hides a part from the launcher. */
public final class UserEnvironment {
  /** The variables from which a JVM takes options. */
  static final List<String> JVM_OPTIONS =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final String LOCALE = "LC_ALL";
  private static final String SAVED = "HAWSER_SAVED_";

  private UserEnvironment() {}

  static @Nullable String get(String name) {
    return System.getenv(JVM_OPTIONS.contains(name) ? SAVED + name : name);
  }

  /** Turns a copy of the launcher's environment into the user's. */
  public static void restore(Map<String, String> environment) {
    restore(LOCALE, environment);
    for (String name : JVM_OPTIONS) {
      restore(name, environment);
    }
  }

  private static void restore(String name, Map<String, String> environment) {
    String saved = environment.remove(SAVED + name);
    if (saved == null) {
      environment.remove(name);
    } else {
      environment.put(name, saved);
    }
  }
}
