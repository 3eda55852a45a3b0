package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that go on without ranks that have failed. */
class SurvivorsTest {
  private static final Path EXAMPLES = Launch.CHECKOUT.resolve("examples/ulfm");

  @TempDir Path folder;

  @ParameterizedTest(name = "{0} with {1}")
  @CsvSource({
    "calls, --replicas 1",
    "calls, --replicas 2",
    "window, --replicas 1",
    "revoked, --link tcp",
    "refill, --failure-timeout 3",
    "refill, --failure-timeout 3 --replicas 2"
  })
  void theOthersGoOn(String scene, String options) throws Exception {
    Launch launch = Launch.run("-np 3 --with-ft ulfm " + options);
    Result result = launch.with(CPrograms.own("survivors"), scene).in(folder).finish();
    assertThat(result.exited(0).lines())
        .containsExactlyInAnyOrder("rank 0 passed", "rank 2 passed");
    assertThat(result.err()).contains("rank 1");
  }

  @ParameterizedTest(name = "{0} with {1}")
  @CsvSource({"jacobi.c, --replicas 2", "Jacobi.java, --replicas 1"})
  void theSolverFinishesAfterTwoKills(String source, String options) throws Exception {
    Path program = EXAMPLES.resolve(source);
    if (source.endsWith(".c")) {
      program = CPrograms.build("jacobi", Launch.HAWSER, "cc", "-O2", program, "-lm");
    }
    Launch launch = Launch.run("-np 4 --with-ft ulfm " + options);
    assertThat(launch.with(program, 300, "50:0", "200:2").finish().exited(0).lines())
        .containsExactly("solved in 472 steps, with an error of 9.968981e-11; 2 ranks are left");
  }

  @Test
  void withoutTheOptionALostRankEndsTheJob() throws Exception {
    Result result = Launch.run("-np 3").with(CPrograms.own("survivors"), "calls").finish();
    assertThat(result.exited(137).out()).isEmpty();
  }
}
