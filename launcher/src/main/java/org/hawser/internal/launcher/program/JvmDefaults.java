package org.hawser.internal.launcher.program;

import java.util.ArrayList;
import java.util.List;

/** The options that a rank's JVM gets before the user's own, which therefore win. */
final class JvmDefaults {
  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final List<String> COLLECTORS =
      List.of(
          "UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC");

  private static final List<String> HEAP_SIZES =
      List.of("-Xms", "-Xmx", "-Xmn", "HeapSize=", "NewSize=", "RAMPercentage=", "MaxRAM=");

  private JvmDefaults() {}

  /** Leaves out each default that would clash with {@code options} or with the environment's. */
  static List<String> beside(List<String> options, ProgramRequest request) {
    StringBuilder all = new StringBuilder(String.join(" ", options));
    for (String name : OPTION_VARIABLES) {
      all.append(' ').append(request.variable(name, ""));
    }
    String chosen = all.toString();
    List<String> defaults = new ArrayList<>();
    if (!mentionsAny(chosen, COLLECTORS)) {
      // Ranks already fill the cores, so a collector's own threads would only get in their way.
      defaults.add("-XX:+UseSerialGC");
    }
    if (!mentionsAny(chosen, HEAP_SIZES)) {
      defaults.add("-Xms32m");
    }
    if (!chosen.contains("UsePerfData")) {
      // A killed JVM would leave its counters' file behind.
      defaults.add("-XX:-UsePerfData");
    }
    // Standard output is the program's alone.
    defaults.add("-XX:+DisplayVMOutputToStderr");
    defaults.add("-Xlog:all=off:stdout");
    defaults.add("-Xlog:all=warning:stderr");
    defaults.add("--enable-native-access=ALL-UNNAMED");
    return defaults;
  }

  private static boolean mentionsAny(String options, List<String> names) {
    for (String name : names) {
      if (options.contains(name)) {
        return true;
      }
    }
    return false;
  }
}
