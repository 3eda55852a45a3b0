package org.hawser.internal.runtime.placement;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hawser.internal.runtime.TextFile;
import org.hawser.internal.runtime.UsageException;

/**
 * The hostfiles that variables name, as Kubernetes' MPI operator sets them for each kind of MPI.
 */
final class DefaultHostfiles {
  private DefaultHostfiles() {}

  static Allocation ofHydra(Map<String, String> environment) throws UsageException {
    return read(
        environment,
        List.of("HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE"),
        MapBy.MENTION,
        List.of("HYDRA_LAUNCHER_EXEC", "I_MPI_HYDRA_BOOTSTRAP_EXEC"),
        List.of("HYDRA_LAUNCH_EXTRA_ARGS", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"));
  }

  static Allocation ofOpenMpi(Map<String, String> environment) throws UsageException {
    return read(
        environment,
        List.of(
            "OMPI_MCA_orte_default_hostfile",
            "PRTE_MCA_prte_default_hostfile",
            "OMPI_MCA_prte_default_hostfile"),
        MapBy.SLOT,
        List.of("OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent"),
        List.of("OMPI_MCA_plm_rsh_args", "PRTE_MCA_plm_ssh_args"));
  }

  private static Allocation read(
      Map<String, String> environment,
      List<String> files,
      MapBy order,
      List<String> agents,
      List<String> arguments)
      throws UsageException {
    for (String variable : files) {
      String file = environment.getOrDefault(variable, "");
      if (!file.isEmpty() && !file.equals("none")) {
        HostList hosts =
            new HostList()
                .addLines(file, TextFile.read(Path.of(file), "hostfile in " + variable + ","));
        // Open MPI takes a list of agents to choose from, as in "ssh : rsh".
        String agent = first(environment, agents).split(":", -1)[0].strip();
        String extra = first(environment, arguments);
        String starter = agent.isEmpty() && !extra.isEmpty() ? RuntimeHosts.SSH : agent;
        return Allocation.startedBy("", (starter + " " + extra).strip(), hosts.pool(order));
      }
    }
    return Allocation.NONE;
  }

  private static String first(Map<String, String> environment, List<String> names) {
    return names.stream().map(environment::get).filter(Objects::nonNull).findFirst().orElse("");
  }
}
