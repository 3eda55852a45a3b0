package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Warned;
import org.hawser.system.programs.Workload;
import org.hawser.system.time.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signals that warn a job, or end it with time to save its work. */
class SignalsTest {
  private static final Map<String, Integer> NUMBERS = Map.of("USR1", 10, "USR2", 12, "TERM", 15);

  /** Each of two ranks has seen it once. */
  static void assertSaved(Result result, String signal) {
    assertThat(result.lines())
        .as("%s", result)
        .contains(
            "rank 0 saved after signal %s, seen 1".formatted(NUMBERS.get(signal)),
            "rank 1 saved after signal %s, seen 1".formatted(NUMBERS.get(signal)));
  }

  private static Launch warned(String options, String language) throws Exception {
    Launch launch = Launch.run("-np 2 " + options);
    return switch (language) {
      case "c" -> launch.with(CPrograms.own("warned"));
      case "script" -> launch.with("--mpi", "hawser").script(CPrograms.own("warned") + "; true");
      default -> launch.programWithAssertions(Warned.class);
    };
  }

  @ParameterizedTest
  @CsvSource({
    "USR1, launcher, c,      1",
    "USR2, group,    c,      1",
    "TERM, launcher, c,      2",
    "USR1, twin,     c,      2",
    "USR2, launcher, java,   1",
    "USR1, group,    java,   2",
    "TERM, launcher, java,   2",
    "USR1, launcher, script, 1",
    "TERM, group,    script, 1",
  })
  void eachRankSeesASignalOnceAndHasTimeToSave(
      String signal, String target, String language, int replicas) throws Exception {
    try (RunningJob job = warned("--replicas " + replicas, language).inOwnSession().start()) {
      job.awaitLines(2);
      if (target.equals("twin")) {
        Processes.signal(signal, job.awaitProcess(0, 1).pid());
        Processes.signal(signal, job.awaitProcess(1, 0).pid());
      } else {
        Processes.signal(signal, target.equals("group") ? -job.pid() : job.pid());
      }
      Result result = job.finish().exited(signal.equals("TERM") ? 143 : 0);
      assertSaved(result, signal);
      assertThat(result.err()).isEmpty();
    }
  }

  /** Of so many helpers, one would otherwise be signalled before its script. */
  @Test
  void aScriptIsSignalledBeforeItsHelpers() throws Exception {
    String script =
        "trap 'echo bye; exit' TERM; sleep 999 & first=$!;"
            + " for i in $(seq 60); do sleep 999 & done; echo up; wait $first";
    try (RunningJob job = Launch.run("-np 4").script(script).start()) {
      job.awaitLines(4);
      Processes.signal("TERM", job.pid());
      assertThat(job.finish().exited(143).lines()).filteredOn("bye"::equals).hasSize(4);
    }
  }

  @Test
  void aHandlerRunsAlsoWhileItsRankWaitsAndAfterAnotherHasExited() throws Exception {
    try (RunningJob job =
        Launch.run("-np 2 --replicas 2").with(CPrograms.own("warned"), "waits").start()) {
      job.awaitLines(2);
      Processes.signal("TERM", job.pid());
      assertThat(job.finish().exited(143).lines())
          .containsOnlyOnce("rank 0 saved after signal 15", "rank 1 saved after signal 15");
    }
  }

  @Test
  void theGraceEndsInTimeOrAtASecondInterrupt() throws Exception {
    String deaf = "trap 'echo told' TERM; echo ready; " + Await.inShell("false") + " 2>/dev/null";
    try (RunningJob brief = Launch.run("-np 1 --grace 1").script(deaf).start();
        RunningJob endless = Launch.run("-np 1 --grace 9999").script(deaf).inOwnSession().start()) {
      for (RunningJob job : List.of(brief, endless)) {
        job.awaitLines(1);
        Processes.signal("TERM", job.pid());
      }
      assertThat(brief.finish().exited(143).lines()).containsExactly("ready", "told");
      endless.awaitLines(2);
      assertThat(endless.isAlive()).isTrue();
      Processes.signal("INT", endless.pid());
      endless.finish().exited(143);
    }
  }

  @Test
  void aRankWithoutAHandlerDiesOfTheSignal() throws Exception {
    try (RunningJob job = Launch.run("-np 1").script("echo ready; exec sleep 999").start()) {
      job.awaitLines(1);
      Processes.signal("USR1", job.pid());
      assertThat(job.finish().complaint(138)).contains("rank 0 was killed by SIGUSR1");
    }
  }

  @Test
  void aHostThatShutsDownDoesNotEndAJobThatCanDoWithoutIt() throws Exception {
    try (ThreeHosts cluster = new ThreeHosts();
        RunningJob job =
            Launch.command(cluster.hosts.on("head").toArray())
                .with(Launch.HAWSER, "run", "--launch-agent", cluster.hosts.launchAgent())
                .with("--host", "h1,h2", "--replicas", 2)
                .programWithAssertions(Workload.class, 100, true, 10)
                .start()) {
      job.awaitLines(10);
      cluster.hawserOn("h2").forEach(ProcessHandle::destroy);
      Result result = job.finish();
      WorkloadOutput.check(result, 2, 100);
      assertThat(result.errorLines()).hasSize(2).allMatch(line -> line.contains("on h2"));
    }
  }
}
