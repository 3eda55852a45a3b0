package org.hawser.internal.runtime.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.ProcessLimits;

/** The defaults for a rank's JVM that depend on its host, and on the limits there. */
public final class JvmMemory {
  /** The rest is for what JVMs need beside their heaps, and for the system. */
  private static final double PERCENT_FOR_HEAPS = 75;

  private static final double USUAL_PERCENT = 25;
  static final String ARENAS = "MALLOC_ARENA_MAX";
  private static final boolean IS_CRAMPED = ProcessLimits.addressSpaceBytes() != ProcessLimits.NONE;

  private JvmMemory() {}

  /** For a host with that many {@code jvms}. The JVM finds the memory of the host or its cgroup. */
  public static List<String> options(Program program, int jvms) {
    String chosen =
        JvmDefaults.chosen(
            program.command().subList(0, program.command().indexOf("-cp")), program.environment());
    List<String> options = new ArrayList<>();
    double percent = PERCENT_FOR_HEAPS / jvms;
    if (percent < USUAL_PERCENT
        && !JvmDefaults.mentionsAny(chosen, List.of("-Xmx", "MaxHeapSize", "MaxRAM"))) {
      options.add("-XX:MaxRAMPercentage=" + Math.max(0.01, Math.floor(percent * 100) / 100));
      if (!JvmDefaults.mentionsAny(chosen, List.of("CompressedOops", "UseZGC"))
          && chosen.contains(JvmDefaults.FIRST_HEAP)) {
        // As without a percentage, a heap then stays below the 32 GB that short pointers reach.
        options.add("-XX:+UseCompressedOops");
      }
    }
    // It would reserve 1.3 GB for these.
    if (IS_CRAMPED && !chosen.contains("CompressedClassSpaceSize")) {
      options.add("-XX:CompressedClassSpaceSize=128m");
    }
    if (IS_CRAMPED && !chosen.contains("ReservedCodeCacheSize")) {
      options.add("-XX:ReservedCodeCacheSize=96m");
    }
    return options;
  }

  /** The C library would reserve 64 MB for each of a JVM's threads. */
  public static void addVariables(Program program, Map<String, String> environment) {
    if (IS_CRAMPED && program.isJvm()) {
      environment.putIfAbsent(ARENAS, "2");
    }
  }
}
