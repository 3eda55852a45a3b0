package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.NativePrograms.job;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Ensemble;
import org.hawser.system.programs.Processes;
import org.hawser.system.time.Await;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that drive a runtime, and {@code hawser batch}. */
class ManyJobsTest {
  /** The words of a JVM with the class path that {@code hawser classpath} prints. */
  static Object[] driver() throws Exception {
    String hawser = Launch.command(Launch.HAWSER, "classpath").finish().clean().out().strip();
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return new Object[] {
      java, "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-cp", hawser + ":" + Launch.PROGRAMS
    };
  }

  /** On a host of its own, whose every port and file in shared memory is thus the jobs' doing. */
  @Test
  void fiveHundredMixedJobsEachEndTheirOwnWayAndLeaveNothing() throws Exception {
    try (TestHosts hosts = TestHosts.start("alone")) {
      Launch launch = Launch.command(hosts.on("alone").toArray()).with(driver());
      launch.with(Ensemble.class.getName(), 500, job("mpich"), job("openmpi"));
      assertThat(NativePrograms.onOneHost(launch).finish().clean().lines())
          .containsExactly("500 jobs ended as they should");
      assertThat(hosts.run("alone", "ls -A /dev/shm; ss -Hltux")).isEmpty();
    }
  }

  @Test
  void theJobsOfADriverThatIsKilledEnd(@TempDir Path folder) throws Exception {
    String source =
        """
        import org.hawser.*;
        void main(String[] args) throws Exception {
          HawserRuntime runtime = HawserRuntime.local(4);
          runtime.plainGroup().add(2, ProcessTemplate.of("sleep", "999")).restartUpTo(9).start();
          runtime.mpiGroup().add(2, ProcessTemplate.of(args[0], "hang", "x")).inheritIO().start().join();
        }
        """;
    Path file = Files.writeString(folder.resolve("Driver.java"), source);
    try (RunningJob job =
        NativePrograms.onOneHost(Launch.command(driver()).with(file, job("openmpi"))).start()) {
      job.awaitLines(2);
      String memory =
          Processes.variable(
              job.processes().stream()
                  .filter(process -> Processes.variable(process, "PMIX_RANK") != null)
                  .findAny()
                  .orElseThrow(),
              "OMPI_MCA_btl_vader_backing_directory");
      assertThat(Path.of(memory)).isNotEmptyDirectory();
      Processes.signal("KILL", job.pid());
      job.finishAfterCleanUp().exited(137);
      assertThat(Path.of(memory)).doesNotExist();
    }
  }

  @Test
  void theSweepExampleRuns() throws Exception {
    assertThat(Launch.run("-np 1 examples/Sweep.java 1000 2000").finish().clean().lines())
        .containsExactly(
            ThreeHosts.HEAT_RESULT, ThreeHosts.HEAT_RESULT.replace("1000 steps", "2000 steps"));
  }

  private static Launch batch(Path folder, String jobs, Object... options) throws Exception {
    Files.writeString(folder.resolve("jobs"), jobs);
    return Launch.command(Launch.HAWSER, "batch").with(options).with("jobs").in(folder);
  }

  @Test
  @Tag("quick")
  void aBatchFilesEachJobsOutputAndTellsHowEachEnded(@TempDir Path folder) throws Exception {
    String jobs =
        """
        # A comment.
        -np 2 sh -c 'echo "one $HAWSER_RANK"'

        -np 1 sh -c 'echo two >&2; exit 3'
        -np 1 --timeout 0.1 sleep 999
        -np 1 ./missing
        -np 3 true
        """;
    Result result = batch(folder, jobs, "--slots", 2, "--output-dir", "out").finish().exited(1);
    assertThat(result.err()).isEmpty();
    assertThat(
            result
                .out()
                .replaceAll("\\d+\\.\\d\\d ", "")
                .replaceAll("(?m)^ +", "")
                .replaceAll(" +", " "))
        .isEqualTo(
            """
            LINE STATE EXIT SECONDS JOB
            2 succeeded 0 -np 2 sh -c 'echo "one $HAWSER_RANK"'
            4 failed 3 -np 1 sh -c 'echo two >&2; exit 3'
            ^ rank 0 exited with code 3; the job ends
            5 timed out 124 -np 1 --timeout 0.1 sleep 999
            6 failed 2 -np 1 ./missing
            ^ no such file: ./missing
            7 failed 2 -np 3 true
            ^ the job needs 3 slots, one for each process, but the runtime has 2
            5 jobs: 1 succeeded, 3 failed, 1 timed out; output is in out
            """);
    assertThat(folder.resolve("out/2/rank.1.out")).hasContent("one 1");
    assertThat(folder.resolve("out/4/rank.0.err")).hasContent("two");
    assertThat(folder.resolve("out/6/report")).hasContent("no such file: ./missing");
  }

