package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.system.programs.Partner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** C and Fortran programs on Hawser's library. */
class CInterfaceTest {
  @TempDir Path folder;

  @Tag("quick")
  @ParameterizedTest(name = "{0} with {1} replicas")
  @CsvSource({"messages, 1", "objects, 1", "mpi5, 1", "messages, 2", "objects, 2", "mpi5, 2"})
  void theCallsWork(String program, int replicas) throws Exception {
    Launch launch = Launch.run("-np 4 --replicas " + replicas).with(CPrograms.own(program));
    Result result = (replicas > 1 ? launch.with("replicated") : launch).in(folder).finish();
    assertThat(result.clean().lines())
        .containsExactlyInAnyOrder(
            "rank 0 passed", "rank 1 passed", "rank 2 passed", "rank 3 passed");
  }

  @Test
  void flightRecorderSamplesAProgram() throws Exception {
    // JDK 25 crashes if this variable holds the first option without a value.
    String options =
        "-XX:StartFlightRecording=name=test -XX:FlightRecorderOptions:repository=" + folder;
    Result result =
        Launch.run("-np 4")
            .in(folder)
            .with("-x", "JAVA_TOOL_OPTIONS=" + options)
            .with(CPrograms.own("messages"))
            .finish();
    assertThat(result.exited(0).lines()).contains("rank 0 passed", "rank 1 passed");
  }

