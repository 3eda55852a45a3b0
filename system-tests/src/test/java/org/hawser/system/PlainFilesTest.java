package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.hawser.system.programs.Habits;
import org.hawser.system.programs.Habits.Case;
import org.hawser.system.programs.Processes;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank with replicas uses files, and chance, as if it were one process. */
class PlainFilesTest {
  @TempDir Path folder;

  private Launch inC(String options, Object... arguments) throws Exception {
    return Launch.run(options).with(CPrograms.own("plain_files")).with(arguments).in(folder);
  }

  private Launch inJava(int ranks, Case chosen) {
    return Launch.run("--replicas 2 -np " + ranks).program(Habits.class, chosen).in(folder);
  }

  /**
   * Kills a replica of rank 0 once the job has printed a line. The job lasts until its input ends.
   */
  private static Result killing(int replica, Launch launch) throws Exception {
    try (RunningJob job = launch.start()) {
      ProcessHandle victim = job.awaitProcess(0, replica);
      job.awaitLines(1);
      victim.destroyForcibly();
      Result result = job.finish();
      assertThat(result.complaint(0)).contains("rank 0 replica " + replica + " was killed");
      return result;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "append, 1, 1",
    "checkpoint_rename, 2, 1",
    "unlink_then_mpiio, 2, 10",
    "user_operation, 2, 2"
  })
  void theFilesAreThoseOfARunWithoutReplicas(String name, int ranks, int files, @TempDir Path plain)
      throws Exception {
    inC("-np " + ranks, name).in(plain).finish().clean();
    inC("--replicas 2 -np " + ranks, name).finish().clean();
    assertThat(Folders.contents(folder)).hasSize(files).isEqualTo(Folders.contents(plain));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aCheckpointIsRenamedIntoPlaceThroughAKill(int victim) throws Exception {
    killing(victim, inJava(2, Case.CHECKPOINT));
    assertThat(Folders.contents(folder)).isEqualTo(Map.of("c.bin", "200\n".repeat(1 << 16)));
  }

  @Test
  @Tag("quick")
  void aShuffledListLosesNoTask() throws Exception {
    assertThat(killing(0, inJava(2, Case.SHUFFLE)).lines()).endsWith("distinct 100");
  }

  @Test
  void aTwinDoesNotSkipWhatItsLeaderHasJustDone() throws Exception {
    assertThat(inJava(2, Case.SKIP_DONE).finish().clean().lines())
        .containsExactly("computed 20, sum 2470");
  }

  @Test
  void allRanksGetTheSameDraw() throws Exception {
    List<String> lines = inJava(3, Case.SPLIT_BRAIN).finish().clean().lines();
    assertThat(lines).hasSize(3).containsOnly(lines.getFirst());
  }

  @Test
  void eachSeedIsNew() throws Exception {
    assertThat(inJava(1, Case.SEED_LOOP).finish().clean().lines())
        .hasSize(5)
        .doesNotHaveDuplicates();
  }

  @Test
  void anEmptyChunkMayLiePastItsArray() throws Exception {
    assertThat(inJava(4, Case.EMPTY_CHUNK).finish().clean().lines())
        .containsExactlyInAnyOrder("2", "1", "0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void poolsAndHooksWriteOnce(boolean kills) throws Exception {
    var _ =
        kills
            ? killing(0, inJava(1, Case.POOL_AND_HOOK))
            : inJava(1, Case.POOL_AND_HOOK).finish().clean();
    Map<String, String> files = Folders.contents(folder);
    assertThat(files.remove("all").lines().toList())
        .startsWith(IntStream.range(0, 200).mapToObj(String::valueOf).toArray(String[]::new))
        .hasSize(201);
    assertThat(files)
        .hasSize(200)
        .allSatisfy((name, text) -> assertThat("done" + text).isEqualTo(name + "\n"));
  }

  @Test
  void soDoesAWorkerThatTheJdkStarts() throws Exception {
    inJava(1, Case.AFTER_CHILD).finish().clean();
    assertThat(Folders.contents(folder)).isEqualTo(Map.of("all", "ended\n"));
  }

  @Test
  void aScriptsChildrenAndRedirectionsAreServedToo(@TempDir Path plain) throws Exception {
    String script =
        """
        mkdir out && cd out && echo ready && for i in $(seq 30); do
          echo "line $i" >>log; (seq 500; seq 9; seq 700) | tee copy | tail -n 1 >/dev/null; (cat copy; echo $i) >draft
          mv draft "kept$((i %% 3))"; ln -sf log link; sort -r log >>sorted; %s
        done; tar cf - log | tar xf - --transform s/log/unpacked/; env -i /bin/rm copy; ls; cat
        """
            .formatted(Delay.millisInShell(20));
    Result alone = Launch.run("-np 1").script(script).in(plain).finish().clean();
    Result result = killing(0, Launch.run("-np 1 --replicas 2").script(script).in(folder));
    assertThat(result.out()).isEqualTo(alone.out());
    assertThat(Folders.contents(folder)).hasSize(7).isEqualTo(Folders.contents(plain));
  }

  @ParameterizedTest
  @CsvSource({"barrier, 2", "reopening, 2", "own_write, 1", "child, 1"})
  void anHeirDoesNotTakeEarlierBytesForItsLeadersAppend(String between, int ranks)
      throws Exception {
    inC("--replicas 2 -np " + ranks, "same_bytes", between).finish().exited(0);

    assertThat(folder.resolve("ticks")).hasContent("tick\n".repeat(5));
  }

  @Test
  void anHeirTakesItsLeadersLock() throws Exception {
    assertThat(inC("-np 1 --replicas 2", "lock").finish().exited(0).lines())
        .containsExactly("still locked: 1");
  }

  @Test
  void anHeirThatCannotFindAnOpenFileEndsTheJob() throws Exception {
    assertThat(inC("-np 1 --replicas 2", "renamed_while_open").finish().exited(1).err())
        .contains("cannot go on with the open file");
  }

  @ParameterizedTest
  @CsvSource({
    "writable_mapping, cannot share the writable mapping of",
    "own_socket, cannot share the program's own socket",
    "datagram, cannot share the datagrams",
    "named_pipe, cannot share the named pipe",
    "other_data, was to write other data to",
    "other_name, other where its twin went to open something else",
    "follower_alone, other where its twin did not"
  })
  void whatTwinsCannotShareCostsTheFollowerAndNoFile(String name, String cause) throws Exception {
    try (RunningJob job = inC("-np 1 --replicas 2", name).start()) {
      job.await("the loss", () -> job.err().contains("replica 1"));
      assertThat(job.finish().complaint(0)).contains("replica 1", cause);
    }
    assertThat(Folders.contents(folder)).containsOnlyKeys("result");
    assertThat(folder.resolve("result")).hasContent("1");
  }

  @Test
  void soDoesAStaticProgram() throws Exception {
    Path program = CPrograms.build("appender", "cc", "-static", "static.c");
    Result result = Launch.run("-np 1 --replicas 2").script(program + "; true").in(folder).finish();
    assertThat(result.complaint(0)).contains("replica 1", "linked statically");
    assertThat(Launch.run("-np 1 --replicas 2").with(program).in(folder).finish().complaint(2))
        .contains("linked statically");
    assertThat(folder.resolve("once")).hasContent("once");
  }

  @Test
  void twinsThatShareNoFileSystemEachLeaveWholeFiles() throws Exception {
    try (ThreeHosts cluster = new ThreeHosts()) {
      cluster.hosts.hide("h2", folder);
      onHosts(cluster).with(CPrograms.own("plain_files"), "append").finish().clean();
      assertThat(Files.readAllLines(folder.resolve("energy.txt"))).hasSize(20);
      assertThat(folder.resolve("energy.txt"))
          .hasContent(
              cluster.hosts.run(
                  "h2", "cat " + folder + "/* " + folder + "/.h* 2>/dev/null || true"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFrozenLeaderNeverThawsToWriteNorKeepsALock(boolean locks) throws Exception {
    try (ThreeHosts cluster = new ThreeHosts();
        RunningJob job = onHosts(cluster).program(Habits.class, Case.OVERWRITE, locks).start()) {
      ProcessHandle leader = job.awaitProcessAnywhere(0, 0);
      List<ProcessHandle> frozen = cluster.hawserOn("h1");
      job.awaitLines(1);
      for (ProcessHandle process : frozen) {
        Processes.signal("STOP", process.pid());
      }
      job.await("the verdict", () -> job.err().contains("lost a replica"));

      if (locks) {
        assertThat(Processes.read(leader, "stat")).as("the frozen leader").doesNotContain(") T ");
      }
      job.input().close();
      job.await("the last step", () -> cluster.ranksOn("h2").isEmpty());
      for (ProcessHandle process : frozen) {
        Processes.signal("CONT", process.pid());
      }
      cluster.awaitNothingLeft();
      job.finish().exited(0);
      String last = "d".repeat(4 << 20);
      Map<String, String> whole = Map.of("parallel", last, "plain", last, "guard", "");
      assertThat(Folders.contents(folder).equals(whole)).isTrue();
    }
  }

  private Launch onHosts(ThreeHosts cluster) {
    return Launch.command(cluster.hosts.on("head").toArray())
        .with(Launch.HAWSER, "run", "--launch-agent", cluster.hosts.launchAgent())
        .with(
            "--host", "h1,h2", "--failure-timeout", 3, "-np", 1, "--replicas", 2, "-wdir", folder);
  }
}
