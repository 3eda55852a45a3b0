package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.hawser.system.programs.Readings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each program sends all that it has read, so a job whose twins disagree fails. */
class ClocksAndRandomnessTest {
  private static final String TWINS = "-np 2 --replicas 2 --check-twins";

  @TempDir Path folder;

  private final long startSeconds = Instant.now().getEpochSecond();
  private final List<String> lines = new ArrayList<>();

  private void collect(Launch launch) throws Exception {
    lines.addAll(launch.in(folder).finish().clean().lines());
  }

  private List<String> values(String kind) {
    return lines.stream()
        .filter(line -> line.startsWith(kind + " "))
        .map(line -> line.substring(kind.length() + 1))
        .toList();
  }

  /** No draw of any rank or run repeats, and the time of day is the true one. */
  private void assertDraws(int count) {
    assertThat(values("random")).hasSize(count).doesNotHaveDuplicates();
    assertThat(values("seconds").stream().map(Long::valueOf))
        .isNotEmpty()
        .allSatisfy(
            time -> assertThat(time).isBetween(startSeconds, Instant.now().getEpochSecond()));
  }

  @Test
  void javaTwinsAgree() throws Exception {
    // With this path the JDK's launcher starts itself a second time.
    String libraries = folder + ":" + Path.of(System.getProperty("java.home"), "lib", "server");
    collect(Launch.run(TWINS).with("-x", "LD_LIBRARY_PATH=" + libraries).program(Readings.class));
    Launch withStats = Launch.run(TWINS + " --stats --link tcp").program(Readings.class);
    lines.addAll(withStats.in(folder).finish().exited(0).lines());
    assertDraws(2 * 2 * 27);
    assertThat(values("order").stream().distinct()).hasSizeGreaterThan(1);
  }

  @Test
  void cTwinsAgree() throws Exception {
    for (String link : List.of("", " --link tcp")) {
      collect(Launch.run(TWINS + link).with(CPrograms.own("readings"), "own"));
    }
    assertDraws(2 * 2 * 16);
  }

  @Test
  void twinsInOtherLanguagesAgree() throws Exception {
    Path python = Path.of("/usr/bin/python3");
    assumeTrue(Files.isExecutable(python), "needs " + python);
    collect(
        Launch.run(TWINS)
            .script("{ \"$1\" && \"$2\" && \"$3\" \"$4\"; } | \"$0\" input")
            .with(CPrograms.own("readings"))
            .with(CPrograms.build("readings.c++", "g++", "readings.cpp"))
            .with(CPrograms.build("readings.fortran", "gfortran", "readings.f90"))
            .with(python, CPrograms.SOURCES.resolve("readings.py")));
    assertDraws(2 * 4);
  }

  @Test
  void clocksGoOnThroughAKill() throws Exception {
    assertClocksGoOn(Launch.run(TWINS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost\n127.0.0.2 launch=ssh", "127.0.0.2 launch=ssh\nlocalhost"})
  void clocksGoOnOnAHostOfAnotherUptime(String hosts) throws Exception {
    String later = "unshare --time --monotonic 1000000 --boottime 1000000 ";
    Result probe = Launch.shell(later + "true").finish();
    assumeTrue(probe.exitCode() == 0, "needs root and time namespaces: " + probe.err());
    Path agent = Files.writeString(folder.resolve("agent"), "exec " + later + "sh -c \"$2\"");
    Path hostfile = Files.writeString(folder.resolve("hosts"), hosts);
    assertClocksGoOn(
        Launch.run(TWINS + " --interfaces lo --map-by node")
            .with("--launch-agent", "sh " + agent, "--hostfile", hostfile));
  }

  private void assertClocksGoOn(Launch launch) throws Exception {
    Result result = launch.with(CPrograms.own("readings"), "failover").in(folder).finish();
    assertThat(result.complaint(0)).contains("rank 0 replica 0");
    assertThat(result.lines()).containsExactly("went on", "went on");
  }
}
