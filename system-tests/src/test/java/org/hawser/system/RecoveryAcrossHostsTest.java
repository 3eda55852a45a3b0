package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.hawser.system.cluster.TestHosts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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
    events.await(job, "init", 4);
    cluster.awaitTraffic(job, "h1");
    cluster.crash("h1");
    events.await(job, "process-replaced", 2);
    assertThat(events.of("process-replaced")).allMatch(line -> line.contains("\"host\":\"h3\""));
    cluster.crash("h2");
    job.await("the last verdict", () -> job.err().lines().count() == 4);
  }

  /** The examples take a minute, so they run with {@code -Dwhole=true}. */
  static Stream<String> programs() {
    return Stream.of("ledger", "Heat.java 100 30000 heat.csv", "TaskFarm.java 30000000")
        .limit(Boolean.getBoolean("whole") ? 3 : 1);
  }

  @ParameterizedTest
  @MethodSource("programs")
  void aJobSurvivesTwoHostLossesInARow(String program) throws Exception {
    if (!program.equals("ledger")) {
      assertSurvives(program);
      return;
    }
    try (RunningJob job = ledger.in(hawser("run", "--host h1:2,h2:2,h3:2 --replicas 2")).start()) {
      loseTwoHosts(job);
      Ledger.awaitRounds(job);
      assertThat(ledger.finish(job).lines()).startsWith("0");
    }
  }

  private void assertSurvives(String program) throws Exception {
    Object[] words = (Launch.CHECKOUT + "/examples/" + program).split(" ");
    Path plain = Files.createDirectory(folder.resolve("plain"));
    String expected = Launch.run("-np 1").with(words).in(plain).finish().clean().out();
    try (RunningJob job =
        hawser("run", "--host h1:2,h2:2,h3:2 -np 2 --replicas 2").with(words).start()) {
      loseTwoHosts(job);
      assertThat(job.finish().exited(0).out()).isEqualTo(expected);
    }
    for (String name : plain.toFile().list()) {
      assertThat(folder.resolve(name)).hasSameBinaryContentAs(plain.resolve(name));
    }
  }

  @Test
  void aJobResumesOnOtherHostsWithAnotherClockAndRollsBackWhenOneIsLost() throws Exception {
    try (RunningJob job =
        ledger.in(hawser("run", "--host h1:2 --checkpoint saved --checkpoint-every 1")).start()) {
      Ledger.awaitRounds(job);
      events.await(job, "checkpoint", events.of("checkpoint").size() + 2);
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
