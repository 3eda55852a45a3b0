package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PBS, LSF, Grid Engine and Kubernetes' MPI operator, as far as stand-ins can show them. */
class OtherSchedulersTest {
  private static final List<String> PLACED =
      List.of("0 of 4 on h1", "1 of 4 on h1", "2 of 4 on h2", "3 of 4 on h2");

  @AutoClose private static ThreeHosts cluster;

  @TempDir private Path folder;
  private String path;

  @BeforeAll
  static void startHosts() throws Exception {
    cluster = new ThreeHosts();
  }

  @BeforeEach
  void furnish() throws Exception {
    path = folder + ":" + JobScripts.furnish(folder);
  }

  /** The command notes its first words. */
  private void standIn(String name, String body) throws IOException {
    String text = "#!/bin/bash\necho \"${0##*/} $1\" >>%s/starts\n%s\n".formatted(folder, body);
    assertThat(Files.writeString(folder.resolve(name), text).toFile().setExecutable(true)).isTrue();
  }

  private Launch script(String text) {
    return Launch.command(cluster.hosts.on("h1").toArray())
        .with("bash", "-c", text)
        .environment("PATH", path)
        .in(folder);
  }

  private void check(Launch job, String start) throws Exception {
    assertThat(job.finish().clean().lines()).containsExactlyInAnyOrderElementsOf(PLACED);
    assertThat(folder.resolve("starts")).hasContent(start);
    cluster.assertNothingLeft();
  }

  private Launch underPbs(String script) throws IOException {
    return script(script)
        .environment("PBS_JOBID", "7.server")
        .environment("PBS_O_WORKDIR", folder)
        .environment(
            "PBS_NODEFILE", Files.writeString(folder.resolve("nodes"), "h1\nh1\nh2\nh2\n"));
  }

  /** Like the real ones, it runs the words as they are, and passes on neither input nor output. */
  private String taskOnHost() {
    return "exec %s \"$1\" \"$(printf '%%q ' \"${@:2}\" | base64 -w0 | sed 's/.*/echo & | base64 -d | bash/')\" </dev/null >/dev/null"
        .formatted(cluster.hosts.launchAgent());
  }

  @ParameterizedTest
  @CsvSource({"pbs_tmrsh, '', pbs_tmrsh h2", "pbsdsh, shift, pbsdsh -h"})
  void pbsStartsATaskThatCallsBack(String command, String first, String start) throws Exception {
    standIn(command, first + "\n" + taskOnHost());
    check(underPbs(JobScripts.with("#PBS")), start);
  }

  @Test
  void aStrangerWhoCallsInATasksPlaceGetsNothing() throws Exception {
    String call =
        "exec 3<>/dev/tcp/$6/$7; echo \"guess $1\" >&3; cat <&3 >%s/leak\n".formatted(folder);
    standIn("pbs_tmrsh", call + taskOnHost());
    check(underPbs("hawser run ./app"), "pbs_tmrsh h2");
    assertThat(folder.resolve("leak")).isEmptyFile();
  }

  @Test
  void aTaskThatPbsRefusesIsOneLine() throws Exception {
    standIn("pbs_tmrsh", "echo 'pbs_tmrsh: tm_init: TM_ENOTFOUND' >&2; exit 255");
    assertThat(underPbs("hawser run ./app").finish().complaint(1))
        .isEqualTo("hawser: cannot start on host h2: pbs_tmrsh: tm_init: TM_ENOTFOUND");
  }

  @ParameterizedTest
  @CsvSource({"PBS_JOBID, PBS_NODEFILE", "JOB_ID, PE_HOSTFILE"})
  void anAllocationWithoutHostsIsRefused(String job, String file) throws Exception {
    Launch launch = Launch.run("true").environment(job, 1).environment(file, "/dev/null");
    assertThat(launch.finish().complaint(2)).contains(file, "names no host");
  }

  @Test
  void lsf() throws Exception {
    standIn("blaunch", "exec " + cluster.hosts.launchAgent() + " \"$@\"");
    check(
        script(JobScripts.with("#BSUB"))
            .environment("LSB_JOBID", 7)
            .environment("LSB_MCPU_HOSTS", "h1 2 h2 2 "),
        "blaunch h2");
  }

  @Test
  void gridEngine() throws Exception {
    standIn("qrsh", "exec " + cluster.hosts.launchAgent() + " \"${@:3}\"");
    Path hosts =
        Files.writeString(folder.resolve("pe"), "h1 2 all.q@h1 UNDEFINED\nh2 2 all.q@h2 0,0:0,1\n");
    check(
        script("ulimit -v 4194304\n" + JobScripts.with("-pe mpi"))
            .environment("JOB_ID", 7)
            .environment("PE_HOSTFILE", hosts),
        "qrsh -inherit");
  }

  @ParameterizedTest
  @CsvSource({
    "OMPI_MCA_orte_default_hostfile, OMPI_MCA_plm_rsh_args, ' slots='",
    "HYDRA_HOST_FILE, HYDRA_LAUNCH_EXTRA_ARGS, :"
  })
  void theOperatorsVariablesNameTheHostsAndTheOptionsOfSsh(String file, String options, String sign)
      throws Exception {
    standIn(
        "ssh",
        "[[ $* == *ConnectionAttempts=10* ]] && exec "
            + cluster.hosts.launchAgent()
            + " \"${@: -2}\"");
    Path hosts =
        Files.writeString(folder.resolve("hostfile"), "h1%1$s2\nh2%1$s2\n".formatted(sign));
    check(
        script("hawser run ./app")
            .environment(file, hosts)
            .environment(options, "-o ConnectionAttempts=10"),
        "ssh -T");
  }
}
