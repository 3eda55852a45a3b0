package org.hawser.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hawser.system.cluster.SshServers;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Pairs;
import org.hawser.system.programs.PoolScenes;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Workload;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs over two clusters that have the same private addresses, and a public host. */
class PrivateClustersTest {
  private static final String FIVE =
      "a1,a2 front=fa relay_port=7001\nb1,b2 front=fb relay_port=7001\npub";
  private static final String TWO = "a1 front=fa\nb1 front=fb relay_port=7001";
  private static final Pattern TRAFFIC =
      Pattern.compile("hawser: (\\w+) -> (\\w+) \\((.*)\\): (\\d+) bytes sent, \\d+ saved .*");
  private static final int ROUNDS = 60;

  private record Traffic(String from, String to, String route, long bytes) {
    boolean crosses() {
      return from.charAt(0) != to.charAt(0);
    }
  }

  @AutoClose private static HostsInUse bed;
  private static TestHosts hosts;
  private static SshServers ssh;

  @TempDir Path folder;

  @BeforeAll
  static void startHosts() throws Exception {
    hosts = TestHosts.startClusters();
    bed = new HostsInUse(hosts);
    ssh = SshServers.start(hosts);
  }

  @AfterEach
  void repair() throws Exception {
    hosts.reconnect("fb");
    bed.clearFilter("fa");
    bed.clearFilter("fb");
    bed.awaitNothingLeft();
  }

  private Launch run(String from, String launchAgent, String hostfile) throws IOException {
    return Launch.command(hosts.on(from).toArray())
        .with(Launch.HAWSER, "run", "--launch-agent", launchAgent, "--hostfile")
        .with(Files.writeString(folder.resolve("hosts"), hostfile));
  }

  private static List<Traffic> trafficOf(Result result) {
    return result.exited(0).errorLines().stream()
        .map(TRAFFIC::matcher)
        .filter(Matcher::matches)
        .map(line ->
            new Traffic(line.group(1), line.group(2), line.group(3), Long.parseLong(line.group(4))))
        .toList();
  }

  private static void checkFiveHosts(Result result) {
    assertThat(result.exited(0).lines().stream().map(line -> line.replaceFirst(" 0 /.*", "")))
        .containsExactlyInAnyOrder("0 a1", "1 a2", "2 b1", "3 b2", "4 pub");
    assertThat(trafficOf(result))
        .hasSize(5 * 4)
        .allSatisfy(pair -> {
          boolean isPublic = pair.from.equals("pub") || pair.to.equals("pub");
          assertThat(pair.route)
              .as("%s", pair)
              .isEqualTo(
                  isPublic
                      ? "direct, encrypted"
                      : pair.crosses() ? "relayed, encrypted" : "direct");
        });
  }

  @Test
  void aPoolsWorkerIsStartedAgainInTheOtherCluster() throws Exception {
    Launch launch =
        run("pub", hosts.launchAgent(), TWO)
            .with(
                "-cp",
                Launch.withAssertJ(),
                PoolScenes.class.getName(),
                PoolScenes.Scene.SEVERAL,
                folder.resolve("mark"));
    assertThat(launch.finish().exited(0).lines()).containsExactly("1000000", "1000000", "1000000");
  }

  @Test
  void fromThePublicHostThroughSshEachPairTakesItsRoute() throws Exception {
    checkFiveHosts(
        run("pub", ssh.launchAgent(), FIVE).with("--stats").program(Pairs.class).finish());
    bed.assertNothingLeft();
  }

  @Test
  void fromAPrivateHostNothingCrossesAFrontNodeInPlainTextAndAStrangerGetsNowhere()
      throws Exception {
    Path outside = capture("wan");
    Path inside = capture("lan");
    Path neighbours = capture("port-a2");
    Launch launch =
        run("a1", hosts.launchAgent(), FIVE)
            .with("--stats", "--compress", "off")
            .program(Pairs.class);
    try (RunningJob job = launch.start()) {
      job.awaitLines(5);
      // The launch agent's pipes are on no network, so the output must not have come by those.
      assertThat(hosts.run("b1", "ss -Htnp state established dst 198.51.100.1:7001"))
          .contains("pid=" + bed.ranksOn("b1").getFirst().parent().orElseThrow().pid() + ",");
      String stranger = "exec 3<>/dev/tcp/fa/7001; printf %080d 0 >&3; wc -c <&3";
      assertThat(hosts.run("pub", "bash -c '" + stranger + "'"))
          .as("only a challenge")
          .isEqualTo("24\n");
      checkFiveHosts(job.finish());
    } finally {
      hosts.killEverythingOn("fa");
      ssh.startOn("fa");
    }

    assertThat(Files.readString(neighbours, ISO_8859_1).contains(Pairs.MARKER)).isTrue();
    for (Path file : List.of(outside, inside)) {
      assertThat(Files.size(file)).isGreaterThan(8L * Pairs.MESSAGE_BYTES);
      assertThat(Files.readString(file, ISO_8859_1).indexOf(Pairs.MARKER))
          .as("%s", file)
          .isNegative();
    }
  }

  private Path capture(String device) throws Exception {
    TestHosts.assumeInstalled("tcpdump");
    Path file = folder.resolve(device);
    Path log = Files.createFile(folder.resolve(device + ".log"));
    hosts.startDaemon("fa", "tcpdump -Z root -p -U -B 32768 -i " + device + " -w - >" + file, log);
    TestHosts.await("tcpdump", log, () -> Files.readString(log).contains("listening"));
    return file;
  }

