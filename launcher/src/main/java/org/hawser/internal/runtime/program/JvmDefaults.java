package org.hawser.internal.runtime.program;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.cache.JarBuilder;
import org.jspecify.annotations.Nullable;

/** The options that a rank's JVM gets before the user's own, which therefore win. */
final class JvmDefaults {
  /** Among a rank's options unless the user has chosen a size of the heap. */
  static final String FIRST_HEAP = "-Xms32m";

  private static final List<String> COLLECTORS =
      List.of(
          "UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC");

  private static final List<String> HEAP_SIZES =
      List.of("-Xms", "-Xmx", "-Xmn", "HeapSize=", "NewSize=", "RAMPercentage=", "MaxRAM=");

  /** With these the JVM would refuse to start, or reject the cache and its own default one too. */
  private static final List<String> AT_ODDS_WITH_CACHE =
      List.of(
          "AOT",
          "-Xshare",
          "Shared",
          "ArchiveClasses",
          "UseZGC",
          "-Xmn",
          "NewSize",
          "Compressed",
          "CompactObjectHeaders",
          "-javaagent",
          "-agent",
          "-Xbootclasspath",
          "--add-",
          "-module",
          "--enable-");

  private JvmDefaults() {}

  /**
   * Leaves out each default that would clash with {@code options} or with the environment's.
   *
   * @param cache an ahead-of-time cache that suits the JVM, if there is one
   */
  static List<String> beside(List<String> options, ProgramRequest request, @Nullable Path cache) {
    String chosen = chosen(options, request.environment());
    List<String> defaults = new ArrayList<>();
    if (!mentionsAny(chosen, COLLECTORS)) {
      // Ranks already fill the cores, so a collector's own threads would only get in their way.
      defaults.add("-XX:+UseSerialGC");
    }
    if (!mentionsAny(chosen, HEAP_SIZES)) {
      defaults.add(FIRST_HEAP);
    }
    if (!chosen.contains("UsePerfData")) {
      // A killed JVM would leave its counters' file behind.
      defaults.add("-XX:-UsePerfData");
    }
    if (!chosen.contains("CompileCommand")) {
      defaults.addAll(CompilerHints.commands());
    }
    if (!mentionsAny(chosen, List.of("Tier3", "Tier4", "CompileThreshold"))) {
      defaults.addAll(CompilerHints.THRESHOLDS);
    }
    // Standard output is the program's alone.
    defaults.add("-XX:+DisplayVMOutputToStderr");
    defaults.add("-Xlog:all=off:stdout");
    defaults.add("-Xlog:all=warning:stderr");
    defaults.add("--enable-native-access=ALL-UNNAMED");
    if (cache != null && Files.isReadable(cache) && !mentionsAny(chosen, AT_ODDS_WITH_CACHE)) {
      defaults.add("-XX:AOTCache=" + cache);
      defaults.add("-XX:+UnlockDiagnosticVMOptions");
      defaults.add(JarBuilder.EARLY_PROFILING);
      // It may still be rejected, as with a very large heap, and that is no news to the user.
      defaults.add("-Xlog:aot*=off,cds*=off:stderr");
    }
    return defaults;
  }

  /** All options of a JVM that gets these {@code variables} on top of the user's, in one text. */
  static String chosen(List<String> options, Map<String, String> variables) {
    StringBuilder all = new StringBuilder(String.join(" ", options));
    for (String name : UserEnvironment.JVM_OPTIONS) {
      all.append(' ').append(ProgramRequest.variable(variables, name, ""));
    }
    return all.toString();
  }

  static boolean mentionsAny(String options, List<String> names) {
    return names.stream().anyMatch(options::contains);
  }
}
