package org.hawser.system.cluster;

import java.nio.file.Files;
import java.nio.file.Path;

/** A private OpenSSH server on each test host, with keys made for it. They end with the hosts. */
public final class SshServers {
  private final TestHosts hosts;
  private final Path folder;

  private SshServers(TestHosts hosts, Path folder) {
    this.hosts = hosts;
    this.folder = folder;
  }

  /** Skips the test unless OpenSSH is installed. */
  public static SshServers start(TestHosts hosts) throws Exception {
    TestHosts.assumeInstalled("sshd", "ssh", "ssh-keygen");
    SshServers servers =
        new SshServers(hosts, Files.createDirectory(hosts.folder().resolve("ssh")));
    servers.configure();
    for (String host : hosts.names()) {
      servers.startOn(host);
    }
    return servers;
  }

  private void configure() throws Exception {
    hosts.run(
        hosts.names().getFirst(),
        """
        cd %s
        for key in host user stranger; do ssh-keygen -q -t ed25519 -N '' -C test -f $key; done
        echo "* $(cat host.pub)" >known_hosts
        """
            .formatted(folder));
    Files.writeString(
        folder.resolve("sshd_config"),
        """
        HostKey %1$s/host
        AuthorizedKeysFile %1$s/user.pub
        AuthenticationMethods publickey
        PermitRootLogin prohibit-password
        PermitUserRC no
        PidFile none
        # The keys are under /tmp, which anybody may write to.
        StrictModes no
        """
            .formatted(folder));
    Files.writeString(
        folder.resolve("ssh_config"),
        """
        BatchMode yes
        IdentitiesOnly yes
        IdentityAgent none
        UserKnownHostsFile %s/known_hosts
        GlobalKnownHostsFile /dev/null
        StrictHostKeyChecking yes
        # The default takes a tenth of a second longer.
        KexAlgorithms curve25519-sha256
        """
            .formatted(folder));
  }

  /** Starts a host's server: again, after everything there was killed. */
  public void startOn(String host) throws Exception {
    Path log = folder.resolve(host + ".log");
    Files.writeString(log, "");
    hosts.run(host, "mkdir -p /run/sshd");
    hosts.startDaemon(
        host,
        ("\"$(command -v sshd)\" -D -e -f %s/sshd_config"
                + " -o \"SetEnv HOME=%s HAWSER_LAUNCHER_OPTIONS='$HAWSER_LAUNCHER_OPTIONS'\"")
            .formatted(folder, hosts.home(host)),
        log);
    TestHosts.await("sshd on " + host, log, () -> Files.readString(log).contains("listening"));
  }

  /** For {@code --launch-agent}, in a command that runs on one of the hosts. */
  public String launchAgent() {
    return sshWith("user");
  }

  /** The same with a key that no host accepts. */
  public String refusedLaunchAgent() {
    return sshWith("stranger");
  }

  private String sshWith(String key) {
    return "ssh -F " + folder.resolve("ssh_config") + " -i " + folder.resolve(key);
  }
}
