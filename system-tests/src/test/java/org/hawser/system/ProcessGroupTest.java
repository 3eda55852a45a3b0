package org.hawser.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.hawser.HawserRuntime;
import org.hawser.PlacementPolicy;
import org.hawser.ProcessGroup;
import org.hawser.ProcessGroup.Signal;
import org.hawser.ProcessGroup.State;
import org.hawser.ProcessTemplate;
import org.hawser.system.programs.Differing;
import org.hawser.system.programs.Ending;
import org.hawser.system.programs.Workload;
import org.hawser.system.time.Await;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The public API, on one host. */
@Timeout(180)
@Isolated("its processes have only a part of a second between two signals")
class ProcessGroupTest {
  private static final ProcessTemplate IDLE = sh("echo ready; exec sleep 999");

  private HawserRuntime runtime;
  @TempDir Path folder;

  @BeforeEach
  void open() throws IOException {
    runtime = HawserRuntime.local(4);
  }

  @AfterEach
  void close() {
    runtime.close();
    assertThat(runtime.freeSlots()).isEqualTo(4);
  }

  /** Whoever started the tests may ignore SIGINT, which a shell then cannot trap. */
  static ProcessTemplate sh(String script) {
    return ProcessTemplate.of("env", "--default-signal", "sh", "-c", script);
  }

  private static List<OptionalInt> codes(int... codes) {
    return Arrays.stream(codes)
        .mapToObj(code -> code < 0 ? OptionalInt.empty() : OptionalInt.of(code))
        .toList();
  }

  /** Waits until each rank has printed something. */
  private static ProcessGroup ready(ProcessGroup group) throws IOException {
    for (int rank = 0; rank < group.size(); rank++) {
      assertThat(group.output(rank).read()).as("%s", group).isPositive();
    }
    return group;
  }

  @Test
  void templatesGiveEachRankItsOwnProgramAndStreams() throws Exception {
    ProcessTemplate show =
        sh("echo $HAWSER_RANK $HAWSER_GROUP $A $(pwd); echo e$HAWSER_RANK >&2; cat");
    ProcessGroup group =
        runtime
            .mpiGroup()
            .add(1, show.withVariable("A", "a"))
            .add(2, show.withDirectory(folder))
            .start();
    assertThat(group.join()).isZero();
    assertThat(group.state()).isEqualTo(State.SUCCEEDED);
    assertThat(group.outputText(0)).isEqualTo("0 %s a %s\n", group.id(), Path.of("").toRealPath());
    assertThat(group.outputText(2)).isEqualTo("2 %s %s\n", group.id(), folder);
    assertThat(group.errorText(1)).isEqualTo("e1\n");
    assertThat(group.exitCodes()).isEqualTo(codes(0, 0, 0));
    assertThat(group.host(2)).contains("localhost");
    assertThat(group.report()).isEmpty();
    assertThatThrownBy(() -> group.output(3)).isInstanceOf(IndexOutOfBoundsException.class);
    group.close();
    assertThat(group.state()).isEqualTo(State.SUCCEEDED);
    assertThatThrownBy(() -> group.outputText(0)).hasMessage("the group is closed");
  }

  @Test
  void replicatedHawserRanksEndWithTheCodeOfAnAbort() throws Exception {
    ProcessTemplate aborts = ProcessTemplate.of(Ending.class, "ABORT");
    ProcessGroup group =
        runtime.mpiGroup().add(2, aborts).replicas(2).arguments("--link", "tcp").start();
    assertThat(group.onExit().get().exitCode()).as("%s", group).isEqualTo(7);
    assertThat(group.exitCodes()).isEqualTo(codes(137, 7));
    assertThat(group.outputText(1)).isEqualTo("last words\n");
    assertThat(group.signal(Signal.KILL)).isFalse();
  }

  @Test
  void twinsAreCheckedUnlessThatIsTurnedOff() throws Exception {
    ProcessTemplate differs = ProcessTemplate.of(Differing.class, "OBJECTS");
    ProcessGroup checked = runtime.mpiGroup().add(2, differs).replicas(2).start();
    assertThat(checked.onExit().get().exitCode()).isEqualTo(1);
    assertThat(checked.report()).contains("rank 1 diverged");
    ProcessGroup trusted = runtime.mpiGroup().add(2, differs).replicas(2).checkTwins(false).start();
    assertThat(trusted.onExit().get().exitCode()).as("%s", trusted).isZero();
  }

