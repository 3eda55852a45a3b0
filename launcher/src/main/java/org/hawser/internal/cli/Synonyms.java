package org.hawser.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hawser.internal.cli.RunArguments.Use;
import org.hawser.internal.runtime.UsageException;
import org.jspecify.annotations.Nullable;

/** Turns Open MPI's other ways to place ranks into the options that Hawser reads. */
final class Synonyms {
  private static final Map<String, Option> PARAMETERS =
      Map.ofEntries(
          Map.entry("rmaps", Option.MAP_BY),
          Map.entry("rmaps_base_mapping_policy", Option.MAP_BY),
          Map.entry("rmaps_default_mapping_policy", Option.MAP_BY),
          Map.entry("rmaps_base_ranking_policy", Option.RANK_BY),
          Map.entry("rmaps_default_ranking_policy", Option.RANK_BY),
          Map.entry("rmaps_rank_file_path", Option.RANKFILE),
          Map.entry("hwloc_base_binding_policy", Option.BIND_TO),
          Map.entry("hwloc_default_binding_policy", Option.BIND_TO),
          Map.entry("hwloc_base_cpu_set", Option.CPU_SET),
          Map.entry("hwloc_base_cpu_list", Option.CPU_SET),
          Map.entry("hwloc_default_cpu_list", Option.CPU_SET),
          Map.entry("orte_default_hostfile", Option.DEFAULT_HOSTFILE),
          Map.entry("prte_default_hostfile", Option.DEFAULT_HOSTFILE),
          Map.entry("ras", Option.RESOURCE_MANAGER));

  /** Parameters that are on or off. */
  private static final Map<String, Option> SWITCHES =
      Map.of(
          "rmaps_base_no_oversubscribe", Option.NO_OVERSUBSCRIBE,
          "rmaps_base_no_schedule_local", Option.NO_LOCAL,
          "hwloc_base_use_hwthreads_as_cpus", Option.COUNT_HWTHREADS,
          "hwloc_base_report_bindings", Option.REPORT_BINDINGS);

  private static final List<String> VARIABLE_PREFIXES = List.of("OMPI_MCA_", "PRTE_MCA_");

  private Synonyms() {}

  static Use resolve(Use use) throws UsageException {
    return switch (use.option()) {
      case SHORTHAND, SHORTHAND_WITH_VALUE -> expand(use);
      case MCA -> parameter(use);
      default -> use;
    };
  }

  private static Use expand(Use use) {
    String name = Option.withoutDashes(use.flag());
    String value =
        switch (name) {
          case "pernode" -> "ppr:1:node";
          case "npersocket" -> "ppr:" + use.value() + ":socket";
          case "ppr" -> "ppr:" + use.value();
          default -> name.replaceFirst("^(by|bind-to-)", "");
        };
    return new Use(
        name.startsWith("bind") ? Option.BIND_TO : Option.MAP_BY, use.flag(), List.of(value));
  }

  private static Use parameter(Use use) throws UsageException {
    String name = use.value();
    String value = use.values().getLast();
    String flag = use.flag() + " " + name;
    if (name.matches("(rmaps_|ras_|orte_set_default_slots).*")
        && !name.matches(".*(verbose|display.*|_base_oversubscribe|inherit|priority)")
        && !PARAMETERS.containsKey(name)
        && !SWITCHES.containsKey(name)) {
      throw new UsageException(flag + " would move ranks in a way that Hawser lacks; see --map-by");
    }
    return requireNonNullElse(parameter(name, value, flag), use);
  }

  private static @Nullable Use parameter(String name, String value, String flag) {
    Option switched = SWITCHES.get(name);
    // Its other values only limit which mappers may be chosen.
    Option option = name.equals("rmaps") && !value.equals("seq") ? null : PARAMETERS.get(name);
    if (switched != null) {
      boolean isOff = value.matches("(?i)0|f|false|no|disabled");
      return new Use(isOff ? Option.IMPLIED : switched, flag, List.of());
    }
    return option == null ? null : new Use(option, flag, List.of(value));
  }

  /** The same parameters as variables, which options override. The runtime reads the hostfiles. */
  static List<Use> in(Map<String, String> environment) {
    List<Use> uses = new ArrayList<>();
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      String name = variable.getKey();
      for (String prefix : VARIABLE_PREFIXES) {
        Use use =
            name.startsWith(prefix) && !variable.getValue().isEmpty()
                ? parameter(name.substring(prefix.length()), variable.getValue(), name)
                : null;
        if (use != null && use.option() != Option.DEFAULT_HOSTFILE) {
          uses.add(use);
        }
      }
    }
    return uses;
  }
}
