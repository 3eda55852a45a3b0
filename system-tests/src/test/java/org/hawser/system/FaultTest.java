package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Struck;
import org.hawser.system.programs.Struck.Instant;
import org.hawser.system.programs.Workload;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replicas are killed and stopped by real signals, and the job's output is as if they were not. */
@Isolated("with so short a time-out, load could cost a replica")
class FaultTest {
  private static final int RANKS = 3;

  @ParameterizedTest(name = "{1} of {2} {0} with {3}")
  @CsvSource({
    "BEFORE_INIT, KILL, 0.0, --replicas 2",
    "BEFORE_INIT, STOP, 1.1, --replicas 2",
    "BEFORE_INIT, STOP, 0.0, --replicas 2",
    "AFTER_INIT, KILL, 1.1, --replicas 2",
    "AFTER_INIT, STOP, 0.0, --replicas 2",
    "IN_LARGE_MESSAGE, KILL, 0.0, --replicas 2",
    "IN_LARGE_MESSAGE, KILL, 1.1, --replicas 2",
    "IN_LARGE_MESSAGE, STOP, 0.1, --replicas 2",
    "IN_LARGE_MESSAGE, STOP, 1.0, --replicas 2",
    "IN_LARGE_MESSAGE, KILL, 0.0, --replicate 0",
    "IN_COLLECTIVE, KILL, 0.0, --replicas 2",
    "IN_COLLECTIVE, STOP, 1.1, --replicas 2",
    "IN_COLLECTIVE, KILL, 1.0, --replicate 1",
    "IN_COLLECTIVE, KILL, 0.1, --replicas 3",
    "IN_RECOVERY, KILL, 0.0 1.1, --replicas 2",
    "IN_RECOVERY, STOP, 1.0 0.0, --replicas 2",
    "IN_RECOVERY, KILL, 0.0 0.1 1.2 1.0, --replicas 3",
    "IN_RECOVERY, KILL, 0.2 0.0 1.1, --replicas 3 --replicate 0-1",
    "IN_FINALIZE, KILL, 0.0, --replicas 2",
    "IN_FINALIZE, STOP, 1.1, --replicas 2",
    "AFTER_FINALIZE, KILL, 0.1, --replicas 2",
    "AFTER_FINALIZE, STOP, 1.1, --replicas 2",
  })
  void theJobSurvives(Instant instant, String signal, String victims, String replication)
      throws Exception {
    boolean stops = signal.equals("STOP");
    Result result =
        Launch.run("-np " + RANKS + " " + replication + (stops ? " --failure-timeout 1" : ""))
            .with("--no-replace") // The program waits until it finds no victim.
            .programWithAssertions(Struck.class, instant, signal)
            .with((Object[]) victims.split(" "))
            .finish();
    WorkloadOutput.check(result, RANKS, Struck.ROUNDS);
    String cause = stops ? "was silent for 1 s and was given up" : "was killed by SIGKILL";
    List<String> notices =
        Stream.of(victims.split(" "))
            .map(victim -> "rank " + victim.replace(".", " replica "))
            .map(name -> "hawser: lost a replica: " + name + " " + cause + "; the job goes on")
            .toList();
    assertThat(result.errorLines()).containsExactlyInAnyOrderElementsOf(notices);
  }

  @ParameterizedTest
  @CsvSource({"--replicas 1", "--replicas 3 --check-twins", "--replicate 1"})
  void withoutFaultsNothingIsSaid(String replication) throws Exception {
    Result result =
        Launch.run("-np 3 " + replication)
            .programWithAssertions(Workload.class, 30, true, 0)
            .finish();
    WorkloadOutput.check(result.clean(), 3, 30);
  }

  /** Each pause is longer than the failure time-out. */
  @Test
  void nobodyIsGivenUpWhenTheLauncherOrAWholeRankPauses() throws Exception {
    Launch launch = Launch.run("-np 2 --replicate 0 --failure-timeout 1");
    try (RunningJob job = launch.programWithAssertions(Workload.class, 100, true, 10).start()) {
      job.awaitLines(2);
      long[] all = {
        job.awaitProcess(0, 0).pid(), job.awaitProcess(0, 1).pid(), job.awaitProcess(1, 0).pid()
      };
      pause(all);
      pause(job.pid());
      WorkloadOutput.check(job.finish().clean(), 2, 100);
    }
  }

  private static void pause(long... pids) throws Exception {
    for (long pid : pids) {
      Processes.signal("STOP", pid);
    }
    Delay.millis(1500);
    for (long pid : pids) {
      Processes.signal("CONT", pid);
    }
  }
}