  @Test
  void groupsWaitForSlotsInOrderAndTheirWallTimeWaitsToo() throws Exception {
    ProcessGroup first = ready(runtime.mpiGroup().add(3, IDLE).start());
    ProcessGroup large = runtime.mpiGroup().add(4, IDLE).start();
    ProcessGroup dropped = runtime.plainGroup().add(2, IDLE).start();
    ProcessGroup small = runtime.mpiGroup().add(1, IDLE).wallTime(Duration.ofMillis(100)).start();
    assertThat(small.join(Duration.ofMillis(300))).isFalse();
    assertThat(List.of(first.state(), large.state(), small.state()))
        .containsExactly(State.RUNNING, State.WAITING, State.WAITING);
    assertThatThrownBy(small::exitCode).isInstanceOf(IllegalStateException.class);
    assertThat(runtime.freeSlots()).isEqualTo(1);
    dropped.close();
    assertThat(dropped.state()).isEqualTo(State.STOPPED);
    assertThat(dropped.exitCodes()).isEqualTo(codes(-1, -1));
    first.stop();
    assertThat(first.join()).isEqualTo(130);
    assertThat(first.exitCodes()).isEqualTo(codes(143, 143, 143));
    assertThat(ready(large).state()).isEqualTo(State.RUNNING);
    assertThat(small.state()).isEqualTo(State.WAITING);
    large.close();
    assertThat(small.join()).isEqualTo(124);
    assertThat(small.state()).isEqualTo(State.TIMED_OUT);
  }

  @Test
  void aGroupThatCannotStartFailsAloneAndSaysWhy() throws Exception {
    ProcessGroup bystander = runtime.mpiGroup().add(1, IDLE).start();
    ProcessTemplate missing = ProcessTemplate.of("./no-such-program");
    refused(runtime.mpiGroup().add(1, missing), "no such file: ./no-such-program");
    refused(
        runtime.plainGroup().add(5, IDLE),
        "needs 5 slots, one for each process, but the runtime has 4");
    refused(runtime.mpiGroup().add(3, IDLE).replicas(2), "needs 6 slots");
    refused(runtime.mpiGroup(), "no program");
    refused(
        runtime.mpiGroup().add(1, IDLE.withDirectory(folder.resolve("x"))), "no such directory");
    refused(
        runtime.mpiGroup().add(1, IDLE).policy(PlacementPolicy.block().onHosts("x")),
        "host x is not");
    refused(runtime.mpiGroup().arguments("--host", "x", "true"), "host x is not");
    refused(runtime.mpiGroup().add(1, IDLE).arguments("-np", "2"), "-np");
    refused(runtime.mpiGroup().add(1, IDLE).arguments("true"), "templates");
    assertThatThrownBy(() -> runtime.mpiGroup().arguments("--tagoutput"))
        .hasMessageContaining("--tag-output");
    assertThat(ready(bystander).state()).isEqualTo(State.RUNNING);
    runtime.close();
    assertThat(bystander.state()).isEqualTo(State.STOPPED);
    assertThat(bystander.outputText(0)).isEqualTo("ready\n");
    assertThatThrownBy(() -> runtime.mpiGroup().add(1, IDLE).start())
        .hasMessage("the runtime is closed");
  }

  private static void refused(ProcessGroup.Builder builder, String cause) throws IOException {
    ProcessGroup group = builder.start();
    assertThat(group.exitCode()).as("%s", group).isEqualTo(2);
    assertThat(group.report()).contains(cause);
    assertThat(group.outputText(0)).isEmpty();
  }

  @Test
  void signalsReachARankAndAStopEscalates() throws Exception {
    ProcessTemplate stubborn =
        sh(
            "for s in USR1 INT TERM; do trap \"echo $s\" $s; done; echo ready; "
                + Await.inShell("false"));
    ProcessGroup group = ready(runtime.mpiGroup().add(2, stubborn).start());
    BufferedReader lines = new BufferedReader(new InputStreamReader(group.output(1), UTF_8));
    assertThat(group.signal(1, Signal.USR1)).isTrue();
    assertThat(List.of(lines.readLine(), lines.readLine())).containsExactly("ready", "USR1");
    group.stop(Duration.ofDays(1));
    assertThat(lines.readLine()).isEqualTo("INT");
    assertThat(group.state()).isEqualTo(State.RUNNING);
    group.stop(Duration.ofMillis(1500));
    assertThat(group.join()).isEqualTo(130);
    assertThat(group.outputText(0)).startsWith("ready\nINT\n").endsWith("TERM\n");
    assertThat(group.exitCodes()).isEqualTo(codes(137, 137));
  }

