package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.hawser.system.cluster.SshServers;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.PoolScenes;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Workload;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hosts and networks fail under jobs that were started from a third host, through a real sshd. */
class HostLossTest {
  private static final int ROUNDS = 150;

  @AutoClose private static ThreeHosts cluster;
  private static TestHosts hosts;
  private static SshServers ssh;

  @BeforeAll
  static void startHosts() throws Exception {
    cluster = new ThreeHosts();
    hosts = cluster.hosts;
    ssh = SshServers.start(hosts);
  }

  @AfterEach
  void repair() throws Exception {
    hosts.reconnect("h2");
    cluster.clearFilter("h2");
    cluster.awaitNothingLeft();
  }

  private static Launch run(String options) {
    return Launch.command(hosts.on("head").toArray())
        .with(Launch.HAWSER, "run", "--launch-agent", ssh.launchAgent(), "--host", "h1,h2")
        .with((Object[]) (ThreeHosts.TIMEOUT + options).split(" "));
  }

  /** Returns in mid-job. */
  private static RunningJob startWorkload(String options) throws Exception {
    RunningJob job = run(options).programWithAssertions(Workload.class, ROUNDS, true, 10).start();
    job.awaitLines(10);
    return job;
  }

  @ParameterizedTest(name = "{0}, {1}")
  @CsvSource({"Heat, cut off", "Heat, killed", "TaskFarm, cut off", "TaskFarm, killed"})
  void twinsFinishTheJobOfALostHost(String example, String fate) throws Exception {
    boolean isHeat = example.equals("Heat");
    String program = "examples/" + example + (isHeat ? ".java 10 5000" : ".java");
    String output =
        isHeat
            ? ThreeHosts.HEAT_RESULT.replace("1000 steps", "5000 steps")
            : "664579 primes below 10000000";
    try (RunningJob job = run("--replicas 2 " + program).start()) {
      cluster.awaitTraffic(job, "h2");
      if (fate.equals("killed")) {
        cluster.crash("h2");
        ssh.startOn("h2");
      } else {
        hosts.cutOff("h2");
      }
      Result result = job.finish().exited(0);
      assertThat(result.lines()).containsExactly(output);
      assertThat(result.errorLines())
          .hasSize(2)
          .allMatch(line -> line.matches("hawser: lost a replica: .*host h2 was silent for 3 s.*"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "examples/TaskFarm.java 20000000, 1270607 primes below 20000000",
    "--with-ft ulfm examples/ulfm/Jacobi.java 1200, 2 ranks are left"
  })
  void survivorsFinishTheJobOfALostHost(String program, String output) throws Exception {
    try (RunningJob job = run("-np 4 " + program).start()) {
      cluster.awaitTraffic(job, "h2");
      hosts.cutOff("h2");
      Result result = job.finish().exited(0);
      assertThat(result.out()).contains(output);
      assertThat(result.errorLines()).filteredOn(line -> line.contains("lost a rank")).hasSize(2);
    }
  }

  @Test
  void aPoolsWorkerIsStartedAgainOnItsHost(@TempDir Path folder) throws Exception {
    Launch launch =
        run("-np 2")
            .with(
                "-cp",
                Launch.withAssertJ(),
                PoolScenes.class.getName(),
                PoolScenes.Scene.SEVERAL,
                folder.resolve("mark"));
    assertThat(launch.finish().exited(0).lines()).containsExactly("1000000", "1000000", "1000000");
  }

  @Test
  void aHostThatIsCutOffEndsItsProcessesFirstAndMayComeBack() throws Exception {
    try (RunningJob job = startWorkload("--replicas 2")) {
      hosts.cutOff("h2");
      job.await("the verdict", () -> job.err().contains("lost a replica"));
      assertThat(cluster.ranksOn("h2")).isEmpty();
      hosts.reconnect("h2");
      WorkloadOutput.check(job.finish(), 2, ROUNDS);
    }
  }

  @Test
  void withoutReplicasTheJobEndsAndNamesTheHost() throws Exception {
    try (RunningJob job = startWorkload("-np 2")) {
      hosts.cutOff("h2");
      assertThat(job.finish().complaint(1))
          .isEqualTo("hawser: rank 1 on h2 was lost: host h2 was silent for 3 s; the job ends");
    }
  }

  @Test
  void ofTwoStoppedProcessesOnlyTheOneWithATwinIsGivenUp() throws Exception {
    try (RunningJob job = startWorkload("--replicate 0")) {
      List<ProcessHandle> stopped = cluster.ranksOn("h2");
      for (ProcessHandle process : stopped) {
        Processes.signal("STOP", process.pid());
      }
      job.await("the verdict", () -> job.err().contains("lost a replica"));
      Delay.millis(4000); // The other stays silent for one more time-out, and a little longer.
      Processes.signal("CONT", cluster.ranksOn("h2").getFirst().pid());
      Result result = job.finish();
      WorkloadOutput.check(result, 2, ROUNDS);
      assertThat(result.complaint(0)).contains("rank 0 replica 1 on h2 was silent for 3 s");
    }
  }

  @Test
  void connectionsThatAreResetResumeWithNothingLost() throws Exception {
    try (RunningJob job = startWorkload("-np 3 --failure-timeout 10")) {
      String connections = "ss -Htn state established | awk '{ print $3, $4 }'";
      String before = hosts.run("h2", connections);
      List<String> ofRanks = connectionsToH2("h1");
      List<String> ofAgent = connectionsToH2("head");
      cluster.filter("h2", "meta l4proto tcp counter reject with tcp reset");
      job.await(
          "the reset of the agent's connection",
          () -> Collections.disjoint(ofAgent, connectionsToH2("head")));
      job.await(
          "the reset of a connection between ranks",
          () ->
              !connectionsToH2("h1").containsAll(ofRanks)
                  || job.out().lines().count() == 3 * ROUNDS);
      cluster.clearFilter("h2");
      int lines = (int) job.out().lines().count();
      job.awaitLines(Math.min(lines + 10, 3 * ROUNDS));
      assertThat(hosts.run("h2", connections)).isNotEqualTo(before);
      WorkloadOutput.check(job.finish().clean(), 3, ROUNDS);
    }
  }

  /** Those of JVMs, each by its own end's address. */
  private static List<String> connectionsToH2(String host) throws Exception {
    String listing = "ss -Htnp state established dst " + hosts.address("h2");
    return hosts.run(host, listing + " | awk '/\"java\"/ { print $3 }'").lines().toList();
  }

  @Test
  void aPartitionBetweenTwoHostsCostsTheReplicasOfOneSide() throws Exception {
    try (RunningJob job = startWorkload("--replicas 2")) {
      cluster.filter("h2", "ip saddr " + hosts.address("h1") + " drop");
      Result result = job.finish();
      WorkloadOutput.check(result, 2, ROUNDS);
      assertThat(result.errorLines())
          .hasSize(2)
          .allMatch(line -> line.matches(".* on h2 had no route to .* on h1 .*the job goes on"));
    }
  }

  @Test
  void withoutReplicasAPartitionEndsTheJobAndNamesBothHosts() throws Exception {
    try (RunningJob job = startWorkload("-np 2")) {
      cluster.filter("h2", "ip saddr " + hosts.address("h1") + " drop");
      assertThat(job.finish().complaint(1)).contains("on h1", "on h2", "cannot reach");
    }
  }
}
