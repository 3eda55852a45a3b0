package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.hawser.system.cluster.SlurmCluster;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Processes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --pmi cray}, as far as it can be seen without a Cray. */
class CrayTest {
  private static final String SHOW =
      "echo $PMI_CONTROL_PORT $MPICH_OFI_CXI_PID_BASE $FI_CXI_RX_MATCH_MODE $PALS_RANKID";

  @TempDir Path folder;

  @Test
  void eachRankReadsWhatItWouldUnderSlurm() throws Exception {
    String script =
        """
        #!/bin/sh
        cmp $PALS_SPOOL_DIR/apinfo $PALS_APINFO && cp $PALS_APINFO $JOB.$PALS_RANKID.apinfo &&
          echo $PALS_NODEID $(hostname) $SLURM_STEP_NUM_NODES >$JOB.$PALS_RANKID &&
          echo $PMI_RANK $PMI_SIZE $PALS_LOCAL_RANKID $PMI_LOCAL_SIZE >$JOB.$PALS_RANKID.numbers &&
          echo $PMI_SHARED_SECRET >$JOB.$PALS_RANKID.secret
        """;
    String show = Files.writeString(folder.resolve("show"), script).toString();
    Path.of(show).toFile().setExecutable(true);
    Path programs =
        Files.writeString(folder.resolve("programs"), "0-2 %1$s\n3-4 %1$s\n".formatted(show));
    try (TestHosts hosts = TestHosts.start("nid000012", "other")) {
      SlurmCluster slurm = SlurmCluster.start(hosts, "other", "nid000012", "other");
      String line =
          """
          JOB=srun.two srun --mpi=cray_shasta -N2 -n5 -m block --multi-prog %2$s
          JOB=srun.one srun --mpi=cray_shasta -N2 -n3 -m cyclic %1$s
          JOB=own.two "$0" run --pmi cray -H nid000012:3,other:2 -np 3 %1$s : -np 2 %1$s
          JOB=own.one "$0" run --pmi cray -np 3 --map-by node %1$s
          """
              .formatted(show, programs);
      Launch.command(slurm.client().toArray())
          .with(
              "salloc",
              "--quiet",
              "--nodes=2",
              "--ntasks-per-node=3",
              "sh",
              "-ec",
              "unset SLURM_NTASKS_PER_NODE\n" + line,
              Launch.HAWSER)
          .in(folder)
          .environment("XDG_CACHE_HOME", folder)
          .finish()
          .clean();
    }
    for (String rank : "two.0 two.1 two.2 two.3 two.4 one.0 one.1 one.2".split(" ", -1)) {
      assertThat(folder.resolve("own." + rank))
          .hasSameTextualContentAs(folder.resolve("srun." + rank));
      // This Slurm writes version 1, whose header is shorter, and whose tables are the same.
      byte[] own = Files.readAllBytes(folder.resolve("own." + rank + ".apinfo"));
      byte[] slurms = Files.readAllBytes(folder.resolve("srun." + rank + ".apinfo"));
      assertThat(own)
          .startsWith(5, 0, 0, 0)
          .hasSize(slurms.length + 24)
          .endsWith(Arrays.copyOfRange(slurms, 136, slurms.length));
      assertThat(folder.resolve("own." + rank + ".secret"))
          .hasSameTextualContentAs(folder.resolve("own." + rank.replaceAll("\\d", "0") + ".secret"))
          .content()
          .matches("[1-9]\\d*\n");
    }
    assertThat(folder.resolve("own.two.4.numbers")).hasContent("4 5 1 2");
    assertThat(Files.readString(folder.resolve("own.two.0.secret")))
        .isNotEqualTo(Files.readString(folder.resolve("own.one.0.secret")));
  }

  private Launch cray(int ranks, String script) {
    return Launch.run("--pmi cray -np " + ranks)
        .script(script)
        .environment("XDG_CACHE_HOME", folder)
        .environment("HAWSER_CONTROL_PORTS", "5000-5001");
  }

  @Test
  void launchersShareNoNumberAndFreeTheirsHoweverTheyEnd() throws Exception {
    try (RunningJob first = cray(3, SHOW + "; exec sleep 999").start()) {
      first.awaitLines(3);
      assertThat(first.out().lines()).contains("5000 8 hybrid 0", "5000 8 hybrid 2");
      assertThat(folder.resolve("hawser/cray-ledger")).exists();
      assertThat(cray(501, "true").finish().complaint(1))
          .contains("no 501 free Slingshot PIDs in a row");
      try (RunningJob second = cray(1, SHOW + "; cat").start()) {
        second.awaitLines(1);
        assertThat(cray(1, "true").finish().complaint(1))
            .contains("every PMI control port from 5000 to 5001");
        assertThat(second.finish().clean().lines()).containsExactly("5001 11 hybrid 0");
      }
      Processes.signal("KILL", first.pid());
      first.finishAfterCleanUp();
    }
    Launch nested =
        cray(
            1,
            SHOW + "; FI_CXI_RX_MATCH_MODE= " + Launch.HAWSER + " run -np 1 sh -c '" + SHOW + "'");
    assertThat(nested.finish().clean().lines()).isEqualTo(List.of("5000 8 hybrid 0", ""));
    assertThat(Launch.run("-np 1").script(SHOW).finish().clean().out()).isBlank();
  }
}
