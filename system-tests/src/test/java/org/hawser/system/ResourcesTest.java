package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.hawser.system.programs.Load;
import org.hawser.system.programs.Processes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's memory is bounded, and its own. */
class ResourcesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aFloodingSenderIsThrottledInASmallHeap(int replicas) throws Exception {
    Launch launch = Launch.run("-np 2 -Xmx64m --replicas " + replicas);
    assertThat(launch.program(Load.class, Load.Kind.FLOOD).finish().clean().lines())
        .containsExactly("done");
  }

  @Test
  void replicasKeepNothingOfTheMessagesAndDecisionsBehindThem() throws Exception {
    // By default even a full collection leaves some garbage in place.
    Launch launch = Launch.run("-np 2 --replicas 2 -XX:MarkSweepDeadRatio=0");
    assertThat(launch.program(Load.class, Load.Kind.MARATHON).finish().clean().lines())
        .containsExactly("done");
  }

  @Test
  void eightRanksFitTheSharedMemoryOfAContainer() throws Exception {
    assertThat(allToAllIn("64m", 8).clean().lines()).containsExactly("done");
  }

  @Test
  void fullSharedMemoryIsAClearError() throws Exception {
    assertThat(allToAllIn("64k", 4).complaint(1)).contains("/dev/shm");
  }

  private static Result allToAllIn(String sharedMemory, int ranks) throws Exception {
    Launch.assumePrivateMounts();
    return Launch.run("-np " + ranks)
        .program(Load.class, Load.Kind.ALL_TO_ALL)
        .inPrivateMounts("mount -t tmpfs -o size=" + sharedMemory + " small /dev/shm")
        .finish();
  }

  @Test
  void anotherUserCanNeitherReadAJobsMemoryNorJoinIt() throws Exception {
    assumeTrue(asNobody("true").finish().exitCode() == 0, "needs root, to act as another user");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    String jars = Launch.command(Launch.HAWSER, "classpath").finish().out().strip();
    for (String jar : jars.split(":", -1)) {
      Files.copy(Path.of(jar), folder.resolve(Path.of(jar).getFileName()));
    }
    Files.writeString(
        folder.resolve("Join.java"),
        "void main() throws Exception { mpi.MPI.Init(new String[0]); }");

    // The loosest mask, so that the permissions found are those that Hawser asked for.
    Launch waiting = Launch.shell("umask 0; exec \"$HAWSER\" run -np 1 sh -c 'echo ready; cat'");
    try (RunningJob job = waiting.start()) {
      job.awaitLines(1);
      String socket = Processes.variable(job.awaitProcess(0, 0), "HAWSER_CONTROL");
      // The file keeps its name until the script's program has opened it.
      Path memory = Files.readSymbolicLink(descriptorOf(job.pid(), ".memory"));
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(memory)))
          .isEqualTo("rw-------");
      assertThat(asNobody("cat", memory).finish().exited(1).err()).contains("Permission denied");
      Result join =
          asNobody(System.getProperty("java.home") + "/bin/java", "-XX:-UsePerfData")
              .with("-cp", "*", "Join.java")
              .environment("HAWSER_CONTROL", socket)
              .environment("HAWSER_RANK", 0)
              .environment("HAWSER_REPLICA", 0)
              .in(folder)
              .finish();
      assertThat(join.exited(1).err()).contains("join the job", "Permission denied");
      job.finish().clean();
    }
  }

  @Test
  void norCanThatUserOpenARanksSharedHeap() throws Exception {
    assumeTrue(asNobody("true").finish().exitCode() == 0, "needs root, to act as another user");
    Launch holding = Launch.run("-np 2").program(Load.class, Load.Kind.SHARED_BUFFER);
    try (RunningJob job = holding.start()) {
      job.awaitLines(1);
      Path heap = descriptorOf(job.awaitProcess(0, 0).pid(), "hawser-heap-");
      assertThat(asNobody("cat", heap).finish().exited(1).err()).contains("Permission denied");
      job.finish().clean();
    }
  }

  private static Launch asNobody(Object... command) {
    return Launch.shell("exec setpriv --reuid=65534 --regid=65534 --clear-groups \"$@\"")
        .with("sh")
        .with(command)
        .environment("LC_ALL", "C");
  }

  private static Path descriptorOf(long pid, String name) throws Exception {
    List<Path> descriptors;
    try (Stream<Path> all = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      descriptors = all.toList();
    }
    for (Path descriptor : descriptors) {
      if (Files.readSymbolicLink(descriptor).toString().contains(name)) {
        return descriptor;
      }
    }
    throw new AssertionError("the process holds no " + name);
  }
}