  @Test
  void anInterruptedBatchTellsWhichLinesNeverRanAndWhichLostAReplica(@TempDir Path folder)
      throws Exception {
    Path stale = Files.createDirectories(folder.resolve("out/3"));
    Files.writeString(stale.resolve("rank.0.out"), "of an earlier batch");
    Files.writeString(stale.resolve("report"), "of an earlier batch");
    Files.writeString(
        Files.createDirectories(folder.resolve("out/4")).resolve("notes"), "the user's");
    String jobs =
        """
        -np 1 --replicas 2 sh -c '[ $HAWSER_REPLICA = 0 ] || kill -9 $$'
        -np 2 sh -c 'touch running; exec sleep 999'
        -np 1 true
        -np 1 true
        -np 1 true
        """;
    try (RunningJob job = batch(folder, jobs, "--slots", 2, "--output-dir", "out").start()) {
      job.await("the second line", () -> Files.exists(folder.resolve("running")));
      Processes.signal("TERM", job.pid());
      assertThat(
              job.finish().exited(143).out().replaceAll("\\d+\\.\\d\\d ", "").replaceAll(" +", " "))
          .contains(
              " 1 succeeded 0",
              "^ lost a replica: rank 0 replica 1 was killed by SIGKILL",
              " 2 stopped 130",
              " 3 not run - - -np 1 true",
              "5 jobs: 1 succeeded, 1 stopped, 3 not run");
    }
    assertThat(folder.resolve("out").toFile().list()).containsExactlyInAnyOrder("1", "2", "4");
    assertThat(folder.resolve("out/4").toFile().list()).containsExactly("notes");
  }

  @Test
  void aBadLineStopsABatchBeforeAnythingStarts(@TempDir Path folder) throws Exception {
    Result result = batch(folder, "-np 1 touch ran\n-np x true\n").finish();
    assertThat(result.complaint(2)).contains("jobs line 2: -np needs a number");
    assertThat(folder.toFile().list()).containsExactly("jobs");
  }

  @Test
  void aBatchShowsProgressOnATerminal(@TempDir Path folder) throws Exception {
    TestHosts.assumeInstalled("script");
    String jobs = "-np 1 sh -c '" + Await.inShell("test -e go") + "'\n-np 1 true\n";
    Files.writeString(folder.resolve("jobs"), jobs);
    Launch launch = Launch.shell("script -qec '\"$HAWSER\" batch --slots=1 jobs' /dev/null");
    Pattern progress = Pattern.compile("\r\033\\[K2 jobs: . waiting");
    try (RunningJob job = launch.in(folder).start()) {
      job.await("the line of progress", () -> progress.matcher(job.out()).find());
      Files.createFile(folder.resolve("go"));
      assertThat(job.finish().clean().out())
          .contains("2 jobs: 2 succeeded; output is in hawser-output");
    }
  }

  @Test
  void anInterruptedBatchStopsItsJobsAndStillPrintsItsTable(@TempDir Path folder) throws Exception {
    try (RunningJob job =
        batch(folder, "-np 1 sleep 999\n-np 1 touch ran\n", "--slots", 1).start()) {
      job.awaitProcess(0, 0);
      Processes.signal("TERM", job.pid());
      assertThat(job.finish().exited(143).out()).contains("stopped");
      assertThat(folder.resolve("ran")).doesNotExist();
    }
  }
}
