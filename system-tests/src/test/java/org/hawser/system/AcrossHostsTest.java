package org.hawser.system;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hawser.system.cluster.SshServers;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Appender;
import org.hawser.system.programs.OtherJobs;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Spreader;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Jobs through a real sshd. h2 cannot see the checkout, and h1 and h2 both have Docker's address,
 * which from the head node leads nowhere.
 */
class AcrossHostsTest {
  @AutoClose private static ThreeHosts cluster;
  private static TestHosts hosts;
  private static SshServers ssh;

  @TempDir Path folder;

  @BeforeAll
  static void startHosts() throws Exception {
    cluster = new ThreeHosts();
    hosts = cluster.hosts;
    ssh = SshServers.start(hosts);
    hosts.hide("h2", Launch.CHECKOUT);
    hosts.addDockerBridge("h1");
    hosts.addDockerBridge("h2");
  }

  @AfterEach
  void nothingIsLeft() {
    cluster.assertNothingLeft();
  }

  private static Launch run(String options) {
    return runFrom("head", ssh.launchAgent(), options);
  }

  private static Launch runFrom(String host, String launchAgent, String options) {
    return Launch.command(hosts.on(host).toArray())
        .with(Launch.HAWSER, "run", "--launch-agent", launchAgent)
        .with((Object[]) options.split(" "));
  }

  @Test
  void theExamplesRunAndOnlyAHostThatLacksHawserIsSentIt() throws Exception {
    assertThat(run("--host h1:2,h2:2 " + ThreeHosts.HEAT).finish().clean().lines())
        .containsExactly(ThreeHosts.HEAT_RESULT);
    Launch farm = runFrom("h1", ssh.launchAgent(), "-H h1,h2 -np 3 " + ThreeHosts.FARM);
    assertThat(farm.finish().clean().lines()).containsExactly(ThreeHosts.FARM_RESULT);
    assertThat(hosts.home("h1").resolve(".cache/hawser/sent")).doesNotExist();
    assertThat(hosts.home("h2").resolve(".cache/hawser/sent"))
        .isDirectoryRecursivelyContaining("glob:**/hawser-engine.jar");
  }

  @Test
  void hostsMayBeUnlikeMachines() throws Exception {
    Launch job =
        run("--host h1,h2")
            .onMachines("s390x i686", "-cp", Launch.PROGRAMS, OtherJobs.class.getName(), "any");
    assertThat(job.finish().clean().lines())
        .containsExactlyInAnyOrder("[any] is 0, sum 1", "[any] is 1, sum 1");
  }

  @Test
  void aProcessGetsItsPlaceTheUsersVariablesAndItsHostsOwn() throws Exception {
    Result result =
        run("--host h1:2,h2 --map-by node --tag-output -x GIVEN=1")
            .script("echo $(hostname) $GIVEN \"$INHERITED\" $HOME")
            .environment("INHERITED", "a  b")
            .finish();
    assertThat(result.clean().lines())
        .containsExactlyInAnyOrder(
            "[0] h1 1 a  b " + hosts.home("h1"),
            "[1] h2 1 a  b " + hosts.home("h2"),
            "[2] h1 1 a  b " + hosts.home("h1"));
  }

  @Test
  void theSecretIsOnNoCommandLineAndCtrlCReachesEveryProcess() throws Exception {
    String script = "trap 'echo bye; exit' TERM; echo $HAWSER_SECRET; sleep 999 & wait";
    try (RunningJob job = run("--host h1,h2").script(script).inOwnSession().start()) {
      job.awaitLines(2);
      String secret = job.out().lines().findFirst().orElseThrow();
      assertThat(secret).hasSize(64);
      assertThat(ProcessHandle.allProcesses())
          .noneMatch(process -> Processes.read(process, "cmdline").contains(secret));
      Path files = cluster.jobFolderOn("h2");
      Processes.signal("INT", -job.pid());
      assertThat(job.finish().exited(130).lines()).containsExactly(secret, secret, "bye", "bye");
      assertThat(files).doesNotExist();
    }
  }

