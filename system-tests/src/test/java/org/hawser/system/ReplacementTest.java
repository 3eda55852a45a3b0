package org.hawser.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.hawser.system.programs.Workload;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lost replicas on one host are replaced by copies of their twins. */
class ReplacementTest {
  private static final int KILLS = 50;

  /** With {@code -Dwhole=true} the examples get as many as the C program. */
  private static final int KILLS_OF_EXAMPLES = Boolean.getBoolean("whole") ? KILLS : 10;

  @TempDir Path folder;
  private JobEvents events;

  @BeforeEach
  void prepare() throws IOException {
    events = new JobEvents(folder);
  }

  private Launch run(String options) {
    return Launch.run(options).with("--events", events.file).in(folder);
  }

  private static void assertOnlyKills(Result result, int kills) {
    assertThat(result.exited(0).errorLines())
        .as("%s", result)
        .hasSize(kills)
        .allMatch(line -> line.contains("was killed by SIGKILL"));
  }

  private record Survivor(int size, Result result) {}

  /** A machine that finishes an example before the last kill gets one of twice the size. */
  private Survivor outlastKills(int firstSize, IntFunction<Object[]> program) throws Exception {
    for (int size = firstSize; ; size *= 2) {
      prepare();
      try (RunningJob job = run("-np 2 --replicas 2").with(program.apply(size)).start()) {
        events.await(job, "init", 4);
        int kills = events.killTwinsInTurn(job, 0, KILLS_OF_EXAMPLES);
        Result result = job.finish().exited(0);
        if (kills == KILLS_OF_EXAMPLES) {
          assertOnlyKills(result, kills);
          return new Survivor(size, result);
        }
        assertThat(result.err()).doesNotContain("replaced");
        assertThat(size).as("after %d kills: %s", kills, result).isLessThan(32 * firstSize);
      }
    }
  }

  @Test
  void heatSurvivesKillsInTurn() throws Exception {
    Path heat = Launch.CHECKOUT.resolve("examples/Heat.java");
    Survivor survivor =
        outlastKills(
            400 * KILLS_OF_EXAMPLES, steps -> new Object[] {heat, 100, steps, "killed.csv"});
    Result plain =
        Launch.run("-np 1").with(heat, 100, survivor.size(), "plain.csv").in(folder).finish();
    assertThat(survivor.result().out()).isEqualTo(plain.clean().out());
    assertThat(folder.resolve("killed.csv")).hasSameBinaryContentAs(folder.resolve("plain.csv"));
  }

  @Test
  void theTaskFarmSurvivesKillsInTurn() throws Exception {
    Path farm = Launch.CHECKOUT.resolve("examples/TaskFarm.java");
    Survivor survivor =
        outlastKills(2_000_000 + 200_000 * KILLS_OF_EXAMPLES, limit -> new Object[] {farm, limit});
    int limit = survivor.size();
    BitSet composite = new BitSet();
    for (int n = 2; n * n < limit; n = composite.nextClearBit(n + 1)) {
      for (int multiple = n * n; multiple < limit; multiple += n) {
        composite.set(multiple);
      }
    }
    assertThat(survivor.result().lines())
        .containsExactly(limit - 2 - composite.cardinality() + " primes below " + limit);
  }

  @Test
  void aCProgramThatWritesFilesAndReadsItsInputSurvivesFiftyKills() throws Exception {
    Ledger ledger = new Ledger(folder);
    try (RunningJob job = ledger.in(run("--replicas 2")).with("reads").start()) {
      job.input().write("first\nsecond\n".getBytes(UTF_8));
      job.input().flush();
      Ledger.awaitRounds(job);
      assertThat(events.killTwinsInTurn(job, 0, KILLS)).isEqualTo(KILLS);
      job.input().write("third\n".getBytes(UTF_8));
      Result result = ledger.finish(job);
      assertOnlyKills(result, KILLS);
      assertThat(result.lines())
          .startsWith("0")
          .containsSubsequence("4", "first", "5")
          .endsWith("second", "third");
    }
  }

  @Test
  void statusStatisticsAndTheTraceShowCopies() throws Exception {
    try (RunningJob job =
        run("-np 2 --replicas 3 --stats --trace trace.html")
            .programWithAssertions(Workload.class, 100, true, 5)
            .start()) {
      job.awaitLines(10);
      events.killTwinsInTurn(job, 1, 3);
      assertThat(
              Launch.command("env", "TMPDIR=" + job.temporaryFiles(), Launch.HAWSER, "status")
                  .finish()
                  .clean()
                  .out())
          .contains("replaced so far: 3");
      Result result = job.finish();
      WorkloadOutput.check(result, 2, 100);
      assertThat(result.err()).contains("3 lost, of 9", "replacements: 3");
      assertThat(folder.resolve("trace.html")).content().contains("replaced");
    }
  }

  @Test
  void aReplicaThatKeepsDyingIsGivenUp() throws Exception {
    Ledger ledger = new Ledger(folder);
    try (RunningJob job = ledger.in(run("--replicas 2")).start()) {
      Ledger.awaitRounds(job);
      for (int copies = 0; copies <= 8; copies++) {
        events.await(job, "process-replaced", copies);
        events.kill(events.holder(1, 1).orElseThrow());
      }
      job.await(
          "the limit",
          () ->
              job.err()
                  .contains(
                      "rank 1 replica 1 is not replaced, since it has been lost again after each of 8 replacements"));
      ledger.finish(job);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -XX:+UseZGC  | uses ZGC
          --no-replace | ''
          """)
  void withoutACopyTheJobRunsOn(String option, String why) throws Exception {
    try (RunningJob job =
        run("-np 2 --replicas 2").with(option).program(Workload.class, 100, true, 5).start()) {
      job.awaitLines(4);
      events.kill(events.holder(0, 0).orElseThrow());
      job.await("the refusal", () -> job.err().contains(why));
      Result result = job.finish();
      WorkloadOutput.check(result, 2, 100);
      assertThat(result.errorLines()).hasSize(why.isEmpty() ? 1 : 2);
      assertThat(events.of("process-replaced")).isEmpty();
    }
  }
}
