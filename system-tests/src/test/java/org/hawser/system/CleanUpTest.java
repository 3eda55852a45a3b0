package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.hawser.system.programs.Ending;
import org.hawser.system.programs.Ending.Way;
import org.hawser.system.programs.Processes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The hard cases of leaving nothing behind, which {@link RunningJob} checks after every test. */
class CleanUpTest {
  /** Leaves a child, an orphan in a session of its own, and a child without an environment. */
  private static final String UNTIDY =
      """
      sleep 999 &
      (setsid sleep 999 &)
      env -i SYSTEM_TEST_RUN="$SYSTEM_TEST_RUN" sleep 999 &
      echo ready
      wait
      """;

  /** A launcher that leads a process group and heeds SIGINT, as one started at a prompt does. */
  private static Launch asAtAPrompt() {
    return Launch.command("setsid", "env", "--default-signal", Launch.HAWSER, "run");
  }

  @ParameterizedTest(name = "{0}, to the whole group: {1}")
  @CsvSource({"INT, true, 130", "INT, false, 130", "TERM, false, 143", "HUP, true, 129"})
  void anInterruptIsNoLossOfReplicas(String signal, boolean toGroup, int exitCode)
      throws Exception {
    Launch launch = asAtAPrompt().with("-np", 2, "--replicas", 2).program(Ending.class, Way.HANG);
    try (RunningJob job = launch.start()) {
      job.awaitLines(2);
      Processes.signal(signal, toGroup ? -job.pid() : job.pid());
      assertThat(job.finish().exited(exitCode).err()).isEmpty();
    }
  }

  @ParameterizedTest(name = "to the whole group: {0}")
  @ValueSource(booleans = {false, true})
  void aKilledLauncherLeavesNothing(boolean toGroup) throws Exception {
    Launch launch =
        asAtAPrompt()
            .with("-np", 2, "--replicas", 2)
            .program(Ending.class, Way.HANG)
            .with(":", "-np", 1)
            .script(UNTIDY);
    try (RunningJob job = launch.start()) {
      job.awaitLines(1);
      ProcessHandle stopped = job.awaitProcess(1, 1);
      job.await("MPI.Init", () -> Processes.read(stopped, "maps").contains(".memory"));
      List<Path> memories =
          Pattern.compile("/\\S*/hawser-\\w+\\.(memory|journals)")
              .matcher(Processes.read(stopped, "maps"))
              .results()
              .map(name -> Path.of(name.group()))
              .toList();
      Path directory = Path.of(Processes.variable(stopped, "HAWSER_CONTROL")).getParent();
      Processes.signal("STOP", stopped.pid());
      Processes.signal("STOP", job.awaitProcess(2, 0).pid());
      Processes.signal("KILL", toGroup ? -job.pid() : job.pid());
      job.finishAfterCleanUp().exited(137);
      assertThat(directory).doesNotExist();
      assertThat(memories).isNotEmpty().allSatisfy(memory -> assertThat(memory).doesNotExist());
    }
  }

  @Test
  void theMemoryOfJavaRanksHasNoNameToLeave() throws Exception {
    try (RunningJob job = Launch.run("-np 2").program(Ending.class, Way.HANG).start()) {
      ProcessHandle rank = job.awaitProcess(1, 0);
      job.await("MPI.Init", () -> Processes.read(rank, "maps").contains(".memory"));
      assertThat(Processes.read(rank, "maps")).containsPattern("/hawser-.*memory \\(deleted\\)");
    }
  }

  @Test
  void aLauncherKilledWhileItStartsProcessesLeavesNone() throws Exception {
    try (RunningJob job = Launch.run("-np 200 sleep 999").start()) {
      job.awaitProcess(0, 0);
      Processes.signal("KILL", job.pid());
      job.finishAfterCleanUp().exited(137);
    }
  }

  @Test
  @Tag("quick")
  void aFailureTakesTheOtherRanksDescendantsAlong() throws Exception {
    try (RunningJob job = Launch.run("-np 1").script("read x").with(":").script(UNTIDY).start()) {
      job.awaitLines(1);
      assertThat(job.finish().complaint(1)).contains("rank 0 exited with code 1");
    }
  }

  @Test
  void aChildThatOutlivesItsRankDoesNotKeepTheJobWaiting() throws Exception {
    // The rank ends once the child has spoken, and has turned to the rank's own output.
    String script = "exec 3>&1; echo $(sh -c 'echo done; exec sleep 999 >&3' &)";
    Result result = Launch.run("-np 2 --replicas 2").script(script).finish();
    assertThat(result.clean().lines()).containsExactly("done", "done");
  }
}
