package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Processes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Debian's own builds of NetPIPE and of ScaLAPACK's testers, as they are, on Hawser's library. */
class MpichProgramsTest {
  private static final String TESTERS = "/usr/lib/*/scalapack/mpich-tests";

  /** With {@code -Dwhole=true} they get their full inputs, which takes minutes. */
  private static final boolean IS_WHOLE = Boolean.getBoolean("whole");

  private static final String ONE_SIZE =
      "s/^4(\\s+number of (problems|blocking))/1\\1/; s/^[0-9].*(values of [MN])$/13 \\1/; s/^3(\\s+.umber of NB?RHS)/1\\1/";
  private static final String ALL_PASSED =
      "[1-9]\\d+ tests completed and passed.*\\s+0 tests completed and failed";

  enum Program {
    NETPIPE(
        2,
        "NPmpich2 -i -n 100" + (IS_WHOLE ? "" : " -u 20000"),
        "16385 bytes +100 times --> +Integrity check passed"),
    LU(4, TESTERS + "/xdlu", ALL_PASSED),
    QR(4, TESTERS + "/xdqr", ALL_PASSED);

    final int ranks;
    final String command;
    final String success;

    Program(int ranks, String command, String success) {
      this.ranks = ranks;
      this.command = command;
      this.success = success;
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void itPasses(Program program) throws Exception {
    check(program, launch(program, "", "--mpi hawser").in(folder), false);
  }

  @ParameterizedTest
  @EnumSource
  void itPassesThroughAKill(Program program) throws Exception {
    assertThat(check(program, launch(program, "", "--replicas 2").in(folder), true).err())
        .contains("1 lost");
  }

  @Test
  void theyPassAcrossTwoPrivateClusters() throws Exception {
    TestHosts hosts = TestHosts.startClusters();
    try (HostsInUse bed = new HostsInUse(hosts)) {
      Files.writeString(folder.resolve("hosts"), "a1 front=fa\nb1 front=fb");
      String options =
          "--launch-agent '" + hosts.launchAgent() + "' --hostfile hosts --map-by node";
      for (Program program : EnumSet.range(Program.NETPIPE, IS_WHOLE ? Program.QR : Program.LU)) {
        Result result =
            launch(program, String.join(" ", hosts.on("pub")), options).in(folder).finish();
        checkResult(program, result);
        assertThat(result.err())
            .containsPattern("a1 -> b1 \\(relayed, encrypted\\): [1-9]\\d{4,} bytes");
      }
      bed.assertNothingLeft();
    }
  }

  static Launch launch(Program program, String prefix, String options) throws Exception {
    CPrograms.assumeInstalled("cc");
    CPrograms.assumeInstalled(program.command.split(" ", -1)[0]);
    String data =
        program == Program.NETPIPE
            ? ""
            : "sed -E '%s' %s/%s.dat >%3$s.dat && "
                .formatted(IS_WHOLE ? "" : ONE_SIZE, TESTERS, program);
    return Launch.shell(
            data
                + "exec %s $HAWSER run --stats -np %d %s %s"
                    .formatted(prefix, program.ranks, options, program.command))
        .environment("OPENBLAS_NUM_THREADS", 1);
  }

  private static Result check(Program program, Launch launch, boolean kills) throws Exception {
    try (RunningJob job = launch.start()) {
      ProcessHandle rank = job.awaitProcess(0, 0);
      job.await("the JVM", () -> Processes.read(rank, "maps").contains("libjvm.so"));
      assertThat(Processes.read(rank, "maps"))
          .contains("libhawser.so")
          .doesNotContain("/libmpich.so");
      if (kills) {
        job.await("a result", () -> (job.out() + job.err()).matches("(?is).*passed.*"));
        rank.destroyForcibly();
      }
      return checkResult(program, job.finish());
    }
  }

  /** Only Hawser's engine counts frames. NetPIPE reports on standard error. */
  private static Result checkResult(Program program, Result result) {
    assertThat(result.exited(0).out() + result.err())
        .containsPattern(program.success)
        .doesNotContain("FAILED", "check failed")
        .containsPattern(" frames: [1-9]\\d{2,} sent");
    return result;
  }
}