  @Test
  void fromAFrontNodeWithAStandingRelayThatRefusesAWrongKey() throws Exception {
    Path key = folder.resolve("relay.key");
    Launch command =
        Launch.command(hosts.on("fb").toArray()).with(Launch.HAWSER, "relay", "--key", key);
    try (RunningJob relay = command.start()) {
      relay.awaitLines(1);
      assertThat(relay.out()).isEqualTo("relay on port 7417, with a new key in " + key + "\n");
      String hostfile =
          "a1 front=fa\nb1 front=fb relay_key="
              + key
              + "\na2 front=fa\nb2 front=fb relay_key="
              + key;

      Result result =
          run("fa", hosts.launchAgent(), hostfile)
              .with("--stats")
              .program(Pairs.class, "broadcast")
              .finish();

      assertThat(result.exited(0).lines()).hasSize(4);
      assertThat(
              trafficOf(result).stream().filter(Traffic::crosses).mapToLong(Traffic::bytes).sum())
          .as("a broadcast crosses once: %s", result)
          .isBetween((long) Pairs.BROADCAST_BYTES, Pairs.BROADCAST_BYTES * 101L / 100);

      Files.writeString(key, "hawser-relay-key 1 " + "0".repeat(64));
      assertThat(
              run("pub", hosts.launchAgent(), hostfile)
                  .with("--failure-timeout", 1, "true")
                  .finish()
                  .complaint(1))
          .startsWith("hawser: cannot use the standing relay on front node fb")
          .endsWith("fb port 7417: the relay there has another key");
    }
  }

  @Test
  void aRelayThatIsKilledIsStartedAgainAndTheStreamsResume() throws Exception {
    Launch launch =
        run("a1", ssh.launchAgent(), TWO).programWithAssertions(Workload.class, ROUNDS, true, 10);
    try (RunningJob job = launch.start()) {
      job.awaitLines(10);
      for (String front : List.of("fa", "fb")) {
        assertThat(relaysOn(front)).hasSize(1).allMatch(ProcessHandle::destroyForcibly);
      }
      job.awaitLines(2 * ROUNDS);
      WorkloadOutput.check(job.finish().clean(), 2, ROUNDS);
    }
  }

  private static List<ProcessHandle> relaysOn(String front) {
    return hosts.processesOn(front).stream()
        .filter(process -> Processes.read(process, "comm").equals("java\n"))
        .toList();
  }

  @Test
  void twinsFinishTheJobWhenAFrontNodeIsCutOff() throws Exception {
    Launch launch =
        run("pub", ssh.launchAgent(), "a1,a2 front=fa\nb1,b2 front=fb")
            .with("--replicas", 2, "-np", 3, "--failure-timeout", 4)
            .programWithAssertions(Workload.class, ROUNDS, true, 10);
    try (RunningJob job = launch.start()) {
      job.awaitLines(10);
      hosts.cutOff("fb");

      Result result = job.finish();
      WorkloadOutput.check(result, 3, ROUNDS);
      assertThat(result.errorLines())
          .hasSize(3)
          .allMatch(line -> line.matches("hawser: lost a replica: .*host b. was silent for 4 s.*"));
    }
  }

  @Test
  void copiesCrossBetweenClustersAndStayApartFromTheirTwins() throws Exception {
    Ledger ledger = new Ledger(folder);
    JobEvents events = new JobEvents(folder);
    Launch launch =
        run("pub", hosts.launchAgent(), "a1,a2 front=fa\nb1,b2 front=fb")
            .with("--replicas", 2, "--failure-timeout", 4, "--events", events.file);
    try (RunningJob job = ledger.in(launch).start()) {
      events.await(job, "init", 4);
      bed.crash("b1");
      events.await(job, "process-replaced", 1);
      assertThat(events.of("process-replaced").getLast()).contains("\"host\":\"b2\"");
      assertThat(events.killTwinsInTurn(job, 0, 1)).isOne();
      Ledger.awaitRounds(job);

      assertThat(ledger.finish(job).lines()).startsWith("0");
    } finally {
      hosts.killEverythingOn("b1");
      ssh.startOn("b1");
    }
  }

  @Test
  void aBlockedPortEndsTheJobWithTheRoutesTried() throws Exception {
    bed.filter("fb", "iifname wan tcp dport 7001 drop");

    Launch launch =
        run("pub", hosts.launchAgent(), "b1 front=fb relay_port=7001\na1 front=fa")
            .with("--failure-timeout", 3)
            .program(Pairs.class);

    assertThat(launch.finish().complaint(1))
        .contains(
            "rank 1 on a1 cannot reach rank 0 on b1 (through the relay on fb: ",
            "198.51.100.2 port 7001: no answer",
            "10.0.0.1 port 7001: ");
  }

  @Test
  void relaysThatTheirOwnClustersCannotReachAreNotWaitedForLikePausedProcesses() throws Exception {
    Launch launch =
        run("pub", hosts.launchAgent(), TWO)
            .with("--failure-timeout", 3)
            .programWithAssertions(Workload.class, 100 * ROUNDS, true, 10);
    try (RunningJob job = launch.start()) {
      job.awaitLines(10);
      bed.filter("fa", "ip saddr 10.0.0.11 drop");
      bed.filter("fb", "ip saddr 10.0.0.11 drop");

      assertThat(job.finish().complaint(1)).contains("cannot reach", "on a1", "on b1", "relay");
    }
  }

  @Test
  void aWrongFrontNameIsNamed() throws Exception {
    assertThat(
            run("pub", ssh.launchAgent(), TWO.replace("fb", "fx"))
                .with("true")
                .finish()
                .complaint(1))
        .startsWith("hawser: cannot start a relay on front node fx: ssh: Could not resolve");
    assertThat(run("pub", ssh.launchAgent(), "a1 front=fb").with("true").finish().complaint(1))
        .startsWith("hawser: cannot start on host a1 behind fb: ssh: Could not resolve");
  }
}
