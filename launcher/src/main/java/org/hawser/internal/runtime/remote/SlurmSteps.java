package org.hawser.internal.runtime.remote;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.hawser.internal.runtime.ShellText;
import org.hawser.internal.runtime.placement.Allocation.SlurmNode;
import org.hawser.internal.runtime.program.UserEnvironment;

/**
 * Lines for the shell that run {@code "$@"} once on a node, with all that the job has there. Slurm
 * 23.11 has a kind of step for that. For older ones, the job's requests for each task are hidden
 * from {@code srun}, which would give the step only one task's share.
 */
final class SlurmSteps {
  /** These would change a step's streams, or its shape, beside those of {@link UserEnvironment}. */
  private static final String OTHER_INPUTS =
      "SLURM_LABELIO SLURM_UNBUFFEREDIO SLURM_STDINMODE SLURM_STDOUTMODE SLURM_STDERRMODE SRUN_INPUT"
          + " SRUN_OUTPUT SRUN_ERROR SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE SLURM_EXACT"
          + " SLURM_EXCLUSIVE SLURM_HINT SLURM_DISTRIBUTION SLURM_HOSTFILE SLURM_GRES SLURM_GPU_BIND"
          + " SLURM_TRES_BIND SLURM_MEM_BIND SLURM_KILL_BAD_EXIT SLURM_WAIT SLURM_BCAST";

  private static final String OPTIONS =
      " --ntasks-per-node=1 --overlap --whole --cpu-bind=none --no-kill --kill-on-bad-exit=0"
          + " --wait=0 --export=ALL --job-name=hawser --quiet";

  private SlurmSteps() {}

  static String onOneNode(String name, SlurmNode node) {
    return line(Map.of(node.component(), List.of(name)), Map.of(name, node), "none");
  }

  /** Slurm gives Slingshot's network only to a step of several nodes, and describes it for PALS. */
  static String onAll(Map<String, SlurmNode> nodes) {
    Map<Integer, List<String>> byComponent = new TreeMap<>();
    nodes.forEach((name, node) ->
        byComponent.computeIfAbsent(node.component(), _ -> new ArrayList<>()).add(name));
    return line(byComponent, nodes, "cray_shasta");
  }

  private static String line(
      Map<Integer, List<String>> byComponent, Map<String, SlurmNode> nodes, String mpi) {
    String hidden = UserEnvironment.SLURM_REQUESTS + " " + OTHER_INPUTS;
    StringBuilder unset = new StringBuilder("unset " + hidden);
    StringJoiner steps = new StringJoiner(" :");
    byComponent.forEach((component, names) -> {
      StringBuilder step = new StringBuilder();
      if (component >= 0) {
        unset.append(' ').append((hidden + " ").replace(" ", "_HET_GROUP_" + component + " "));
        step.append(" --het-group=").append(component);
      }
      step.append(" --nodes=%1$s --ntasks=%1$s".formatted(names.size()));
      step.append(" --nodelist=").append(ShellText.quoted(String.join(",", names)));
      List<String> resources =
          names.stream()
              .map(name -> requireNonNull(nodes.get(name)).resources())
              .distinct()
              .toList();
      // Nodes with unlike counts have no option in common, and inherit the job's request.
      if (resources.size() == 1 && !resources.getFirst().isEmpty()) {
        step.append(" --gres=").append(ShellText.quoted(resources.getFirst()));
      }
      steps.add(
          step + OPTIONS + " --mpi=" + mpi + " /usr/bin/env -u SLURM_EXTERNAL_LAUNCHER \"$@\"");
    });
    // It answers SIGTERM by killing its step, so it stays out of the launcher's process group.
    return unset + "; export SLURM_EXTERNAL_LAUNCHER=1; exec setsid srun" + steps;
  }
}
