package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.system.cluster.TestHosts;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that users' scripts call, on a program in the style of MPJ Express. */
class AliasesTest {
  private static final String PROGRAM =
      """
      import java.io.*;
      import mpi.*;

      public class Old {
        public static void main(String[] args) throws Exception {
          String[] own = MPI.Init(args);
          File unused = new File("x");
          if (MPI.COMM_WORLD.Rank() == 0) {
            System.out.println(MPI.COMM_WORLD.Size() + " " + args.length + " " + String.join("|", own));
          }
          MPI.Finalize();
        }
      }
      """;

  @TempDir private Path folder;

  @BeforeEach
  void writeProgram() throws Exception {
    Files.writeString(folder.resolve("Old.java"), PROGRAM);
  }

  @Test
  void compileAndRunAsWithEitherPredecessor() throws Exception {
    shell("mpijavac -cp lib -d 'my classes' Old.java").clean();
    assertThat(shell("mpirun -np 2 java -cp 'my classes' Old 'a b'").clean().lines())
        .containsExactly("2 1 a b");
    Files.writeString(folder.resolve("machines"), "localhost\n");
    String mpj =
        "mpjrun.sh -np 3 -dev niodev -Xmx64m --replicas 2 -wdir 'my classes' Old -np 'a b'";
    assertThat(shell(mpj).clean().lines()).containsExactly("3 5 -np|a b");
  }

  @Test
  void aSourceFileWithBothImportsRunsAsItIs() throws Exception {
    assertThat(shell("mpiexec -n 2 Old.java x").clean().lines()).containsExactly("2 1 x");
  }

  @Test
  void mpjrunPassesOnEachOfHawsersOptionsWithItsValue() throws Exception {
    shell("mpijavac Old.java && mpjrun.sh --trace t.json --events e.jsonl -np 2 Old").clean();
    assertThat(folder.resolve("t.json")).isNotEmptyFile();
    assertThat(folder.resolve("e.jsonl")).content().contains("job-end");
    String script = Files.readString(Launch.CHECKOUT.resolve("aliases/mpjrun.sh"));
    assertThat(shell("mpirun --help").clean().lines())
        .filteredOn(line -> line.matches("  --[a-z-]+ [^ ].*") && !line.startsWith("  --app "))
        .isNotEmpty()
        .allSatisfy(
            line -> assertThat(script).containsPattern(line.strip().split(" ", 2)[0] + "[ )]"));
  }

  @Test
  void cmakeFindsOneMpiForAllThreeLanguages() throws Exception {
    TestHosts.assumeInstalled("cmake", "make", "c++", "mpifort.mpich");
    Files.writeString(
        folder.resolve("CMakeLists.txt"),
        """
        cmake_minimum_required(VERSION 3.16)
        project(three C CXX Fortran)
        find_package(MPI REQUIRED)
        add_executable(in_c which.c)
        target_link_libraries(in_c MPI::MPI_C)
        add_executable(in_cpp which.cpp)
        target_link_libraries(in_cpp MPI::MPI_CXX)
        add_executable(in_f90 which.f90)
        target_link_libraries(in_f90 MPI::MPI_Fortran)
        """);
    String inC =
        """
        #include <mpi.h>
        #include <stdio.h>
        int main(void) {
          char text[MPI_MAX_LIBRARY_VERSION_STRING];
          int length;
          MPI_Init(NULL, NULL);
          MPI_Get_library_version(text, &length);
          printf("%.6s\\n", text);
          return MPI_Finalize();
        }
        """;
    Files.writeString(folder.resolve("which.c"), inC);
    Files.writeString(folder.resolve("which.cpp"), inC);
    Files.writeString(
        folder.resolve("which.f90"),
        """
        use mpi_f08
        character(MPI_MAX_LIBRARY_VERSION_STRING) :: text
        call MPI_Init()
        call MPI_Get_library_version(text, length)
        print '(a)', text(1:6)
        call MPI_Finalize()
        end
        """);
    shell("cmake -B build && make -C build").exited(0);
    String runs = "mpirun build/in_c : build/in_cpp && mpirun -n 1 build/in_f90 && build/in_f90";
    assertThat(shell(runs).clean().lines()).containsExactly("Hawser", "Hawser", "Hawser", "Hawser");
    assertThat(shell("HAWSER_MPIFORT=/bin/true mpifort which.f90").complaint(1))
        .contains("Fortran needs MPICH's modules");
  }

  @Test
  void mistakesAreNamed() throws Exception {
    assertThat(shell("mpjrun.sh -np").complaint(2)).contains("-np needs a value");
    assertThat(shell("mpjrun.sh -np 2").complaint(2)).contains("name a class");
    Files.writeString(folder.resolve("Bad.java"), "class Bad { mpi.Nothing field; }");
    assertThat(shell("mpijavac Bad.java").exited(1).err()).contains("Nothing");
  }

  private Result shell(String line) throws Exception {
    String path = Launch.CHECKOUT.resolve("aliases") + ":" + System.getenv("PATH");
    return Launch.shell(line).environment("PATH", path).in(folder).finish();
  }
}