  @Test
  void aWrongArgumentIsAnErrorThatNamesTheCall() throws Exception {
    assertThat(Launch.command(CPrograms.own("wrong")).finish().clean().out())
        .isEqualTo(
            """
            MPI_Send: the count -1 is negative (MPI_ERR_COUNT)
            MPI_Send_c: 4611686018427387904 items of INT are more than 2^63 bytes (MPI_ERR_COUNT)
            MPI_Send: the buffer of 2 items is a null pointer (MPI_ERR_BUFFER)
            MPI_Send: MPI_IN_PLACE is not allowed for this buffer (MPI_ERR_BUFFER)
            MPI_Send: -3 is not a rank (MPI_ERR_RANK)
            MPI_Send: 0x44000000 is not the handle of a live datatype (MPI_ERR_TYPE)
            MPI_Barrier: the communicator is MPI_COMM_NULL (MPI_ERR_COMM)
            MPI_Comm_rank: the argument rank is a null pointer (MPI_ERR_ARG)
            MPI_Initialized: the argument flag is a null pointer (MPI_ERR_ARG)
            MPI_Recv: the argument status is a null pointer (MPI_ERR_ARG)
            MPI_Allgatherv: the argument recv_counts is a null pointer (MPI_ERR_ARG)
            MPI_Waitall: the length -1 of requests is negative (MPI_ERR_COUNT)
            MPI_Allreduce: the operation BAND is not defined on FLOAT (MPI_ERR_OP)
            MPI_Send: the datatype is not committed: call MPI_Type_commit (MPI_ERR_TYPE)
            MPI_Type_commit: 0xcc000000 is not the handle of a live datatype (MPI_ERR_TYPE)
            request 1: the message from rank 0 with tag 0 has 8 bytes, but the receive has room for 4 (MPI_ERR_TRUNCATE)
            MPIX_Stream_free: Hawser does not support this function (MPI_ERR_UNSUPPORTED_OPERATION)
            """);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fatal | 1 | ''         | rank 0: MPI_Send: the count -1 is negative (MPI_ERR_COUNT)
          early | 1 | ''         | MPI_Barrier: MPI is not initialized
          abort | 7 | no newline | rank 0: MPI_Abort was called with the code 7
          """)
  void aFatalErrorEndsTheJob(String scene, int exitCode, String out, String complaint)
      throws Exception {
    Result result = Launch.run("-np 1").with(CPrograms.own("wrong"), scene).finish();
    assertThat(result.exited(exitCode).err()).contains(complaint);
    assertThat(result.out().strip()).isEqualTo(out);
  }

  @Test
  void anMpichProgramSharesAJobWithJavaRanks() throws Exception {
    Path partner = CPrograms.build("partner.mpich", "mpicc.mpich", "partner.c");
    Result result = Launch.run("-np 2").with(partner, ":").program(Partner.class).finish();
    assertThat(result.clean().lines())
        .containsExactlyInAnyOrder("C rank 0 has 4.5", "C rank 1 has 4.5", "Java rank 2 has 4.5");
  }

  @Test
  void aProgramSpawnsCopiesOfItself() throws Exception {
    Path partner = CPrograms.build("partner.mpich", "mpicc.mpich", "partner.c");
    assertThat(Launch.run("-np 1 --mpi hawser").with(partner, "spawn").finish().clean().lines())
        .containsExactlyInAnyOrder("C rank 0 has 4.5", "C rank 1 has 4.5", "C rank 2 has 4.5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-UF08", "-DF08"})
  void fortranRunsThroughMpichsLibrary(String module) throws Exception {
    Path program =
        CPrograms.build(
            "calls" + module, "mpifort.mpich", module, "-w", "-J" + folder, "calls.F90");
    assertThat(Launch.run("-np 2 --mpi hawser").with(program).finish().clean().lines())
        .containsExactly("Hawser 1 6 42 2147483647 F", "Hawser 1 6 42 2147483647 F");
  }

  @Test
  void aStaticProgramIsRefused() throws Exception {
    // A variable's name is what gives a static MPICH away.
    Path source =
        Files.writeString(folder.resolve("s.c"), "char *s = \"MPIR_CVAR_\"; int main() {}");
    Path sealed = CPrograms.build("static", "cc", "-static", source);
    assertThat(Launch.run("-np 1 --replicas 2").with(sealed).finish().complaint(2))
        .contains("is linked statically", "rebuild it with hawser cc");
  }

  @Test
  void aChoiceOfLibraryThatCannotBeMetIsRefused() throws Exception {
    assertThat(Launch.run("--mpi native --replicas 2 true").finish().complaint(2))
        .contains("--mpi native cannot go with replicas");
    assertThat(Launch.run("--mpi mpich true").finish().complaint(2)).contains("hawser or native");
  }

  @Test
  void withoutACompilerScriptsStillRunButNoMpichProgramDoes() throws Exception {
    Path partner = CPrograms.build("partner.mpich", "mpicc.mpich", "partner.c");
    assertThat(withoutCompiler().with(partner).finish().complaint(1)).contains("needs a compiler");
    assertThat(withoutCompiler().script("echo hello").finish().clean().lines())
        .containsExactly("hello");
    Result wrapped = withoutCompiler().script(partner.toString()).finish();
    assertThat(wrapped.exitCode()).as("%s", wrapped).isNotZero();
    assertThat(wrapped.out()).doesNotContain("C rank");
  }

  @Test
  void aScriptThatDropsTheLibraryDoesNotRunMpichAlone() throws Exception {
    Path partner = CPrograms.build("partner.mpich", "mpicc.mpich", "partner.c");
    Result result = Launch.run("-np 1 --replicas 2 env -u LD_PRELOAD").with(partner).finish();
    assertThat(result.exitCode()).as("%s", result).isNotZero();
    assertThat(result.out()).doesNotContain("C rank");
    assertThat(result.err()).contains("PMI");
  }

  @Test
  void theLastWordsOfALeaderThatHasGoneAloneAreShown() throws Exception {
    String script =
        "[ $HAWSER_REPLICA = 0 ] || sleep 999; exec 3<>/dev/tcp/127.0.0.1/1; echo last >&2; exit 5";
    Result result = Launch.run("-np 1 --replicas 2 bash -c").with(script).finish();
    assertThat(result.exited(5).err()).contains("last\n", "cannot share the program's own socket");
  }

  @Test
  void aCompilerOfCppCanBeTheFirstToBuildTheLibrary() throws Exception {
    CPrograms.assumeInstalled("c++");
    Files.writeString(
        folder.resolve("size.cc"),
        """
        #include <iostream>
        #include <mpi.h>
        int main() {
          int size;
          MPI_Init(nullptr, nullptr);
          MPI_Comm_size(MPI_COMM_WORLD, &size);
          std::cout << size << std::endl;
          return MPI_Finalize();
        }
        """);
    Launch launch =
        Launch.shell("\"$HAWSER\" cc size.cc && \"$HAWSER\" run -np 1 ./a.out")
            .environment("XDG_CACHE_HOME", folder)
            .environment("HAWSER_CC", "c++");
    assertThat(launch.in(folder).finish().clean().lines()).containsExactly("1");
  }

  private Launch withoutCompiler() {
    return Launch.run("-np 1 --replicas 2")
        .environment("XDG_CACHE_HOME", folder)
        .environment("HAWSER_CC", "absent-cc");
  }
}
