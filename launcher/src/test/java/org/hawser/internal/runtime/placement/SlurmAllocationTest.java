package org.hawser.internal.runtime.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import org.hawser.internal.runtime.UsageException;
import org.junit.jupiter.api.Test;

class SlurmAllocationTest {
  private static String read(String nodes, String tasks, String cpus) throws UsageException {
    return HostListTest.summary(
        machines(
            Map.of(
                "SLURM_JOB_ID", "7",
                "SLURM_JOB_NODELIST", nodes,
                "SLURM_TASKS_PER_NODE", tasks,
                "SLURM_JOB_CPUS_PER_NODE", cpus)));
  }

  private static List<HostEntry> machines(Map<String, String> environment) throws UsageException {
    return SlurmAllocation.find(environment).hosts().machines();
  }

  @Test
  void slotsAreTheTasksOfEachNode() throws Exception {
    assertThat(read("b[09-10],c1", "2(x2),1", "8(x3)")).isEqualTo("b09*2 b10*2 c1*1");
  }

  @Test
  void insideAStepOnFewerNodesSlotsAreTheProcessors() throws Exception {
    assertThat(read("n[1-2]", "1", "8,4")).isEqualTo("n1*8 n2*4");
  }

  @Test
  void eachNodesResourcesAreThoseOfItsOwnComponent() throws Exception {
    String answer =
        """
        JobId=10 HetJobId=10 HetJobOffset=0 JobName=a
           JOB_GRES=gpu:5
             Nodes=n[1-2] CPU_IDs=0-2 Mem=300 GRES=gpu:a100:2(IDX:0,2),nic:1(IDX:0)
             Nodes=n3 CPU_IDs=0 Mem=100 GRES=
        JobId=11 HetJobId=10 HetJobOffset=1 JobName=a
             Nodes=n[3-4] CPU_IDs=1 Mem=100 GRES=gpu:1(IDX:0)
        """;
    assertThat(SlurmResources.parse(answer, "10"))
        .isEqualTo(Map.of("n1", "gpu:a100:2,nic:1", "n2", "gpu:a100:2,nic:1", "n3", "none"));
  }

  @Test
  void isEmptyOutsideAnAllocation() throws Exception {
    assertThat(machines(Map.of())).isEmpty();
    assertThat(machines(Map.of("SLURM_JOB_NODELIST", "n1"))).isEmpty();
  }

  @Test
  void namesTheVariableThatIsWrong() {
    assertThatThrownBy(() -> read("n[1-", "1", "1")).hasMessageStartingWith("SLURM_JOB_NODELIST: ");
    assertThatThrownBy(() -> read("n1", "2(x", "1"))
        .hasMessage("SLURM_TASKS_PER_NODE: '2(x' is neither a number nor a run like 2(x3)");
    assertThatThrownBy(() -> read("n1", "1(x65536),".repeat(10_000), "1"))
        .hasMessage("SLURM_TASKS_PER_NODE: there are more than 65536 hosts");
    assertThatThrownBy(() -> read("n[1-3]", "1", "1,1")).hasMessageContaining("the 3 nodes");
  }

  @Test
  void randomCountsAreReadOrCleanlyRefused() {
    Random random = new Random(2);
    String[] pieces = {"1", "0", "99999", "(x", "(x2)", ")", ",", "-", " "};
    for (int trial = 0; trial < 5000; trial++) {
      StringBuilder tasks = new StringBuilder();
      random.ints(random.nextInt(7), 0, pieces.length).forEach(i -> tasks.append(pieces[i]));
      try {
        assertThat(read("a,b", tasks.toString(), "")).matches("a\\*[1-9]\\d* b\\*[1-9]\\d*");
      } catch (UsageException e) {
        assertThat(e).hasMessageContaining("SLURM_TASKS_PER_NODE");
      }
    }
  }
}
