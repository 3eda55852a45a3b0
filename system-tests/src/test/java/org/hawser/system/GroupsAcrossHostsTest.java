package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.NativePrograms.job;
import static org.hawser.system.NativePrograms.line;

import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.system.cluster.SshServers;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Conductor;
import org.hawser.system.programs.Ensemble;
import org.hawser.system.programs.Processes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runtimes, and native programs, on two hosts behind a real sshd. */
class GroupsAcrossHostsTest {
  @AutoClose private static ThreeHosts cluster;
  private static TestHosts hosts;
  private static SshServers ssh;

  @TempDir Path folder;

  @BeforeAll
  static void startHosts() throws Exception {
    cluster = new ThreeHosts();
    hosts = cluster.hosts;
    ssh = SshServers.start(hosts);
  }

  @AfterEach
  void nothingIsLeft() throws Exception {
    cluster.awaitNothingLeft();
    for (String host : hosts.names()) {
      assertThat(hosts.run(host, "ls -A /dev/shm")).isEmpty();
    }
  }

  private Launch on(String host) throws Exception {
    return NativePrograms.acrossHosts(Launch.command(hosts.on(host).toArray()), folder);
  }

  private Launch hawser(String host, String command, String options) throws Exception {
    return on(host)
        .with(Launch.HAWSER, command, "--launch-agent", ssh.launchAgent())
        .with((Object[]) options.split(" "));
  }

  private Launch driver(Class<?> main) throws Exception {
    return on("head").with(ManyJobsTest.driver()).with(main.getName());
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpich", "openmpi"})
  void nativeRanksFindEachOtherAndKnowTheirNeighbours(String mpi) throws Exception {
    Launch launch = hawser("h1", "run", "--host h2:2,h1 --map-by node").with(job(mpi), "sum", "x");
    assertThat(launch.finish().clean().lines())
        .containsExactlyInAnyOrder(
            line("x", 0, 3, 2, 0), line("x", 1, 3, 1, 0), line("x", 2, 3, 2, 0));
  }

  @Test
  void netpipePassesItsIntegrityCheck() throws Exception {
    TestHosts.assumeInstalled("NPmpich2");
    Object[] netpipe = {"NPmpich2", "-i", "-n", 2, "-u", 65536, "-o", folder.resolve("np.out")};
    Result ofCommand = hawser("head", "run", "--host h1,h2").with(netpipe).finish().exited(0);
    Result ofProgram =
        driver(Conductor.class).with(ssh.launchAgent(), "run").with(netpipe).finish();
    assertThat(ofProgram.lines()).endsWith("0 h1 h2");
    for (Result result : new Result[] {ofCommand, ofProgram}) {
      assertThat(result.out()).contains("0: h1", "1: h2");
      assertThat(result.err()).contains("49153 bytes", "check passed").doesNotContain("fail");
    }
  }

  @Test
  void mixedJobsShareOneLoginForEachHost() throws Exception {
    Path logins = folder.resolve("logins");
    String counting = "sh -c 'echo $1 >>%s; exec \"$0\" \"$@\"'".formatted(logins);
    Path agent =
        Files.writeString(
            folder.resolve("ssh"), "#!/bin/sh\nexec " + ssh.launchAgent() + " \"$@\"\n");
    agent.toFile().setExecutable(true);
    Launch launch =
        driver(Ensemble.class)
            .with(100, job("mpich"), job("openmpi"), counting + " " + agent, "h1", "h2");
    assertThat(launch.finish().clean().lines()).containsExactly("100 jobs ended as they should");
    assertThat(Files.readAllLines(logins)).containsExactlyInAnyOrder("h1", "h2");
    cluster.assertNothingLeft();
  }

  @Test
  void inputSignalsAndCpusReachOtherHosts() throws Exception {
    assertThat(driver(Conductor.class).with(ssh.launchAgent(), "signal").finish().clean().lines())
        .containsExactly("h1 1 a", "h2 1 b", "5 [OptionalInt[6], OptionalInt[5]]");
  }

  @Test
  void aPlainProcessMovesOffALostHostWhichLaterServesAgain() throws Exception {
    try (RunningJob job = driver(Conductor.class).with(ssh.launchAgent(), "loss").start()) {
      job.awaitLines(1);
      Path files =
          Path.of(
              "/tmp",
              "hawser-"
                  + Processes.variable(cluster.ranksOn("h2").getFirst(), "HAWSER_PROCESS")
                      .split("/", 2)[0]);
      hosts.killEverythingOn("h2");
      Files.delete(files.resolve("control")); // A real host would lose them as it boots.
      Files.delete(files);
      job.awaitLines(2);
      ssh.startOn("h2");
      assertThat(job.finish().clean().out())
          .matches(
              "started\n0 \\[h2, h1] rank 1 on h2 was lost: host h2 was silent for 3 s.*\n0 h2\n");
    }
  }

  @Test
  void theRemoteJobsOfAKilledDriverEnd() throws Exception {
    Launch launch =
        driver(Conductor.class).with(ssh.launchAgent(), "run", job("openmpi"), "hang", "x");
    try (RunningJob job = launch.start()) {
      job.awaitLines(2);
      Processes.signal("KILL", job.pid());
      job.finishAfterCleanUp().exited(137);
    }
  }

  @Test
  void aBatchUsesAllItsHostsAndAnUnknownOneFailsOnlyItsOwnJob() throws Exception {
    Files.writeString(folder.resolve("jobs"), "hostname\n-H h2 hostname\n-H h9 hostname\n");
    Result result = hawser("head", "batch", "--host h1:2,h2 jobs").in(folder).finish().exited(1);
    assertThat(result.out()).contains("host h9 is not among", "3 jobs: 2 succeeded, 1 failed");
    assertThat(folder.resolve("hawser-output/1/rank.1.out")).hasContent("h1");
    assertThat(folder.resolve("hawser-output/1/rank.2.out")).hasContent("h2");
    assertThat(folder.resolve("hawser-output/2/rank.0.out")).hasContent("h2");
  }
}
