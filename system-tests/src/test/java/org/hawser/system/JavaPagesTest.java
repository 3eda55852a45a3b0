package org.hawser.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code in the pages about the typed API. */
class JavaPagesTest {
  @TempDir Path folder;

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
        .matcher(Files.readString(Launch.CHECKOUT.resolve("docs/" + page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private List<String> run(String source) throws Exception {
    Path file = Files.writeString(folder.resolve("Page.java"), source);
    return Launch.run("-np 4").with(file).finish().clean().lines();
  }

  @Test
  void theTutorialsProgramsRun() throws Exception {
    List<String> programs = blocks("java.md", "java");
    assertThat(programs).hasSize(4);
    assertThat(run(programs.get(0))).containsExactly("pi is about 3.1415927");
    assertThat(run(programs.get(1)))
        .containsExactly("got rank 1", "[rank 2, rank 2, rank 2, rank 2]");
    assertThat(run(programs.get(2))).containsExactly("below lies rank 2");
    assertThat(run(programs.get(3))).containsExactly("4 ranks are here");
    assertThat(run(blocks("pool.md", "java").getFirst())).containsExactly("111 [8, 16, 19]");
  }

  @Test
  void tenJobsAreNoLongerThanInMpi4pyAndPrintTheSame() throws Exception {
    List<String> java = blocks("from-mpi4py.md", "java");
    List<String> python = blocks("from-mpi4py.md", "python");
    assertThat(java).hasSize(1 + 10).hasSameSizeAs(python);
    for (int job = 1; job < java.size(); job++) {
      assertThat(java.get(job).lines().count())
          .as(java.get(job))
          .isLessThanOrEqualTo(python.get(job).lines().count());
    }
    String jobs = java.stream().skip(1).collect(joining("} world.barrier(); {\n", "{", "}"));
    List<String> printed = run(java.getFirst().replace("// The job goes here.", jobs));
    assertThat(printed).contains("7", "ising", "ABCD", "xxx", "3.0 1.0", "[1, 2, 3]");

    Path script =
        Files.writeString(folder.resolve("jobs.py"), String.join("comm.barrier()\n", python));
    Launch peer = Launch.run("-np 4 --mpi hawser").with(RealProgramsTest.python(), script);
    assertThat(peer.finish().clean().lines()).containsExactlyInAnyOrderElementsOf(printed);
  }
}
