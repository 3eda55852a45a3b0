package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hawser.system.cluster.SlurmCluster;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Warned;
import org.hawser.system.time.Await;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Batch scripts on a real Slurm of two nodes, of which the first runs the launcher. */
class SlurmScriptsTest {
  private static final String SHOW =
      "echo $HAWSER_RANK $(hostname) cpus $SLURM_CPUS_ON_NODE by $SLURM_CPUS_PER_TASK gpus $CUDA_VISIBLE_DEVICES";
  private static final String END = "the script's code is ";

  @AutoClose private static ThreeHosts cluster;
  private static SlurmCluster slurm;

  @TempDir private Path folder;
  private String path;

  @BeforeAll
  static void startSlurm() throws Exception {
    cluster = new ThreeHosts();
    slurm = SlurmCluster.start(cluster.hosts, "head", "h1", "h2");
  }

  @BeforeEach
  void furnish() throws Exception {
    path = JobScripts.furnish(folder);
  }

  private Result slurm(Object... command) throws Exception {
    return Launch.command(slurm.client().toArray())
        .with(command)
        .environment("PATH", path)
        .in(folder)
        .finish()
        .exited(0);
  }

  /** Returns the job's id. Its output goes to the file {@code out}. */
  private String submit(String script, String... options) throws Exception {
    Files.writeString(folder.resolve("out"), "");
    Files.writeString(folder.resolve("script"), script);
    List<String> words = new ArrayList<>(List.of("env", "-u", "SYSTEM_TEST_RUN", "-u", "TMPDIR"));
    words.addAll(List.of("sbatch", "--parsable", "--output=out"));
    words.addAll(List.of(options));
    words.add("script");
    return slurm(words.toArray()).out().strip();
  }

  private List<String> output() throws IOException {
    return Files.readAllLines(folder.resolve("out"));
  }

  private Result finish() throws Exception {
    Await.until("the job's end", () -> slurm("squeue", "--noheader").out().isEmpty(), this::output);
    cluster.assertNothingLeft();
    return new Result(List.of(), 0, Files.readString(folder.resolve("out")), "");
  }

  /** The script outlives any signal, and prints the launcher's code. */
  private String submitWarned(String arguments) throws Exception {
    String script =
        "#!/bin/bash\ntrap : USR1 USR2 TERM\nhawser run "
            + arguments
            + "\necho \""
            + END
            + "$?\"\n";
    String job = submit(script, "--nodes=2");
    Await.until("the ranks", () -> output().equals(List.of("ready", "ready")), this::output);
    return job;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --no-kill      | rank 0,rank 1,rank 2,rank 3
          OMP_NUM        | 0 of 4 on h1,1 of 4 on h1,2 of 4 on h2,3 of 4 on h2
          gpus-per-task  | 0 of 4 on h1 with GPU 0,1 of 4 on h1 with GPU 1,2 of 4 on h2 with GPU 0,3 of 4 on h2 with GPU 1
          hetjob         | 0 of 4 on h1,1 of 4 on h2,2 of 4 on h2,3 of 4 on h2
          """)
  void theManualsScriptsRun(String text, String lines) throws Exception {
    submit(JobScripts.with(text));
    assertThat(finish().lines()).containsExactlyInAnyOrder(lines.split(","));
  }

  /** Slurm looks at time limits twice a minute. */
  @Test
  void theManualsJobIsRequeuedAtItsTimeLimitAndGoesOn() throws Exception {
    Files.delete(folder.resolve("app"));
    Files.createSymbolicLink(folder.resolve("app"), CPrograms.own("ledger"));
    String job = submit(JobScripts.with("--requeue"));
    Await.until("the ranks", () -> output().contains("9"), this::output);
    slurm("scontrol", "update", "JobId=" + job, "EndTime=now+1");
    Await.until(
        "the requeue",
        () -> slurm("scontrol", "show", "job", job).out().contains("JobState=PENDING"),
        this::output);
    int shown = output().size();
    // This cuts short a wait of two minutes. A node refuses a job in the second that it ended it.
    slurm("scontrol", "update", "JobId=" + job, "StartTime=now+1", "TimeLimit=10");
    Await.until("the second run", () -> output().size() > shown + 10, this::output);
    Ledger ledger = new Ledger(folder);
    ledger.stop();
    Result result = finish();
    assertThat(result.out())
        .contains("TIME LIMIT", "stopped at checkpoint 1", "going on from checkpoint 1");
    ledger.check(result);
    assertThat(result.lines()).contains("0");
  }

  @Test
  void theManualsScriptPassesOnAWarningForTheBatchShell() throws Exception {
    Files.delete(folder.resolve("app"));
    Files.createSymbolicLink(folder.resolve("app"), CPrograms.own("warned"));
    String job = submit(JobScripts.with("--signal"), "--ntasks-per-node=1");
    Await.until("the ranks", () -> output().equals(List.of("ready", "ready")), this::output);
    slurm("scancel", "--batch", "--signal=USR1", job);
    SignalsTest.assertSaved(finish(), "USR1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --ntasks-per-node=2 --cpus-per-task=2 | 3 h2 cpus 4 by 2 gpus
          --gpus=4                              | 1 h2 cpus 1 by gpus 0,1
          --gpus=4 --ntasks-per-gpu=1           | 3 h2 cpus 2 by gpus 0,1
          """)
  void aRemoteNodeGetsAllThatTheJobHasThere(String options, String lastRank) throws Exception {
    // Slurm 22.05 acts on the first variable as other versions do on the second.
    String script =
        "#!/bin/bash\n${SLURM_CPUS_PER_TASK:+export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK}\n"
            + ("hawser run sh -c '" + SHOW + "' | sort\n");
    submit(script, ("--nodes=2 " + options).split(" "));
    assertThat(finish().lines()).last().isEqualTo(lastRank);
  }

  @ParameterizedTest
  @CsvSource({"--signal=USR1, USR1, 1, 0", "--signal=USR2, USR2, 2, 0", "--quiet, TERM, 2, 143"})
  void scancelReachesEveryRankOnce(String option, String signal, int replicas, int code)
      throws Exception {
    slurm(
        "scancel", option, submitWarned("--replicas " + replicas + " " + CPrograms.own("warned")));
    Result result = finish();
    SignalsTest.assertSaved(result, signal);
    assertThat(result.lines()).contains(END + code).noneMatch(line -> line.startsWith("hawser:"));
  }

  @Test
  void aJobThatIsSuspendedBeyondItsTimeOutGoesOn() throws Exception {
    String program = "-cp %s %s log".formatted(Launch.PROGRAMS, Warned.class.getName());
    String job = submitWarned("--replicas 2 --failure-timeout 4 " + program);
    slurm("scontrol", "suspend", job);
    Delay.of(Duration.ofSeconds(9));
    assertThat(cluster.ranksOn("h2")).hasSize(2).allMatch(Processes::isStopped);
    slurm("scontrol", "resume", job);
    // A leader that was stopped in the middle of a write is fenced, and its twin takes over.
    assertThat(finish().lines())
        .filteredOn(line ->
            !line.matches("hawser: lost a replica: rank 1 replica 0 on h2 was killed by SIGKILL.*"))
        .hasSize(5)
        .endsWith(END + 0);
    List<String> steps = IntStream.range(0, 400).mapToObj(Integer::toString).toList();
    assertThat(Files.readAllLines(folder.resolve("log0"))).isEqualTo(steps);
    assertThat(Files.readAllLines(folder.resolve("log1"))).isEqualTo(steps);
  }
}
