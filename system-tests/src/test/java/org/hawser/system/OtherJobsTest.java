package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.hawser.system.programs.Announcer;
import org.hawser.system.programs.OtherJobs;
import org.hawser.system.programs.Partners;
import org.hawser.system.programs.Processes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spawn, connect and accept, and programs that start their own job. */
class OtherJobsTest {
  @ParameterizedTest
  @ValueSource(strings = {"-np 2", "-np 2 --replicate 1"})
  void spawnedJobsJoinTheirParentsAndEachOther(String options) throws Exception {
    assertThat(run(options, "parent").finish().clean().lines())
        .containsExactlyInAnyOrder(
            "parent [0, 0] is 0, sum 10",
            "parent [0, 0] is 1, sum 10",
            "first a is 2, sum 10",
            "first b is 3, sum 10",
            "second is 4, sum 10");
  }

  @Test
  void twoJobsOfUnlikeMachinesMeetThroughAPublishedName() throws Exception {
    String service = "a/b " + UUID.randomUUID();
    try (RunningJob server = run("-np 2 --repr s390x", "server", service).start()) {
      server.awaitLines(1);
      assertThat(run("-np 2", "client", service).finish().clean().lines())
          .containsExactlyInAnyOrder("client is 2, sum 6", "client is 3, sum 6");
      assertThat(server.finish().clean().lines()).contains("server is 1, sum 6");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-np 2", "-np 2 --replicas 2"})
  void theRootsMistakesAreErrorsOnEveryRank(String options) throws Exception {
    List<String> errors = run(options, "mistakes").finish().exited(0).lines();
    assertThat(errors).hasSize(7);
    assertThat(errors.subList(0, 2))
        .allSatisfy(
            error -> assertThat(error).contains("connect", "the port is closed", "ERR_PORT"));
    assertThat(errors.get(2)).contains("\"nonsense\"", "ERR_PORT");
    assertThat(errors.get(3)).contains("accept", "no open port", "ERR_PORT");
    assertThat(errors.get(4)).contains("no such service", "ERR_NAME");
    assertThat(errors.get(5)).contains("no-such-program", "ERR_SPAWN");
    assertThat(errors.get(6)).contains("maxprocs is 0", "ERR_ARG");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-np 1", "-np 1 --replicas 2 --failure-timeout 60"})
  void aChildThatFailsEndsItsParent(String options) throws Exception {
    Result result = run(options, "failing-child").finish();
    assertThat(result.exited(7).err()).contains("exited with code 7");
  }

  @Test
  void aParentThatIsKilledTakesItsChildrenWithIt() throws Exception {
    try (RunningJob job = plainJava(List.of(), "idle-child").start()) {
      job.awaitLines(1);
      ProcessHandle.of(job.pid()).orElseThrow().destroyForcibly();
      assertThat(job.finishAfterCleanUp().lines()).containsExactly("idle");
    }
  }

  @Test
  void aParentAndItsChildOutliveTheirLeaders(@TempDir Path folder) throws Exception {
    Path stop = folder.resolve("stop");
    try (RunningJob job = partner("-np 2 --replicas 2", "parent", stop).start()) {
      job.awaitLines(1);
      strike(job, false, 0, 0);
      strike(job, true, 1, 0);
      strike(job, true, 0, 1);
      Files.createFile(stop);
      Result result = job.finish().exited(0);
      assertThat(result.lines())
          .doesNotHaveDuplicates()
          .contains("parent 0 is done", "parent 1 is done", "child 0 is done", "child 1 is done");
      assertThat(result.errorLines())
          .filteredOn(line -> line.contains("lost a replica"))
          .hasSize(3);
      assertThat(result.err()).contains("is not replaced, since the job has spawned");
    }
  }

  @Test
  void aClientWithoutReplicasOutlivesItsServersLeader(@TempDir Path folder) throws Exception {
    Path stop = folder.resolve("stop");
    try (RunningJob server = partner("-np 1 --replicas 3", "server", stop).start()) {
      server.awaitLines(1);
      try (RunningJob client = partner("-np 2", "client", stop).start()) {
        server.awaitLines(2);
        strike(server, false, 0, 0);
        strike(server, false, 0, 2);
        Files.createFile(stop);
        assertThat(client.finish().clean().lines()).hasSize(2);
      }
      assertThat(server.finish().exited(0).lines()).contains("server 0 is done");
    }
  }

  @Test
  void aJobWithReplicasThatEndsTakesItsChildrenWithIt() throws Exception {
    try (RunningJob job = run("-np 1 --replicas 2", "idle-child").start()) {
      job.awaitLines(1);
      kill(job, false, 0, 0);
      kill(job, false, 0, 1);
      assertThat(job.finish().exited(137).lines()).containsExactly("idle");
    }
  }

  @Test
  void aJobWithCheckpointsRefuses(@TempDir Path folder) throws Exception {
    assertThat(run("-np 1 --checkpoint " + folder, "parent").finish().complaint(1))
        .contains("spawn", "not available in a job with checkpoints");
  }

  @Test
  void plainJavaIsAJobOfOneOrOfWhatThePropertySays() throws Exception {
    assertThat(plainJava(List.of(), "a b").finish().clean().lines())
        .containsExactly("[a b] is 0, sum 0");
    assertThat(plainJava(List.of("-Dhawser.np=2"), "a b", "").finish().clean().lines())
        .containsExactlyInAnyOrder("[a b, ] is 0, sum 1", "[a b, ] is 1, sum 1");
    assertThat(plainJava(List.of("-Dhawser.np=many"), "a").finish().complaint(2)).contains("many");
  }

  @Test
  void theRanksOfThatJobKeepAnAgentUnlessItIsAnIdes(@TempDir Path folder) throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Announcer.class.getName());
    List<String> options = new ArrayList<>(List.of("-Dhawser.np=2"));
    for (String name : List.of("profiler", "idea_rt")) {
      Path jar = folder.resolve(name + ".jar");
      new JarOutputStream(Files.newOutputStream(jar), manifest).close();
      options.add("-javaagent:" + jar + "=" + name);
    }
    assertThat(plainJava(options, "a").finish().clean().lines())
        .filteredOn(line -> line.contains(" in rank "))
        .containsExactlyInAnyOrder("profiler in rank 0", "profiler in rank 1");
  }

  private static Launch run(String options, Object... arguments) {
    return Launch.run(options).program(OtherJobs.class, arguments);
  }

  private static Launch plainJava(List<String> options, Object... arguments) throws Exception {
    return Launch.plainJava(options, OtherJobs.class, arguments);
  }

  private static Launch partner(String options, String role, Path stop) {
    return Launch.run(options).programWithAssertions(Partners.class, role, stop);
  }

  /** Kills a replica, and waits until the jobs have gone on without it. */
  private static void strike(RunningJob job, boolean isOfChild, int rank, int replica)
      throws Exception {
    kill(job, isOfChild, rank, replica);
    job.awaitLines((int) job.out().lines().count() + 2);
  }

  private static void kill(RunningJob job, boolean isOfChild, int rank, int replica) {
    job.processes().stream()
        .filter(each -> Processes.isReplica(each, rank, replica))
        .filter(each -> isOfChild == (Processes.variable(each, "HAWSER_PARENT") != null))
        .findFirst()
        .orElseThrow()
        .destroyForcibly();
  }
}
