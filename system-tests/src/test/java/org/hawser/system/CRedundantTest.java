package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example {@code redundant}, as its Makefile builds it. */
class CRedundantTest {
  private static final Path EXAMPLE = Launch.CHECKOUT.resolve("examples/redundant");

  @TempDir static Path folder;

  @BeforeAll
  static void make() throws Exception {
    CPrograms.assumeInstalled("make");
    CPrograms.assumeInstalled("cc");
    Launch.command("make", "-f", EXAMPLE.resolve("Makefile"), "app").in(folder).finish().clean();
  }

  @ParameterizedTest(name = "{0} of {1} processes")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nobody                | 4 | -     | ''
          one of each, in turn  | 4 | ''    | 0 3
          all primaries         | 4 | 0,1   | 0 1
          all replicas          | 6 | 3,4,5 | 3 4 5
          the wildcard receiver | 6 | any 0 | 0
          its replica           | 4 | any 2 | 2
          """)
  void theJobSurvivesTheKillOf(String who, int processes, String arguments, String killed)
      throws Exception {
    String command = "mpirun --redundant --stats -np " + processes + " ./app " + arguments;
    Result result = Launch.shell(Launch.CHECKOUT + "/aliases/" + command).in(folder).finish();
    assertThat(result.exited(0).lines())
        .as(who)
        .containsExactlyInAnyOrderElementsOf(
            RedundantTest.expectedLines(
                processes / 2, arguments.startsWith("any"), arguments.isEmpty() ? 2 : 1));
    List<String> victims = killed.isEmpty() ? List.of() : List.of(killed.split(" ", -1));
    victims.forEach(
        victim -> assertThat(result.err()).containsOnlyOnce("Pcontrol(" + victim + ")"));
    assertThat(result.err())
        .contains(
            (processes - victims.size()) + " finished, " + victims.size() + " retired, 0 lost");
  }

  @Test
  void aProfilerCountsTheProgramsCallsAndNoOthers() throws Exception {
    Path app = EXAMPLE.resolve("app.c");
    Path linkedIn = CPrograms.build("profiled", Launch.HAWSER, "cc", app, "profiler.c");
    Path library =
        CPrograms.build("libprofiler.so", "mpicc.mpich", "-shared", "-fPIC", "profiler.c");
    for (Path program :
        List.of(linkedIn, CPrograms.build("profiled.mpich", "mpicc.mpich", app, library))) {
      assertThat(Launch.run("--redundant -np 4").with(program).finish().exited(0).lines())
          .filteredOn(line -> line.startsWith("profile"))
          .hasSize(2)
          .containsOnly("profile: 3 sends, 3 receives, 2 barriers");
    }
  }
}
