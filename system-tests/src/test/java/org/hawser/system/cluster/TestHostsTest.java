package org.hawser.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The faults that other tests rely on are real. */
class TestHostsTest {
  private static final String TIMED_OUT = "124\n";

  @AutoClose private static TestHosts hosts;
  private static SshServers ssh;

  @BeforeAll
  static void startHosts() throws Exception {
    hosts = TestHosts.start("h1", "h2");
    ssh = SshServers.start(hosts);
  }

  private static String login(String command) throws Exception {
    return hosts.run("h1", ssh.launchAgent() + " h2 '" + command + "'");
  }

  private static String connect(String from, String address) throws Exception {
    return hosts.run(from, "timeout 0.5 bash -c ': </dev/tcp/" + address + "/22' || echo $?");
  }

  @Test
  void bothLaunchAgentsReachTheHostAndAStrangerDoesNot() throws Exception {
    String expected = "h2 " + hosts.home("h2") + "\n";
    assertThat(login("echo $(hostname) $HOME")).isEqualTo(expected);
    assertThat(hosts.run("h1", hosts.launchAgent() + " h2 'echo $(hostname) $HOME'"))
        .isEqualTo(expected);
    assertThat(hosts.run("h1", "! " + ssh.refusedLaunchAgent() + " h2 true"))
        .contains("Permission denied");
  }

  @Test
  void aHostThatIsCutOffIsSilent() throws Exception {
    hosts.cutOff("h2");
    String outcome = connect("h1", "h2");
    hosts.reconnect("h2");
    assertThat(outcome).isEqualTo(TIMED_OUT);
    assertThat(login("hostname")).isEqualTo("h2\n");
  }

  @Test
  void dockersAddressIsSilentFromAnotherHost() throws Exception {
    hosts.addDockerBridge("h2");
    assertThat(hosts.run("h2", "ip -brief address")).contains(TestHosts.DOCKER_ADDRESS);
    assertThat(connect("h1", TestHosts.DOCKER_ADDRESS)).isEqualTo(TIMED_OUT);
  }

  @Test
  void aDirectoryIsHiddenFromOneHostOnly(@TempDir Path directory) throws Exception {
    Files.createFile(directory.resolve("file"));
    hosts.hide("h2", directory);
    assertThat(login("ls " + directory)).isEmpty();
    assertThat(hosts.run("h1", "ls " + directory)).isEqualTo("file\n");
  }

  @Test
  void killingOneHostSparesTheOther() throws Exception {
    hosts.killEverythingOn("h2");
    List<ProcessHandle> left = hosts.processesOn("h2");
    ssh.startOn("h2");
    assertThat(left).isEmpty();
    assertThat(hosts.processesOn("h1")).isNotEmpty();
    assertThat(login("hostname")).isEqualTo("h2\n");
  }

  @Test
  void slurmRunsBesideOtherHostsOfTheSameNamesAndLeavesNothing() throws Exception {
    List<ProcessHandle> daemons;
    Path folder;
    try (TestHosts others = TestHosts.start("h1", "h2")) {
      SlurmCluster slurm = SlurmCluster.start(others, "h1", "h1", "h2");
      String srun = String.join(" ", slurm.client()) + " srun -N 2 hostname";
      assertThat(others.run("h1", srun).lines()).containsExactlyInAnyOrder("h1", "h2");
      daemons = others.processesOn("h2");
      folder = others.folder();
    }
    // One that has ended but is not yet reaped has no command.
    assertThat(daemons).isNotEmpty().allMatch(daemon -> daemon.info().command().isEmpty());
    assertThat(folder).doesNotExist();
  }
}
