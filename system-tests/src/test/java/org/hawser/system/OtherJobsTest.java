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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spawn, connect and accept, and programs that start their own job. */
class OtherJobsTest {
  @Test
  void spawnedJobsJoinTheirParentsAndEachOther() throws Exception {
    assertThat(run("-np 2", "parent").finish().clean().lines())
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

  @Test
  void theRootsMistakesAreErrorsOnEveryRank() throws Exception {
    List<String> errors = run("-np 2", "mistakes").finish().exited(0).lines();
    assertThat(errors).hasSize(6);
    assertThat(errors.get(0)).contains("connect", "the port is closed", "ERR_PORT");
    assertThat(errors.get(1)).contains("\"nonsense\"", "ERR_PORT");
    assertThat(errors.get(2)).contains("accept", "no open port", "ERR_PORT");
    assertThat(errors.get(3)).contains("no such service", "ERR_NAME");
    assertThat(errors.get(4)).contains("no-such-program", "ERR_SPAWN");
    assertThat(errors.get(5)).contains("maxprocs is 0", "ERR_ARG");
  }

  @Test
  void aChildThatFailsEndsItsParent() throws Exception {
    Result result = run("-np 1", "failing-child").finish();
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
  void aJobWithReplicasRefuses() throws Exception {
    assertThat(run("-np 2 --replicate 1", "parent").finish().complaint(1))
        .contains("spawn", "not available in a job with replicas");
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
}
