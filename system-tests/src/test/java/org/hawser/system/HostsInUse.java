package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Processes;
import org.hawser.system.time.Await;

/** Test hosts, with what a test may ask about the jobs on them. */
class HostsInUse implements AutoCloseable {
  final TestHosts hosts;

  HostsInUse(TestHosts hosts) {
    this.hosts = hosts;
  }

  /** Whatever Hawser has running on a host. */
  List<ProcessHandle> hawserOn(String host) {
    return hosts.processesOn(host).stream()
        .filter(process ->
            Processes.read(process, "cmdline")
                    .matches("(?s).*(hawser\\.lib|janitor|hawser-agent).*")
                || Processes.variable(process, "HAWSER_RANK") != null)
        .toList();
  }

  List<ProcessHandle> ranksOn(String host) {
    return hosts.processesOn(host).stream()
        .filter(process -> Processes.variable(process, "HAWSER_RANK") != null)
        .toList();
  }

  /** The folder of the job that runs on a host. */
  Path jobFolderOn(String host) {
    return Path.of(Processes.variable(ranksOn(host).getFirst(), "HAWSER_CONTROL")).getParent();
  }

  /** Waits until a rank on the host has a connection to another host's. */
  void awaitTraffic(RunningJob job, String host) throws Exception {
    job.await(
        "traffic on " + host,
        () -> {
          String connections = hosts.run(host, "ss -Htnp state established");
          return ranksOn(host).stream()
              .anyMatch(rank -> connections.contains("pid=" + rank.pid() + ","));
        });
  }

  /** Also removes the job's folder, which a real host would lose as it boots. */
  void crash(String host) throws Exception {
    Path folder = jobFolderOn(host);
    hosts.killEverythingOn(host);
    hosts.run(host, "rm -rf '" + folder + "'");
  }

  /** Filters what reaches a host, until {@link #clearFilter}. */
  void filter(String host, String rule) throws Exception {
    hosts.run(
        host,
        "nft 'table inet test { chain rx { type filter hook input priority 0; %s; }; }'"
            .formatted(rule));
  }

  void clearFilter(String host) throws Exception {
    hosts.run(host, "nft 'add table inet test; delete table inet test'");
  }

  void assertNothingLeft() {
    assertThat(leftOver()).isEmpty();
  }

  /** For agents that the launcher could not wait for. */
  void awaitNothingLeft() throws Exception {
    Await.until("the end of all that Hawser started", () -> leftOver().isEmpty(), this::leftOver);
  }

  private List<String> leftOver() {
    return hosts.names().stream()
        .flatMap(host ->
            hawserOn(host).stream().map(each -> host + ": " + Processes.read(each, "cmdline")))
        .toList();
  }

  @Override
  public void close() throws IOException {
    hosts.close();
  }
}
