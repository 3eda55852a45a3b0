package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.hawser.system.programs.Differing;
import org.hawser.system.programs.Differing.Case;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is compared of twins' messages, what is not, and the report. */
class DivergenceTest {
  private static Result run(String options, Case chosen) throws Exception {
    return Launch.run(options).program(Differing.class, chosen).finish();
  }

  private static Result runC(String options, Object... arguments) throws Exception {
    return Launch.run(options).with(CPrograms.own("twins")).with(arguments).finish();
  }

  @Test
  void theReportTracesADifferenceToItsOrigin() throws Exception {
    assertThat(run("-np 3 --replicas 2", Case.SPREADING).exited(1).errorLines())
        .startsWith(
            "hawser: the replicas of rank 1 diverged: they sent different data",
            "  first difference: a send of 4 bytes to rank 0 with tag 7 on MPI_COMM_WORLD")
        .anyMatch(line -> line.matches("  replica 0 is now .*at Differing.java:\\d+.*"))
        .anyMatch(line -> line.matches("  replica 1 is now .*at Differing.java:\\d+.*"))
        .last()
        .asString()
        .startsWith("  likely causes: uninitialized memory");
  }

  @Test
  void aFileIsNotLeftHalfWritten(@TempDir Path folder) throws Exception {
    Launch launch = Launch.run("-np 2 --replicas 2").program(Differing.class, Case.WRITER);
    assertThat(launch.in(folder).finish().exited(1).err()).contains("rank 1 diverged");
    assertThat(folder.resolve("pieces")).hasContent("0123456789");
  }

  @Test
  void objectsAreCompared() throws Exception {
    assertThat(run("-np 2 --replicate 1", Case.OBJECTS).exited(1).err())
        .contains("rank 1 diverged: they sent different data", "in a bcast on MPI_COMM_WORLD");
  }

  @Test
  void anExitWithoutFinalizeHidesNothing() throws Exception {
    assertThat(runC("-np 2 --replicate 0", "large", 1).exited(1).err())
        .contains("rank 0 diverged: they sent different data", "a send of 400000 bytes to rank 1");
  }

  @Test
  void bytesThatAreNoDataDoNotCount() throws Exception {
    runC("-np 4 --replicas 2", "no-data").clean();
  }

  @Test
  void whatARankSendsToItselfMayDiffer() throws Exception {
    runC("-np 1 --replicas 2", "to-itself").clean();
  }

  @Test
  void aCallToALocalServerThatIsNotThereCostsNoFollower() throws Exception {
    runC("-np 1 --replicas 2", "no-server").clean();
  }

  @Test
  void aSlowTwinGetsWhatAFreedSendHeld() throws Exception {
    runC("-np 2 --replicate 1", "freed").clean();
  }
}
