package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.hawser.system.programs.Differing;
import org.hawser.system.programs.Differing.Case;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads may call MPI in turn or at once, and what replicas cannot do leaves no hang. */
class ThreadsOfTwinsTest {
  private static Result runC(String options, String name) throws Exception {
    return Launch.run(options + " --replicas 2").with(CPrograms.own("twins"), name).finish();
  }

  @Test
  void aPoolsThreadMayCall() throws Exception {
    Result result =
        Launch.run("-np 2 --replicas 2").programWithAssertions(Differing.class, Case.POOL).finish();
    assertThat(result.clean().lines()).containsExactly("2 true", "2 true");
  }

  @Test
  void anyThreadMayAskForTheHostsNameAtAnyTime() throws Exception {
    Launch launch = Launch.run("-np 2 --replicas 2");
    assertThat(
            launch.programWithAssertions(Differing.class, Case.BYSTANDER).finish().clean().lines())
        .containsExactly("true", "true");
  }

  @Test
  void aShutdownHookMayFinalize() throws Exception {
    Launch.run("-np 2 --replicas 2")
        .programWithAssertions(Differing.class, Case.HOOK)
        .finish()
        .clean();
  }

  @Test
  void threadsOfCMayTakeTurns() throws Exception {
    runC("-np 2", "turns").clean();
  }

  @ParameterizedTest
  @ValueSource(strings = {"race", "dynamic"})
  void anHeirGoesOnWith(String name) throws Exception {
    Launch launch = Launch.run("-np 2 --replicas 2");
    assertThat(launch.with(CPrograms.own("twins"), name, 0).finish().complaint(0))
        .contains("rank 0 replica 0 was killed");
  }

  @Test
  void aFollowerWhoseThreadsCannotKeepTheOrderIsGivenUp() throws Exception {
    assertThat(runC("-np 1 --no-replace --failure-timeout 2", "mutex").complaint(0))
        .contains("rank 0 replica 1", "given up");
  }

  @ParameterizedTest
  @CsvSource({
    "overlap, '', that needs THREAD_MULTIPLE",
    "window, returned 1, can attach only memory from MPI_Alloc_mem"
  })
  void aRefusalEndsTheJobThoughErrorsAreToBeReturned(String name, String output, String cause)
      throws Exception {
    Result result = runC("-np 1", name);
    assertThat(result.complaint(1)).contains(cause);
    assertThat(result.out().strip()).isEqualTo(output);
  }

  @Test
  void coarraysWork() throws Exception {
    Path program = CPrograms.build("coarrays", "caf.mpich", "coarrays.f90");
    assertThat(Launch.run("-np 2 --replicas 2").with(program).finish().clean().lines())
        .map(String::strip)
        .containsExactlyInAnyOrder("1", "2");
  }
}
