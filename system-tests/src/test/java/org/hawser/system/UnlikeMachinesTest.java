package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.hawser.system.programs.External32Writer;
import org.hawser.system.programs.Unlike;
import org.hawser.system.programs.WinCalls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs whose programs have unlike {@code --repr}. */
class UnlikeMachinesTest {
  @TempDir Path directory;

  private Result run(String options, String machines, Class<?> main, String argument)
      throws Exception {
    return Launch.run(options)
        .onMachines(machines, "-cp", Launch.PROGRAMS, main.getName(), argument)
        .in(directory)
        .finish();
  }

  /** Between them, the words have every legal value of every field. */
  @Test
  void everyKindOfCallConverts() throws Exception {
    String machines = "i686 s390x x86_64 powerpc64 0x104900ff 0x000484ff 0x004288ff";
    assertThat(run("--timeout 300", machines, Unlike.class, "none").clean().lines())
        .isEqualTo(Collections.nCopies(7, "passed"));
  }

  @Test
  void alsoOverTcpWhileAReplicaDies() throws Exception {
    Result result =
        run("--replicas 2 --check-twins --link tcp", "i686 s390x powerpc64", Unlike.class, "1.0");
    assertThat(result.complaint(0)).contains("SIGKILL");
    assertThat(result.lines()).containsExactly("passed", "passed", "passed");
  }

  @Test
  void typedBuffersKeepTheirValuesInWindows() throws Exception {
    assertThat(run("--timeout 300", "s390x i686", WinCalls.class, "plain").clean().lines())
        .containsExactly("passed", "passed");
  }

  @Test
  void anOverflowEndsTheJobWithTheRanksAndTheType() throws Exception {
    Result result =
        Launch.run("-np 1 --repr i686")
            .program(Unlike.class, "fatal")
            .with(":", "-np", 1, Unlike.class.getName(), "fatal")
            .finish();
    assertThat(result.complaint(1))
        .contains(
            "bcast: the C_LONG 5000000000 from rank 1 overflows that of rank 0", "ERR_CONVERSION");
  }

  @Test
  void aProgramInCCountsInItsOwnSizes() throws Exception {
    Launch job = Launch.run("-np 1").with(CPrograms.own("prober"), ":", "--repr", "0x100200ff");
    assertThat(job.program(Unlike.class, "send").finish().clean().lines())
        .containsExactly("3 probed, 3 received, the last -3");
  }

  @Test
  void unlikeTwinsAreRefused() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Result result =
        Launch.run("-np 1 --replicas 2 -cp " + Launch.PROGRAMS)
            .script(
                "[ $HAWSER_REPLICA = 0 ] || export HAWSER_REPR=s390x; exec %s %s out"
                    .formatted(java, External32Writer.class.getName()))
            .in(directory)
            .finish();
    assertThat(result.complaint(1))
        .contains("replicas of rank 0 have unlike representations", "0x10429aff");
  }

  @Test
  void aMalformedWordStartsNothing() throws Exception {
    assertThat(run("--timeout 300", "x86_64 0x004e93ff", Unlike.class, "none").complaint(2))
        .contains("--repr 0x004e93ff: the machine word is malformed: its bool");
  }

  @Test
  void external32AgreesWithMpich() throws Exception {
    Path mpich = CPrograms.build("external32", "mpicc.mpich", "external32.c");
    NativePrograms.onOneHost(Launch.shell("'" + mpich + "' > expected"))
        .in(directory)
        .finish()
        .exited(0);
    Launch.run("-np 1")
        .program(External32Writer.class, "host")
        .with(":", "--repr", "s390x", External32Writer.class.getName(), "s390x")
        .in(directory)
        .finish()
        .clean();
    byte[] expected = Files.readAllBytes(directory.resolve("expected"));
    assertThat(directory.resolve("host")).hasBinaryContent(expected);
    assertThat(directory.resolve("s390x")).hasBinaryContent(expected);
  }
}