  @Test
  void aSignalRightAfterTheStartIsNotLostAndAWallTimeEndsAPatientStop() throws Exception {
    ProcessGroup early = runtime.mpiGroup().add(2, IDLE).start();
    assertThat(early.state()).isEqualTo(State.RUNNING);
    assertThat(early.signal(Signal.KILL)).isTrue();
    assertThat(early.outputText(0)).isIn("", "ready\n");
    assertThat(early.exitCode()).isEqualTo(137);
    ProcessTemplate deaf = sh("trap '' INT; echo ready; exec sleep 999");
    ProcessGroup patient = runtime.mpiGroup().add(1, deaf).wallTime(Duration.ofSeconds(1)).start();
    var _ = patient.output(0).read();
    patient.stop(Duration.ofDays(1));
    assertThat(patient.join()).isIn(124, 130);
  }

  @Test
  void outputIsKeptWholeForAReaderThatComesLateOrIsInterrupted() throws Exception {
    ProcessGroup group = runtime.mpiGroup().add(2, ProcessTemplate.of("seq", "700000")).start();
    assertThat(group.join()).isZero();
    Thread.currentThread().interrupt();
    int length = group.output(1).readAllBytes().length;
    assertThat(Thread.interrupted()).isTrue();
    assertThat(group.outputText(1)).hasSize(length);
    assertThat(group.outputText(1).lines().mapToInt(Integer::parseInt).toArray())
        .isEqualTo(IntStream.rangeClosed(1, 700_000).toArray());
  }

  @Test
  void inputAndPromptsFlowWhileTheGroupRuns() throws Exception {
    ProcessTemplate asks = sh("printf '? '; read -r name; echo hello $name; wc -c");
    ProcessGroup group = ready(runtime.plainGroup().add(2, asks).pipeInput().start());
    for (int rank = 0; rank < 2; rank++) {
      try (OutputStream input = group.input(rank)) {
        input.write(("n" + rank + "\n").getBytes(UTF_8));
        input.write(new byte[300_000 * rank]);
      }
    }
    assertThat(group.outputText(1)).isEqualTo("? hello n1\n300000\n");
    assertThat(group.outputText(0)).isEqualTo("? hello n0\n0\n");
    assertThatThrownBy(() -> group.input(0).write(1)).isInstanceOf(IOException.class);
  }

  @Test
  void aPlainProcessFailsAloneAndIsRestarted() throws Exception {
    ProcessTemplate thirdTime =
        sh("echo try; echo >>tries; [ $(wc -l <tries) = 3 ]").withDirectory(folder);
    Files.writeString(folder.resolve("rank.0.out"), "stale");
    ProcessGroup group =
        runtime
            .plainGroup()
            .add(1, thirdTime)
            .add(1, sh("exit 5"))
            .add(1, sh("echo $PMI_PORT$HAWSER_CONTROL"))
            .restartUpTo(3)
            .outputTo(folder)
            .start();
    assertThat(group.join()).isEqualTo(5);
    assertThat(group.exitCodes()).isEqualTo(codes(0, 5, 0));
    assertThat(List.of(group.restarts(0), group.restarts(1), group.restarts(2)))
        .containsExactly(2, 3, 0);
    assertThat(folder.resolve("rank.0.out")).content().isEqualTo("try\ntry\ntry\n");
    assertThat(folder.resolve("rank.2.out")).content().isEqualTo("\n");
    assertThat(group.report().lines().filter("rank 1 exited with code 5"::equals)).hasSize(4);
    assertThatThrownBy(() -> group.output(0)).hasMessageContaining(folder.toString());
  }

  @Test
  void aPlainGroupGrowsAndShrinksButAnMpiGroupRefuses() throws Exception {
    ProcessGroup other = runtime.mpiGroup().add(1, IDLE).start();
    assertThatThrownBy(() -> other.grow(1, IDLE))
        .hasMessageContaining("cannot grow")
        .hasMessageContaining("MPI_Init");
    assertThatThrownBy(() -> other.shrink(1)).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> runtime.mpiGroup().restartUpTo(1))
        .hasMessageContaining("cannot restart");

