package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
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