  @Test
  void agentsCleanUpAfterALauncherThatWasKilledWithoutWaitingForTheTimeOut() throws Exception {
    Launch launch = run("--host h1,h2 --failure-timeout 600").script("echo up; sleep 999");
    try (RunningJob job = launch.start()) {
      job.awaitLines(2);
      Path files = cluster.jobFolderOn("h1");
      Processes.signal("KILL", job.pid());
      cluster.awaitNothingLeft();
      job.finishAfterCleanUp();
      assertThat(files).doesNotExist();
    }
  }

  @Test
  void aRanksExitCodeIsTheJobsAndItsHostIsNamed() throws Exception {
    Result result =
        run("--host h1,h2").script("[ $HAWSER_RANK = 0 ] || exit 7; sleep 999").finish();
    assertThat(result.complaint(7)).contains("rank 1 on h2 exited with code 7");
  }

  /** The reader stalls for longer than the time-out, with every queue on the way full. */
  @Test
  void inputReachesTwinsAndASlowReaderLosesNeitherOutputNorHosts() throws Exception {
    String line =
        "seq 500000 | \"$@\" | { read -r first; %s; echo $first; cat; } | cksum; seq 500000 | cksum"
            .formatted(Delay.millisInShell(5000));
    Result result =
        Launch.shell(line)
            .with("sh")
            .with(hosts.on("head").toArray())
            .with(Launch.HAWSER, "run", "--launch-agent", ssh.launchAgent())
            .with((Object[]) (ThreeHosts.TIMEOUT + "-np 1 --replicas 2 -H h1,h2 cat").split(" "))
            .finish()
            .clean();
    assertThat(result.lines()).hasSize(2).containsOnly(result.lines().getLast());
  }

  @Test
  void withoutARouteToTheLauncherAgentsStayOnSshsChannel() throws Exception {
    cluster.filter("head", "tcp dport 7000-7009 drop");
    String text = IntStream.range(0, 100_000).mapToObj(i -> i + "\n").collect(Collectors.joining());
    // The job outlasts both the agent's attempt to call and the time-out.
    String script = "cat; " + Delay.millisInShell(5000);
    try (RunningJob job =
        run(ThreeHosts.TIMEOUT + "--ports 7000-7009 -H h2").script(script).start()) {
      job.input().write(text.getBytes(US_ASCII));
      assertThat(job.finish().clean().out()).isEqualTo(text);
    } finally {
      cluster.clearFilter("head");
    }
  }

  @Test
  void theSharedFilePointerIsOneAcrossHosts() throws Exception {
    Path file = folder.resolve("lines");
    run("--host h1,h2 --replicas 2").program(Appender.class, file, 50).finish().clean();
    assertThat(Files.readAllLines(file))
        .hasSize(100)
        .doesNotHaveDuplicates()
        .allMatch(line -> line.matches("h[12] \\d+"));
    assertThat(folder.toFile().list()).containsExactly("lines");
  }

  @Test
  void aSpawnedJobIsInReachOfParentsOnOtherHosts() throws Exception {
    assertThat(run("--host h2,h1").program(Spreader.class).finish().clean().lines())
        .containsExactly("h2 heard 0", "h2 heard 1");
  }

  @Test
  void aJobWithReplicasSpawnsOneOnTheHostsOfItsRoot() throws Exception {
    Launch launch = run("-np 1 --replicas 2 --host h2,h1").program(Spreader.class);
    assertThat(launch.finish().clean().lines()).containsExactly("h2 heard 0");
  }

  @Test
  void aRefusedLoginIsNamed() throws Exception {
    Result result = runFrom("head", ssh.refusedLaunchAgent(), "--host h1,h2 true").finish();
    assertThat(result.complaint(1)).matches("hawser: cannot start on host h[12]: .*denied.*");
  }

