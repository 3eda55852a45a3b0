package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hawser.system.programs.FileNames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MPI-IO where locks exclude nobody, where hosts cache, and where names are not text. */
class FileSystemsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void nothingDependsOnLocks(int replicas) throws Exception {
    Launch launch = preloading("local_locks", "-np 4 --replicas " + replicas);

    assertThat(launch.with(CPrograms.own("columns")).finish().clean().out())
        .isEqualTo(
            """
            write_all: wrong ints 0 of 1048576
            write: wrong ints 0 of 1048576
            atomic: mixed reads 0
            shared: lost records 0
            """);
    assertThat(namesIn(folder)).containsExactly("atomic", "shared", "write", "write_all");
  }

  @ParameterizedTest
  @CsvSource({"nfs, 1", "beegfs, 1", "nfs, 2", "beegfs, 2"})
  void aHostsCacheHidesNothingThatMpiPromises(String type, int replicas) throws Exception {
    Launch launch =
        preloading("network_client", "-np 2 --replicas " + replicas + " -x MOUNT_TYPE=" + type);

    assertThat(launch.with(CPrograms.own("visibility")).finish().clean().lines())
        .containsExactly("passed", "passed");
  }

  @Test
  void aFullDiskUnderSmallBlocksIsAnErrorAndNoCrash() throws Exception {
    Launch.assumePrivateMounts();
    Launch launch = Launch.run("-np 2 -wdir " + folder).with(CPrograms.own("full_disk"));
    Result result = launch.inPrivateMounts("mount -t tmpfs -o size=100k small " + folder).finish();

    assertThat(result.clean().lines()).containsExactly("no space", "no space");
  }

  @ParameterizedTest
  @CsvSource({"C.UTF-8, 1", "C, 1", "C, 2"})
  void aNameFromCIsBytes(String locale, int replicas) throws Exception {
    // The program moves to a directory whose own name is no text.
    String line =
        "d=$(printf 'd\\351'); mkdir $d; ln -s $d in; $HAWSER run -np 2 --replicas %d %s in && rmdir $d"
            .formatted(replicas, CPrograms.own("file_names"));
    Result result = Launch.shell(line).environment("LC_ALL", locale).in(folder).finish();

    assertThat(result.clean().lines()).hasSize(5).containsOnly("opened 1 found 1 deleted 1");
  }

  @Test
  void soIsANameFromFortran() throws Exception {
    Path program = CPrograms.build("file_names_f", "mpifort.mpich", "file_names.f90");
    Launch launch = Launch.run("-np 1 --replicas 2").with(program).environment("LC_ALL", "C");
    launch.in(folder).finish().clean();

    assertThat(namesIn(folder)).containsExactly("kept", "kept%E9");
  }

  @ParameterizedTest
  @CsvSource({"C.UTF-8, 1", "C, 2"})
  void aNameFromJavaIsUtf8IfTheLocaleCannotHoldIt(String locale, int replicas) throws Exception {
    Launch launch = Launch.run("-np 1 --replicas " + replicas).program(FileNames.class);
    launch.environment("LC_ALL", locale).in(folder).finish().clean();

    assertThat(namesIn(folder)).containsExactly("kept", "kept%C3%A9", "kept%E9");
  }

  private Launch preloading(String mock, String options) throws Exception {
    Path library =
        CPrograms.build(mock + ".so", "cc", "-shared", "-fPIC", "-O", mock + ".c", "-ldl");
    return Launch.run(options).with("-x", "LD_PRELOAD=" + library).in(folder);
  }

  /** Sorted, and escaped as in a URI. */
  private static List<String> namesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> folder.toUri().relativize(file.toUri()).toString())
          .sorted()
          .toList();
    }
  }
}
