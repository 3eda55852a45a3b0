package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.system.programs.ClockFailover;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Twins on two hosts, of which one has been up a day longer. */
class ClockFailoverTest {
  private static final String A_DAY_OLDER = "unshare --time --fork --monotonic 86400 ";

  @ParameterizedTest
  @ValueSource(strings = {"h1", "h2"})
  void wtimeKeepsItsPace(String older, @TempDir Path folder) throws Exception {
    Result probe = Launch.shell(A_DAY_OLDER + "true").finish();
    assumeTrue(probe.exitCode() == 0, "needs root and time namespaces: " + probe.err());
    try (ThreeHosts cluster = new ThreeHosts()) {
      String agent = cluster.hosts.launchAgent() + " \"$@\"";
      Path script =
          Files.writeString(
              folder.resolve("agent"),
              "[ \"$1\" != %s ] || exec %s\nexec %s\n"
                  .formatted(older, A_DAY_OLDER + agent, agent));
      Result result =
          Launch.command(cluster.hosts.on("head").toArray())
              .with(Launch.HAWSER, "run", "--launch-agent", "sh " + script, "--host", "h1,h2")
              .with("-np", 1, "--replicas", 2)
              .program(ClockFailover.class)
              .finish();
      assertThat(result.complaint(0)).contains("rank 0 replica 0");
      assertThat(result.lines().stream().map(Double::valueOf))
          .hasSize(2)
          .allSatisfy(
              step -> assertThat(step).isBetween(ClockFailover.STEP_MILLIS * 0.9e-3, 600.0));
    }
  }
}
