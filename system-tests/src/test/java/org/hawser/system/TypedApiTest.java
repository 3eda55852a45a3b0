package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.system.programs.TypedChecks;
import org.hawser.system.programs.TypedScenes;
import org.hawser.system.programs.TypedScenes.Scene;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Package {@code org.hawser.mpi} in real jobs, but for its pool. */
class TypedApiTest {
  @Tag("quick")
  @ParameterizedTest
  @ValueSource(strings = {"-np 1", "-np 6", "-np 2 --replicas 2 -Dhas.twins=true"})
  void everyCheckPasses(String options) throws Exception {
    assertAllPass(
        Launch.run(options).with("-cp", Launch.withAssertJ(), TypedChecks.class.getName()));
  }

  @Test
  void everyCheckPassesOnUnlikeMachines() throws Exception {
    assertAllPass(
        Launch.run("--link tcp")
            .onMachines(
                "s390x i686 x86_64", "-cp", Launch.withAssertJ(), TypedChecks.class.getName()));
  }

  private static void assertAllPass(Launch launch) throws Exception {
    assertThat(launch.finish().clean().lines())
        .isNotEmpty()
        .isEqualTo(TypedChecks.all().stream().map(Method::getName).toList());
  }

  private static Result play(String options, Scene scene) throws Exception {
    return Launch.run("-np 2 " + options).program(TypedScenes.class, scene).finish();
  }

  @Test
  void anExceptionIsNotHeldUpByTheWorldsClosing() throws Exception {
    assertThat(play("--replicas 1", Scene.THROWS).exited(1).err())
        .contains("rank 1 threw an exception", "thrown inside");
  }

  @Test
  void aDeadlockNamesTheCallAndTheLine() throws Exception {
    assertThat(play("--replicas 1", Scene.DEADLOCK).exited(1).err())
        .contains("deadlock", "waiting in receive at TypedScenes.java:");
  }

  @ParameterizedTest
  @CsvSource({"LOOSE_ENDS, 1", "LOOSE_ENDS, 2", "INIT_FIRST, 1"})
  void whatIsLeftUnderWayIsSeenThrough(Scene scene, int replicas) throws Exception {
    assertThat(play("--replicas " + replicas, scene).clean().lines()).containsExactly("1048576");
  }

  @Test
  void itsCallsAreTraced(@TempDir Path folder) throws Exception {
    Path trace = folder.resolve("trace.json");
    play("--trace " + trace, Scene.LOOSE_ENDS).exited(0);
    assertThat(trace).content().contains("\"sendAsync\"", "\"receive\"");
  }

  @Test
  void wrongTypesDoNotCompile(@TempDir Path folder) throws Exception {
    List<String> wrong =
        List.of(
            "world.allReduce(\"text\", Reduction.SUM);",
            "int narrow = world.allReduce(1L, Reduction.SUM);",
            "String other = world.broadcast(1, 0);",
            "world.receiveInto(new String[1], 0);",
            "world.allReduceInto(Slice.of(new boolean[1]), Reduction.MAX);",
            "world.allGatherInto(Slice.of(new int[1]), Slice.of(new long[1]));");
    Path source = folder.resolve("Wrong.java");
    Files.writeString(
        source,
        "import org.hawser.mpi.*; void main() { World world = World.join();\n"
            + String.join("\n", wrong)
            + "\n}");
    String errors = Launch.run("-np 1").with(source).finish().exited(2).err();
    assertThat(errors).doesNotContain("Nullable not found");
    for (int line = 0; line < wrong.size(); line++) {
      assertThat(errors).contains("Wrong.java:" + (line + 2) + ": error");
    }
  }
}