  @Test
  void anUnknownHostIsNamed() throws Exception {
    assertThat(run("--host h1,nowhere true").finish().complaint(1))
        .contains("host nowhere", "Could not resolve");
    cluster.awaitNothingLeft();
  }

  @Test
  void aHostThatIsStillBuildingALibraryIsNotSilent(@TempDir Path folder) throws Exception {
    Path compiler = folder.resolve("cc");
    Files.writeString(
        compiler, "#!/bin/sh\n" + Delay.millisInShell(11_000) + "; echo too slow; exit 1\n");
    assertThat(compiler.toFile().setExecutable(true)).isTrue();
    String agent =
        "sh -c '%s $0 \"export XDG_CACHE_HOME=%s HAWSER_CC=%s; $1\"'"
            .formatted(hosts.launchAgent(), folder, compiler);
    Result result =
        runFrom("head", agent, ThreeHosts.TIMEOUT + "--mpi hawser --host h1 true").finish();
    assertThat(result.exited(1).err()).contains("host h1", "could not build", "too slow");
  }

  @Test
  void aSilentHostIsNamedAtTheDeadline() throws Exception {
    hosts.cutOff("h2");
    try {
      assertThat(run(ThreeHosts.TIMEOUT + "--host h1,h2 true").finish().complaint(1))
          .isEqualTo("hawser: cannot start on host h2: no answer within 10 s");
    } finally {
      hosts.reconnect("h2");
    }
  }

  @Test
  void aHostWithoutAJdkIsNamed() throws Exception {
    // A login from which the usual places of a JDK are hidden.
    String launchAgent =
        """
        sh -c 'shift; exec unshare --mount sh -c "
          for place in %s /usr/lib/jvm /usr/lib64/jvm /usr/java /opt; do
            mount -t tmpfs hidden \\$place 2>/dev/null
          done; HOME=/nowhere $1"' -\
        """
            .formatted(System.getProperty("java.home"));
    assertThat(runFrom("head", launchAgent, "--host h1 true").finish().complaint(1))
        .contains("cannot start on host h1: found no JDK 25 or newer");
  }

  @Test
  void aProgramOrDirectoryThatAHostLacksIsNamed() throws Exception {
    assertThat(run("--host h2 ./build").finish().complaint(1))
        .contains("cannot start on host h2: no such program: ", "/build");
    assertThat(run("--host h2 -wdir examples true").finish().complaint(1))
        .contains("cannot start on host h2: no such directory: ", "/examples");
    String command = "cd examples && \"$@\" run --launch-agent \"$AGENT\" --host h2 pwd";
    Launch elsewhere =
        Launch.command(hosts.on("head").toArray())
            .with("sh", "-c", command, "-", Launch.HAWSER)
            .environment("AGENT", ssh.launchAgent());
    assertThat(elsewhere.finish().complaint(1)).contains("h2: no such directory", "-wdir");
  }

  @Test
  void aHostWithAnotherVersionOfTheExecutableIsNamed() throws Exception {
    Path app = Files.writeString(folder.resolve("app"), "#!/bin/sh\necho new\n");
    assertThat(app.toFile().setExecutable(true)).isTrue();
    assertThat(run("--host h1,h2 " + app).finish().clean().lines()).containsExactly("new", "new");
    hosts.hide("h2", folder);
    hosts.run("h2", "echo 'echo old' >%1$s; chmod +x %1$s".formatted(app));
    Result stale = run("--host h1,h2 " + app).finish();
    hosts.run("h2", "umount " + folder);
    assertThat(stale.complaint(1)).contains("host h2: " + app + " is not the same");
    assertThat(stale.out()).isEmpty();
  }

  @Test
  void aBadHostfileLineIsNamed() throws Exception {
    Path file = Files.writeString(folder.resolve("hosts"), "h1\nh2 slots=two\n");
    assertThat(run("--hostfile " + file + " true").finish().complaint(2))
        .contains("hosts line 2: slots must be a number");
  }
}