    ProcessGroup group =
        runtime.plainGroup().add(1, sh("echo ready; cat")).pipeInput().restartUpTo(9).start();
    assertThat(group.grow(2, IDLE)).isEqualTo(1);
    ready(group);
    assertThatThrownBy(() -> group.grow(2, IDLE)).hasMessageContaining("needs 5 slots");
    assertThat(group.grow(1, IDLE)).isEqualTo(3);
    assertThat(group.shrink(2)).containsExactly(2, 3);
    assertThat(group.grow(1, sh("echo $HAWSER_RANK"))).isEqualTo(4);
    assertThat(group.outputText(4)).isEqualTo("4\n");
    assertThat(group.shrink(1)).containsExactly(1);
    group.input(0).close();
    assertThat(group.join()).as("%s", group).isZero();
    assertThat(group.exitCodes()).isEqualTo(codes(0, 143, 143, -1, 0));
    assertThatThrownBy(() -> group.grow(1, IDLE)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aWallTimeEndsAllOfAPlainGroup() throws Exception {
    ProcessGroup group =
        runtime.plainGroup().add(3, IDLE).restartUpTo(5).wallTime(Duration.ofMillis(200)).start();
    assertThat(group.join()).isEqualTo(124);
    assertThat(group.report()).isEqualTo("the job ran out of time after 0.2 s");
  }

  @Test
  void pinnedProcessesOfTwoGroupsShareNoCpu() throws Exception {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two CPUs");
    ProcessTemplate where = sh("taskset -pc $$ | sed 's/.*: //'; exec sleep 999");
    try (HawserRuntime two = HawserRuntime.local(2)) {
      ProcessGroup.Builder pinned =
          two.plainGroup().add(1, where).policy(PlacementPolicy.block().pinned());
      List<ProcessGroup> groups = List.of(ready(pinned.start()), ready(pinned.start()));
      groups.forEach(ProcessGroup::stop);
      assertThat(groups.get(0).outputText(0)).isNotEqualTo(groups.get(1).outputText(0));
      String cpu = groups.get(1).outputText(0).split("\\D", 2)[0];
      ProcessGroup.Builder bound = two.mpiGroup().add(2, where);
      ProcessGroup both =
          ready(bound.policy(PlacementPolicy.block().onCpus(Integer.parseInt(cpu))).start());
      both.stop();
      assertThat(both.outputText(0) + both.outputText(1)).isEqualTo("%1$s\n%1$s\n", cpu);
      ProcessGroup absent = bound.policy(PlacementPolicy.block().onCpus(60_000)).start();
      assertThat(absent.join()).isEqualTo(1);
      assertThat(absent.report()).contains("CPU 60000 is not among");
    }
  }

  @Test
  void manyThreadsStartAndStopGroupsAndCallbacksMayStartMore() {
    List<CompletableFuture<Integer>> codes =
        IntStream.range(0, 60)
            .mapToObj(i ->
                CompletableFuture.supplyAsync(
                    () -> startOrStop(i), task -> Thread.startVirtualThread(task)))
            .map(started -> started.thenCompose(ProcessGroup::onExit).thenCompose(this::followUp))
            .toList();
    for (int i = 0; i < codes.size(); i++) {
      assertThat(codes.get(i).join()).isEqualTo(i % 3 == 0 ? 130 : i);
    }
  }

  private ProcessGroup startOrStop(int i) {
    ProcessGroup.Builder builder = i % 2 == 0 ? runtime.mpiGroup() : runtime.plainGroup();
    ProcessGroup group = builder.add(1 + i % 4, i % 3 == 0 ? IDLE : sh("exit " + i)).start();
    if (i % 3 == 0) {
      group.stop();
    }
    return group;
  }

  private CompletableFuture<Integer> followUp(ProcessGroup ended) {
    ended.close();
    return runtime
        .plainGroup()
        .add(1, sh("exit " + ended.exitCode()))
        .start()
        .onExit()
        .thenApply(ProcessGroup::exitCode);
  }

  @Test
  void aGroupCountsItsReplacementsAndCheckpoints() throws Exception {
    JobEvents events = new JobEvents(folder);
    ProcessTemplate program =
        ProcessTemplate.of(
            "java", "-cp", Launch.PROGRAMS, Workload.class.getName(), "1", "true", "0");
    ProcessGroup group =
        runtime
            .mpiGroup()
            .add(2, program)
            .replicas(2)
            .checkpoint(folder.resolve("saved"), Duration.ofMillis(200))
            .arguments("--events", events.file.toString())
            .pipeInput()
            .start();
    Await.until("a checkpoint", () -> group.checkpoints() > 0, group::report);
    events.kill(events.holder(0, 0).orElseThrow());
    Await.until("the copy", () -> group.replacements() == 1, group::report);
    group.input(0).close();
    group.join();
    assertThat(group.state()).as(group.report()).isEqualTo(State.SUCCEEDED);
  }
}
