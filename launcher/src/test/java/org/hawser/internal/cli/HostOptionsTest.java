package org.hawser.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.Allocation;
import org.hawser.internal.runtime.placement.Placer;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.remote.HostAccess;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.spec.JobSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostOptionsTest {
  private final Map<String, String> environment = new HashMap<>();

  private ProcessLayout layOut(String line) throws UsageException {
    RuntimeHosts hosts = RuntimeHosts.of(List.of(), null, true, environment);
    JobSpec spec = RunOptionsTest.spec(line, hosts);
    return ProcessLayout.of(Placer.oversubscribing(spec.slotRequest()), hosts, spec.launchAgent());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -H n1:2,n2                   | n1 n1 n2
          -H n1:2,n2 --map-by node     | n1 n2 n1
          -H n1:2,n2 --bynode          | n1 n2 n1
          -hosts n1,n2 -ppn 2          | n1 n1 n2 n2
          -H n1,n2 --map-by ppr:2:node | n1 n1 n2 n2
          -H n1:2,n2:2 --pernode       | n1 n2
          -H localhost,n1,127.0.0.1    | localhost n1 localhost
          """)
  void placesRanks(String options, String hosts) throws UsageException {
    ProcessLayout layout = layOut(options + " app");
    assertThat(Arrays.stream(layout.hostByProcess()).mapToObj(layout.hosts()::get))
        .extracting(HostAccess::name)
        .containsExactly(hosts.split(" "));
  }

  @Test
  void choosesTheWayToEachHost() throws UsageException {
    environment.putAll(
        Map.of(
            "SLURM_JOB_ID", "1",
            "SLURM_JOB_NODELIST", "n[1-2]",
            "SLURM_TASKS_PER_NODE", "1(x2)",
            "SLURMD_NODENAME", "n1"));
    assertThat(layOut("app").hosts())
        .containsExactly(
            HostAccess.local("n1"), HostAccess.inAllocation("n2", Allocation.SlurmNode.PLAIN));
    assertThat(layOut("-H n2,ann@n3 app").hosts())
        .containsExactly(
            HostAccess.inAllocation("n2", Allocation.SlurmNode.PLAIN),
            HostAccess.through(RuntimeHosts.SSH, "n3", "ann@n3"));
    assertThat(layOut("--mca plm_rsh_agent rsh app").hosts())
        .containsExactly(HostAccess.local("n1"), HostAccess.through("rsh", "n2", "n2"));

    assertThat(layOut("--mca ras ^tm app").hosts()).hasSize(2);
    for (String ignoring : List.of("--mca ras ^tm,slurm app", "-rmk user app")) {
      assertThat(layOut(ignoring).hosts()).containsExactly(HostAccess.local("localhost"));
    }
    environment.put("HAWSER_CONTROL", "that of an enclosing job");
    assertThat(layOut("app").hosts()).containsExactly(HostAccess.local("localhost"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -H n1:2,n2 -np 1 a : -np 2 b            | n1 n1 n2    | 0 1 1
          -H n1:2 a : -H n2,n3 b                  | n1 n1 n2 n3 | 0 0 1 1
          -H n1,n2 -np 1 a : -H n3 b : c          | n1 n3 n2    | 0 1 2
          a : -H n2,n1 -ppn 2 -np 3 b             | localhost n2 n2 n1 | 0 1 1 1
          -H n1 a : -H n2:2,n1 --map-by node b    | n1 n2 n1 n2 | 0 1 1 1
          """)
  void givesEachProgramItsHostsAndItsNumber(String line, String hosts, String programs)
      throws UsageException {
    ProcessLayout layout = layOut(line);
    assertThat(Arrays.stream(layout.hostByProcess()).mapToObj(layout.hosts()::get))
        .extracting(HostAccess::name)
        .containsExactly(hosts.split(" "));
    assertThat(layout.hosts()).doesNotHaveDuplicates();
    assertThat(Arrays.stream(layout.programByRank()).mapToObj(Integer::toString))
        .containsExactly(programs.split(" "));
  }
}
