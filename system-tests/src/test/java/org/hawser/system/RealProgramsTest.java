package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.hawser.system.programs.Annealer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other people's libraries leave the right files, with replicas and through a kill of either. */
class RealProgramsTest {
  private static final int NOBODY = -1;

  @TempDir Path top;

  static String python() {
    String python = System.getenv("TEST_PYTHON");
    assumeTrue(python != null, "needs TEST_PYTHON: one with mpi4py, petsc4py and h5py for MPICH");
    return python;
  }

  private static Result run(Path folder, int victim, Object... program) throws Exception {
    Launch launch =
        Launch.run("-np 2 --replicas 2").with(program).in(Files.createDirectory(folder));
    try (RunningJob job = launch.start()) {
      if (victim == NOBODY) {
        return job.finish().clean();
      }
      ProcessHandle process = job.awaitProcess(0, victim);
      job.awaitLines(4);
      process.destroyForcibly();
      Result result = job.finish();
      assertThat(result.complaint(0)).contains("rank 0 replica " + victim + " was killed");
      return result;
    }
  }

  /** Returns the files. */
  private Map<String, String> assertSameAsWithoutReplicas(Object... program) throws Exception {
    Path plain = Files.createDirectory(top.resolve("plain"));
    Result alone = Launch.run("-np 2 --mpi hawser").with(program).in(plain).finish().clean();
    Map<String, String> files = Folders.contents(plain);
    for (int victim = NOBODY; victim < 2; victim++) {
      Path folder = top.resolve("victim" + victim);
      assertThat(run(folder, victim, program).out()).isEqualTo(alone.out());
      assertThat(Folders.contents(folder).equals(files)).as("the files in %s", folder).isTrue();
    }
    return files;
  }

  @Test
  void petscAppendsVectors() throws Exception {
    assertThat(
            assertSameAsWithoutReplicas(python(), CPrograms.SOURCES.resolve("petsc_append.py"))
                .get("x.bin")
                .length())
        .isEqualTo(221_280);
  }

  @Test
  void h5pyWritesBesideALog() throws Exception {
    assertThat(
            assertSameAsWithoutReplicas(python(), CPrograms.SOURCES.resolve("h5py_log.py"))
                .keySet())
        .containsExactly("field0.h5", "field1.h5", "run.log");
  }

  @Test
  void fortranGoesOnFromRestartFiles() throws Exception {
    Path program = CPrograms.build("restarts", "mpifort.mpich", "restarts.f90");
    assertThat(assertSameAsWithoutReplicas(program).get("result.txt")).hasLineCount(40);
  }

  @Test
  void mpi4pysFuturesGiveTheirResults() throws Exception {
    Launch launch = Launch.run("-np 3 --replicas 2").with(python(), "-m", "mpi4py.futures");
    Result result = launch.with(CPrograms.SOURCES.resolve("futures.py")).in(top).finish();
    assertThat(result.exited(0).lines()).containsExactly("[0, 1, 4, 9, 16, 25, 36, 49, 64, 81]");
  }

  /** Its ranks send each other addresses, which twins do not share. */
  @Test
  void nwchemEndsAtOnceAndLeavesItsDatabaseWhole() throws Exception {
    CPrograms.assumeInstalled("nwchem.mpich");
    String task = "memory 200 mb\ntask scf energy\n";
    String molecule = "geometry\n H 0 0 0\n H 0 0 0.74\nend\nbasis\n * library sto-3g\nend\n";
    Files.writeString(top.resolve("start.nw"), "start w\n" + molecule + task);
    Files.writeString(top.resolve("restart.nw"), "restart w\n" + task);
    Launch.run("-np 1 --mpi hawser nwchem.mpich start.nw").in(top).finish().exited(0);

    Result replicated = Launch.run("-np 2 --replicas 2 nwchem.mpich restart.nw").in(top).finish();
    assertThat(replicated.exited(1).err()).contains("sent different data", "addresses");

    Result after = Launch.run("-np 1 --mpi hawser nwchem.mpich restart.nw").in(top).finish();
    assertThat(after.exited(0).out()).containsPattern("Total SCF energy = +-1\\.116");
  }

  @ParameterizedTest
  @ValueSource(ints = {NOBODY, 0, 1})
  void log4jsFileTheCheckpointAndTheOutputAgree(int victim) throws Exception {
    Path settings =
        Files.writeString(
            top.resolve("log4j2.properties"),
            """
            appender.file.type = File
            appender.file.name = file
            appender.file.fileName = logs/run.log
            appender.file.layout.type = PatternLayout
            appender.file.layout.pattern = %d{ISO8601} %m%n
            rootLogger = info, file
            """);
    String classes =
        String.join(":", Launch.PROGRAMS, jarOf(LogManager.class), jarOf(Appender.class));
    Path folder = top.resolve("work");
    List<String> printed =
        run(
                folder,
                victim,
                "-Dlog4j2.configurationFile=" + settings,
                "-cp",
                classes,
                Annealer.class.getName())
            .lines();

    Map<String, String> files = Folders.contents(folder);
    assertThat(files).containsOnlyKeys("best.txt", "logs/run.log");
    assertThat(files.get("best.txt")).isEqualTo(printed.getLast());
    List<String> logged = files.get("logs/run.log").lines().toList();
    assertThat(logged).isSorted();
    assertThat(logged.stream().map(line -> line.split(" ", 2)[1])).isEqualTo(printed);
  }

  private static String jarOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
