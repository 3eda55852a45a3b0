package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A JVM inside a C program leaves the program as it was. */
class CTrapsTest {
  /** Stack, locale, signals, file limit, floating point, fork, and queries before Init. */
  @Test
  void theProgramKeepsItsStateAndItsRpathLosesToHawser() throws Exception {
    String mpich =
        Launch.shell("dirname $(cc -print-file-name=libmpich.so.12)").finish().out().strip();
    Path traps =
        CPrograms.build(
            "traps.mpich",
            "mpicc.mpich",
            "traps.c",
            "-lm",
            "-Wl,--disable-new-dtags,-rpath," + mpich);
    Result result =
        Launch.shell("ulimit -s 8192 && exec $HAWSER run -np 1 --mpi hawser " + traps)
            .environment("LC_ALL", "C.UTF-8")
            .finish();
    assertThat(result.complaint(0)).contains("MPI_Barrier: called in a child made by fork");
    assertThat(result.lines()).containsExactly("Hawser");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          segv   | 139 | segmentation fault in the program's own code
          buffer | 139 | segmentation fault in MPI_Send
          thread | 1   | MPI_Comm_rank: called on a thread with a stack of 64 KiB
          """)
  void aFaultIsReportedAsWhatItIs(
      String scene, int exitCode, String complaint, @TempDir Path folder) throws Exception {
    Result result =
        Launch.shell(
                "ulimit -c 0 && exec $HAWSER run -np 1 " + CPrograms.own("traps") + " " + scene)
            .in(folder)
            .finish();
    assertThat(result.exited(exitCode).err()).contains(complaint).doesNotContain("Java");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({"1, exit", "2, atexit", "1, bsend"})
  void aRankThatExitsStillDeliversItsMessages(int replicas, String scene) throws Exception {
    Result result =
        Launch.run("-np 2 --replicas " + replicas).with(CPrograms.own("traps"), scene).finish();
    assertThat(result.clean().lines())
        .containsExactlyInAnyOrder("rank 0 is done", "rank 1 is done");
  }

  @Test
  void aRankThatFailsDoesNotWaitForItsBufferedSends() throws Exception {
    Launch job =
        Launch.run("-np 2 --failure-timeout 600").with(CPrograms.own("traps"), "bsend-fail");
    assertThat(job.finish().complaint(3)).contains("rank 0 exited with code 3");
  }

  @Test
  void twinsGetOneSeedForPythonsHashes() throws Exception {
    Result result =
        Launch.run("-np 1 --replicas 2 -x PYTHONHASHSEED=random printenv PYTHONHASHSEED").finish();
    assertThat(result.clean().lines()).containsExactly("0");
  }
}
