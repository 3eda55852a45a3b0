package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.file.Path;
import org.hawser.system.api.Checks;
import org.hawser.system.api.Scenes;
import org.hawser.system.api.Scenes.Scene;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Package {@code mpi} in real jobs. */
class JavaApiTest {
  @Tag("quick")
  @ParameterizedTest(name = "{0} ranks, {1}")
  @CsvSource({"2, --replicas 1", "5, --replicas 1", "3, --replicas 2 --check-twins"})
  void everyCheckPasses(int ranks, String options) throws Exception {
    assertAllPass(
        Launch.run("-np " + ranks + " " + options)
            .with("-cp", Launch.withAssertJ(), Checks.class.getName()));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource({
    "--replicas 1, s390x i686 powerpc64 aarch64 x86_64",
    "--replicas 2 --check-twins, i686 s390x"
  })
  void everyCheckPassesOnUnlikeMachines(String options, String machines) throws Exception {
    assertAllPass(
        Launch.run(options)
            .onMachines(machines, "-cp", Launch.withAssertJ(), Checks.class.getName()));
  }

  private static void assertAllPass(Launch launch) throws Exception {
    assertThat(launch.finish().clean().lines())
        .isNotEmpty()
        .isEqualTo(Checks.Catalog.all().stream().map(Method::getName).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aFatalErrorNamesTheRankTheCallTheValuesAndTheLine(int replicas) throws Exception {
    assertThat(play("-np 2 --replicas " + replicas, Scene.FATAL_ERROR).complaint(1))
        .contains(
            "rank 1: Comm.send: the destination 7 is not a rank", "MPI.ERR_RANK", "Scenes.java:");
  }

  @Test
  void anAbortGivesItsCode() throws Exception {
    assertThat(play("-np 2", Scene.ABORT).complaint(42)).contains("rank 1 called Comm.Abort(42)");
  }

  @Test
  void callsOutsideInitAndFinalizeAreThrown() throws Exception {
    assertThat(play("-np 1", Scene.OUTSIDE_INIT).clean().out())
        .containsSubsequence(
            "Comm.getRank: MPI is not initialized",
            "2 arguments",
            "Comm.barrier: MPI is finalized",
            "MPI.Init: MPI cannot be initialized again",
            "-Dhawser.initAgain=true");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anMpjProgramLosesItsLaunchersArgumentsAndMayInitializeAgain(int replicas) throws Exception {
    Result result =
        Launch.run("-np 2 -Dhawser.mpjArguments=3 --replicas " + replicas)
            .program(Scenes.class, 0, "conf", "niodev", Scene.SECOND_INIT, "own")
            .finish();
    assertThat(result.clean().lines())
        .containsExactly("false 3 SECOND_INIT own", "false 3 SECOND_INIT own");
  }

  @Test
  void aPropertyLetsAnyProgramInitializeAgain() throws Exception {
    assertThat(play("-np 2 -Dhawser.initAgain=true", Scene.SECOND_INIT).clean().lines())
        .containsExactly("false 3 SECOND_INIT unused", "false 3 SECOND_INIT unused");
  }

  @Test
  void threadsCommunicateAtOnce() throws Exception {
    assertThat(play("-np 2", Scene.THREADS).clean().lines())
        .containsExactly("[0, 100, 200]", "[0, 100, 200]");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void anActionRunsPrintsAndThrowsOnce(int replicas, @TempDir Path folder) throws Exception {
    Path file = folder.resolve("appended");
    Result result =
        Launch.run("-np 2 --check-twins --replicas " + replicas)
            .program(Scenes.class, Scene.ONCE, file)
            .finish();
    assertThat(result.clean().lines()).containsExactly("seeds differ: true", "inside", "thrown");
    assertThat(file).hasContent("x");
  }

  @Test
  void objectsObeyTheSerializationFilter() throws Exception {
    assertThat(play("-np 1 -Djdk.serialFilter=!java.util.Random", Scene.FILTER).clean().out())
        .contains("cannot be deserialized", "REJECTED");
  }

  @Test
  void aWarmSendAndReceiveAllocateOnlyTheStatus() throws Exception {
    assertThat(play("-np 1", Scene.ALLOCATION).clean().lines()).containsExactly("0", "0");
  }

  @Test
  void aMessageMayExceedTwoGibibytes() throws Exception {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    assumeTrue(system.getTotalMemorySize() > 5L << 30, "needs 5 GiB of memory");
    assertThat(play("-np 2 -Xmx3300m", Scene.HUGE_MESSAGE).clean().lines())
        .containsExactly("true 2148007936 true");
  }

  private static Result play(String options, Scene scene) throws Exception {
    return Launch.run(options).program(Scenes.class, scene, "unused").finish();
  }
}
