package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.NativePrograms.job;
import static org.hawser.system.NativePrograms.line;
import static org.hawser.system.NativePrograms.onOneHost;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.hawser.HawserRuntime;
import org.hawser.ProcessGroup;
import org.hawser.ProcessGroup.Pmi;
import org.hawser.ProcessTemplate;
import org.hawser.system.cluster.TestHosts;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs on their own MPI library, on one host. */
@Timeout(180)
class NativeMpiTest {
  /** For bash: connects descriptor 3 to the job's own PMI port. */
  private static final String CALL = "exec 3<>/dev/tcp/${PMI_PORT/://}; ";

  @AutoClose private static HawserRuntime runtime;

  @BeforeAll
  static void open() throws IOException {
    runtime = HawserRuntime.local(4);
  }

  private static ProcessGroup.Builder group(int ranks, String program, String... arguments) {
    return runtime.mpiGroup().add(ranks, onOneHost(ProcessTemplate.of(program, arguments)));
  }

  private static ProcessGroup ended(ProcessGroup.Builder builder, int exitCode) throws Exception {
    ProcessGroup group = builder.start();
    assertThat(group.join()).as("%s%n%s", group, group.errorText(0)).isEqualTo(exitCode);
    return group;
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpich", "openmpi"})
  void hawserRunJoinsProgramsWhateverAnEnclosingJobHasSet(String mpi) throws Exception {
    Launch launch =
        onOneHost(Launch.run("-np 2").with(job(mpi), "sum", "a", ":", job(mpi), "sum", "b"))
            .environment("PMI_FD", 77)
            .environment("PMIX_NAMESPACE", "other")
            .environment("SLURM_JOBID", 5);
    assertThat(launch.finish().clean().lines())
        .containsExactlyInAnyOrder(
            line("a", 0, 3, 3, 0), line("a", 1, 3, 3, 0), line("b", 2, 3, 3, 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpich", "openmpi"})
  void aGroupEndsAsItsRanksDo(String mpi) throws Exception {
    ProcessGroup good = ended(group(2, job(mpi), "sum", "x"), 0);
    assertThat(good.outputText(1)).isEqualTo(line("x", 1, 2, 2, 0) + "\n");
    assertThat(good.errorText(0) + good.errorText(1) + good.report()).isEmpty();
    assertThat(ended(group(1, job(mpi), "sum", "x"), 0).outputText(0)).contains("0 of 1");
    ProcessGroup aborted = ended(group(2, job(mpi), "abort", "9"), 9);
    assertThat(aborted.report()).isEqualTo("rank 1 called MPI_Abort with code 9");
    assertThat(aborted.exitCodes()).containsExactly(OptionalInt.of(137), OptionalInt.of(9));
    assertThat(ended(group(2, job(mpi), "exit", "3"), 3).report())
        .contains("rank 1 exited with code 3");
    assertThat(ended(group(2, job(mpi), "exit", "0"), 1).report())
        .isEqualTo("rank 1 exited without calling MPI_Finalize");
  }

  @Test
  void netpipePassesItsIntegrityCheck(@TempDir Path folder) throws Exception {
    TestHosts.assumeInstalled("NPmpich2");
    String[] arguments = {"-i", "-n", "2", "-u", "65536", "-o", folder + "/np.out"};
    Result result = onOneHost(Launch.run("-np 2 NPmpich2")).with((Object[]) arguments).finish();
    assertThat(result.exited(0).err())
        .contains("49153 bytes", "check passed")
        .doesNotContain("fail");
    assertThat(ended(group(2, "NPmpich2", arguments), 0).errorText(0))
        .contains("49153 bytes", "check passed")
        .doesNotContain("fail");
  }

  @Test
  void openMpiGetsItsParameters() throws Exception {
    String options = "-np 2 --mca mpi_show_mca_params enviro --mca btl_vader_eager_limit 2048";
    Result result = onOneHost(Launch.run(options).with(job("openmpi"), "sum", "x")).finish();
    assertThat(result.exited(0).err())
        .contains("btl_vader_eager_limit=2048")
        .doesNotContain("hawser:");
  }

  @Test
  void openMpisSpawnIsRefusedWithAdvice() throws Exception {
    TestHosts.assumeInstalled("mpicc.openmpi");
    Path partner = CPrograms.build("partner.openmpi", "mpicc.openmpi", "partner.c");
    assertThat(onOneHost(Launch.run("-np 1").with(partner, "spawn")).finish().complaint(1))
        .contains("MPI_Comm_spawn", "--mpi hawser");
  }

  @Test
  void aWrapperLeadsToItsProgramsProtocol() throws Exception {
    assertThat(ended(group(2, "env", "A=1", job("openmpi"), "sum", "x"), 0).outputText(1))
        .contains("1 of 2");
    String twice = "%1$s sum first && %1$s sum second".formatted(job("mpich"));
    assertThat(ended(group(2, "sh", "-c", twice), 0).outputText(1))
        .contains("first: rank 1 of 2", "second: rank 1 of 2");
    ProcessGroup.Builder script = group(2, "sh", "-c", job("openmpi") + " sum x");
    ProcessGroup unaided = ended(script, 1);
    assertThat(unaided.errorText(0) + unaided.errorText(1)).contains("needs --pmi pmix");
    assertThat(ended(script.pmi(Pmi.PMIX), 0).outputText(1)).contains("1 of 2");
  }

  @Test
  void ranksThatComeUpAloneAreAnError() throws Exception {
    assertThat(ended(group(2, job("mpich"), "sum", "x").pmi(Pmi.PMIX), 1).report())
        .contains("ran as a job of one", "--pmi pmix");
    assertThat(ended(group(2, job("mpich"), "sum", "x").pmi(Pmi.CRAY), 2).report())
        .contains("a job of one");
    assertThat(ended(group(2, job("openmpi"), "sum", "x").pmi(Pmi.PMI1), 1).outputText(0))
        .isEmpty();
    String late = "[ $PMI_RANK = 0 ] && exec " + job("mpich") + " sum x; exit 0";
    assertThat(ended(group(2, "sh", "-c", late), 1).report())
        .contains("rank 1 exited without calling");
    ProcessGroup.Builder mixed = group(1, job("mpich")).add(1, ProcessTemplate.of(job("openmpi")));
    assertThat(ended(mixed, 2).report()).contains("links another MPI");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          echo cmd=dance              | sent a malformed PMI line: "cmd=dance"
          echo cmd=put key=k          | sent a malformed PMI line: "cmd=put key=k"
          printf %9000s               | sent a malformed PMI line
          echo cmd=init pmi_version=2 | asked for another version of PMI
          echo mcmd=spawn             | called MPI_Comm_spawn, which Hawser does not serve over PMI; run it with --mpi hawser
          yes cmd=get_maxes           | does not read PMI's answers
          """)
  void aBadPmiLineFailsThatJob(String command, String cause) throws Exception {
    String script = CALL + "echo cmd=initack pmiid=$PMI_ID >&3; " + command + " >&3; sleep 999";
    assertThat(ended(group(1, "bash", "-c", script), 1).report()).startsWith("rank 0 " + cause);
  }

  @Test
  void aCallerWithoutAnIdIsHungUpOnAndHarmsNothing() throws Exception {
    String script = CALL + "echo cmd=initack pmiid=0 >&3; cat <&3; exec " + job("mpich") + " sum x";
    assertThat(ended(group(2, "bash", "-c", script), 0).outputText(0))
        .isEqualTo(line("x", 0, 2, 2, 0) + "\n");
  }

  @Test
  void theSegmentsOfARankThatIsKilledInMpiInitGoButThoseInUseStay() throws Exception {
    String suffix = Long.toString(System.nanoTime());
    Path stray = Path.of("/dev/shm/mpich_shar_tmp" + suffix);
    Path used = Path.of("/dev/shm/ucx_shm_posix_" + suffix);
    String script =
        CALL + "echo cmd=initack pmiid=$PMI_ID >&3; read <&3; : >" + stray + "; kill -9 $$";
    try (OutputStream _ = Files.newOutputStream(used)) {
      ended(group(1, "bash", "-c", script), 137);
      assertThat(stray).doesNotExist();
      assertThat(used).exists();
    } finally {
      Files.deleteIfExists(used);
      Files.deleteIfExists(stray);
    }
  }

  @Test
  void aMissingLibpmixIsNamed() throws Exception {
    Launch launch =
        Launch.run("-np 2").with(job("openmpi")).environment("HAWSER_PMIX_LIBRARY", "/no/libpmix");
    assertThat(launch.finish().complaint(1)).contains("/no/libpmix cannot be loaded");
  }
}
