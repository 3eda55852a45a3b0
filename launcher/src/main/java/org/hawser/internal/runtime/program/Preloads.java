package org.hawser.internal.runtime.program;

import java.util.Map;

/** What a program must be told if Hawser preloads a library into it. */
public final class Preloads {
  private static final String SANITIZER = "ASAN_OPTIONS";

  /** AddressSanitizer refuses to start behind another library, though it works behind these. */
  private static final String PERMISSION = "verify_asan_link_order=0";

  private Preloads() {}

  /** {@code environment} is the process's whole. The user's own options come later, and so win. */
  public static void allowFor(Map<String, String> environment) {
    if (environment.getOrDefault("LD_PRELOAD", "").contains("libhawser")) {
      environment.merge(
          SANITIZER,
          PERMISSION,
          (own, _) -> own.contains(PERMISSION) ? own : PERMISSION + ":" + own);
    }
  }
}
