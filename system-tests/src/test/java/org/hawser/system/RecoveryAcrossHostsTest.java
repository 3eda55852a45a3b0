package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Workload;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies and checkpoints move between hosts. h3's monotonic clock is far from the others'. */
class RecoveryAcrossHostsTest {
  @AutoClose private static HostsInUse cluster;

  @TempDir Path folder;
  private Ledger ledger;
  private JobEvents events;

  @BeforeAll
  static void startHosts() throws Exception {
    cluster = new HostsInUse(TestHosts.start("head", "h1", "h2", "h3"));
  }

  @BeforeEach
  void prepare() throws IOException {
    ledger = new Ledger(folder);
    events = new JobEvents(folder);
  }

  @AfterEach
  void awaitAgents() throws Exception {
    cluster.awaitNothingLeft();
  }

  private Launch hawser(String command, String options) throws Exception {
    Path agent = folder.resolve("agent");
    Files.writeString(
        agent,
        """
        [ "$1" != h3 ] || shift_clock='unshare --time --monotonic 500000 --boottime 500000'
        exec $shift_clock %s "$@"
        """
            .formatted(cluster.hosts.launchAgent()));
    return Launch.command(cluster.hosts.on("head").toArray())
        .with(Launch.HAWSER, command, "--launch-agent", "sh " + agent, "--events", events.file)
        .with((Object[]) (ThreeHosts.TIMEOUT + options).split(" "))
        .in(folder);
  }

  private void loseTwoHosts(RunningJob job) throws Exception {
    Ledger.awaitRounds(job);
    cluster.crash("h1");
    events.await(job, "process-replaced", 2);
    assertThat(events.of("process-replaced")).allMatch(line -> line.contains("\"host\":\"h3\""));
    cluster.crash("h2");
    job.await("the last verdict", () -> job.err().contains("no host is left"));
  }

  @Test
  void aCProgramSurvivesTwoHostLossesInARow() throws Exception {
    try (RunningJob job = ledger.in(hawser("run", "--host h1:2,h2:2,h3:2 --replicas 2")).start()) {
      loseTwoHosts(job);
      Ledger.awaitRounds(job);
      assertThat(ledger.finish(job).lines()).startsWith("0");
    }
  }

  @Test
  void aJavaProgramSurvivesTwoHostLossesInARow() throws Exception {
    Launch launch =
        hawser("run", "--host h1:2,h2:2,h3:2 -np 2 --replicas 2")
            .programWithAssertions(Workload.class, 400, true, 20);
    try (RunningJob job = launch.start()) {
      loseTwoHosts(job);
      WorkloadOutput.check(job.finish(), 2, 400);
    }
  }

  @Test
  void aJobResumesOnOtherHostsWithAnotherClockAndRollsBackWhenOneIsLost() throws Exception {
    try (RunningJob job =
        ledger.in(hawser("run", "--host h1:2 --checkpoint saved --checkpoint-every 1")).start()) {
      events.await(job, "checkpoint", 1);
      Ledger.awaitRounds(job);
      job.killAll();
      cluster.hosts.killEverythingOn("h1");
    }
    prepare();
    try (RunningJob job = hawser("resume", "--host h3,h2 saved").start()) {
      events.await(job, "checkpoint", 1);
      Ledger.awaitRounds(job);
      cluster.crash("h3");
      events.await(job, "resume", 2);
      Ledger.awaitRounds(job);
      assertThat(ledger.finish(job).lines()).doesNotContain("0");
    }
  }
}
