package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.system.CHeaderTest.matches;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs that other MPIs have built, and the table of constants against those MPIs' headers. */
class BinaryInterfacesTest {
  /** Guards, formats, and functions that are called by a constant's name. */
  private static final String NOT_CONSTANTS =
      "MPI_(.*INCLUDED|FILE_DEFINED|AINT_FMT_.*|.*_FN|.*_FN_NULL(_C)?|H_ABI|ABI.*|.*_DECLSPEC|(?!U?INT\\d).*_T)";

  /** Values for events, of which Hawser has none, and names that only one MPI has. */
  private static final String NOT_SERVED =
      "MPI_(T_CB_.*|T_SOURCE_.*|T_(?!ERR).*_INVALID|2COMPLEX|2DOUBLE_COMPLEX|CXX_COMPLEX)";

  @TempDir Path folder;

  /** By the table's names, without the values that stand for something that a header lacks. */
  private static Map<String, String> column(BinaryInterface abi) throws Exception {
    Map<String, String> values = new LinkedHashMap<>();
    for (String line :
        Files.readAllLines(Launch.CHECKOUT.resolve("capi/src/main/table/constants.txt"))) {
      String[] words = line.split("\\s+", -1);
      if (line.matches("\\w.*") && !words[abi.column].matches("-|~.*")) {
        String name = words[0].matches("[a-z].*|MPIX?_.*|OMPI_.*") ? words[0] : "MPI_" + words[0];
        values.put(name, words[abi.column]);
      }
    }
    return values;
  }

  @ParameterizedTest
  @EnumSource
  void theConstantsAndLayoutsAreThoseOfTheRealHeader(BinaryInterface abi) throws Exception {
    Map<String, String> table = column(abi);
    Map<String, String> facts = new LinkedHashMap<>(table);
    facts.keySet().removeIf(name -> name.matches("[a-z].*"));

    if (abi != BinaryInterface.MPICH) {
      facts.put("MPI_UNWEIGHTED", table.get("unweighted"));
      facts.put("MPI_WEIGHTS_EMPTY", table.get("weights_empty"));
      facts.put("MPI_T_PVAR_ALL_HANDLES", table.get("all_pvar_handles"));
    }
    String head = "#define OMPI_OMIT_MPI1_COMPAT_DECLS 0\n";
    head += "#include <mpi.h>\n#include <stddef.h>\n#include <stdio.h>\n";
    head += abi == BinaryInterface.OPEN_MPI ? "#include <mpi-ext.h>\n" : "";
    Path source = Files.writeString(folder.resolve("facts.c"), head);
    Set<String> defined = matches("#define (O?MPIX?_[A-Z_0-9]+) ", preprocess(abi, source, "-dM"));
    defined.addAll(matches("\\b(O?MPIX?_[A-Z_0-9]+)\\s*[=,}]", preprocess(abi, source, "-P")));
    if (abi == BinaryInterface.OPEN_MPI) {
      // The table also has those of Open MPI 5, and of builds with other options.
      facts.keySet().retainAll(defined);
    }
    assertThat(facts).hasSizeGreaterThan(250);
    defined.removeIf(name ->
        !name.startsWith("MPI_") || name.matches(NOT_CONSTANTS) || name.matches(NOT_SERVED));
    assertThat(facts.keySet()).containsAll(defined);

    for (String kind :
        "Comm Datatype Errhandler Group Info Message Op Request Win".split(" ", -1)) {
      facts.put("sizeof(MPI_" + kind + ")", table.get("handle_bytes"));
    }
    for (String type : "File Aint Count Offset".split(" ", -1)) {
      facts.put("sizeof(MPI_" + type + ")", "8");
    }
    facts.put("sizeof(MPI_Status)", table.get("status_bytes"));
    for (String field : "SOURCE TAG ERROR".split(" ", -1)) {
      facts.put("offsetof(MPI_Status, MPI_" + field + ")", "4 * " + table.get("MPI_F_" + field));
    }
    StringBuilder body = new StringBuilder(head + "int main(void) {\n");
    facts.forEach((fact, value) ->
        body.append(
            "if ((long)(%s) != (long)(%s)) puts(\"%1$s\");\n"
                .formatted(fact, value.replaceFirst("^0x[89a-f]\\w{7}$", "(int)$0"))));
    Files.writeString(source, body + "}\n");
    abi.compiler().with("-w", source, "-o", folder.resolve("facts")).finish().clean();
    assertThat(Launch.command(folder.resolve("facts")).finish().clean().lines()).isEmpty();
  }

  private static String preprocess(BinaryInterface abi, Path source, String option)
      throws Exception {
    return abi.compiler().with("-E", option, source).finish().exited(0).out();
  }

  @ParameterizedTest
  @EnumSource
  void everyFunctionOfTheRealLibraryExists(BinaryInterface abi) throws Exception {
    CPrograms.assumeInstalled("mpicc.openmpi");
    String own = "$($HAWSER cc -show | sed 's|.* -L\\([^ ]*\\).*|\\1|')/libhawser.so";
    assertThat(functionsOf(abi.libraryFile())).hasSizeGreaterThan(800).isSubsetOf(functionsOf(own));
  }

  private static Set<String> functionsOf(String library) throws Exception {
    String symbols = Launch.shell("nm -D --defined-only " + library).finish().clean().out();
    return matches(" [TW] (P?MPIX?_[A-Z][a-z_]\\w+)", symbols);
  }

  @ParameterizedTest(name = "{0} for {1}")
  @CsvSource({"portable.c, OPEN_MPI", "portable.c, STANDARD", "mpi5.c, STANDARD"})
  void theirProgramsRunWithReplicas(String source, BinaryInterface abi) throws Exception {
    Launch launch = Launch.run("-np 2 --replicas 2").with(abi.build(source), "replicated");
    assertThat(launch.in(folder).finish().clean().lines())
        .containsExactlyInAnyOrder("rank 0 passed", "rank 1 passed");
  }

  @Test
  void programsOfAllThreeShareAJob() throws Exception {
    Launch launch = Launch.run("--mpi hawser");
    for (BinaryInterface abi : BinaryInterface.values()) {
      launch.with("-np", 1, abi.build("portable.c"));
      if (abi != BinaryInterface.OPEN_MPI) {
        launch.with(":");
      }
    }
    assertThat(launch.in(folder).finish().clean().lines())
        .containsExactlyInAnyOrder("rank 0 passed", "rank 1 passed", "rank 2 passed");
  }

  @Test
  void openMpisFortranIsRefusedWithAdvice() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("f.f90"), "use mpi\ncall MPI_Init(i)\nprint *, 'ran'\nend");
    Path program = CPrograms.build("fortran.openmpi", "mpifort.openmpi", source);
    assertThat(Launch.run("-np 1 --replicas 2").with(program).finish().complaint(2))
        .contains("a Fortran program for Open MPI", "rebuild it with Hawser's mpifort");
    Result wrapped = Launch.run("-np 1 --mpi hawser").script(program.toString()).finish();
    assertThat(wrapped.exited(1).err()).contains("Open MPI's Fortran library", "rebuild");
    assertThat(wrapped.out()).isEmpty();
  }

  @Test
  void anUnknownVersionIsRefusedByName() throws Exception {
    CPrograms.assumeInstalled("cc");
    Launch.shell(
            """
            echo 'int MPI_Init() { return 0; }' | cc -x c -shared -o libmpi.so.80 -Wl,-soname,libmpi.so.80 - &&
            echo 'int MPI_Init(); int main() { return MPI_Init(); }' | cc -x c - -x none libmpi.so.80 -Wl,-rpath,"$PWD"
            """)
        .in(folder)
        .finish()
        .clean();
    assertThat(Launch.run("-np 1 --replicas 2 ./a.out").in(folder).finish().complaint(2))
        .contains("libmpi.so.80", "rebuild it");
    Result wrapped = Launch.run("-np 1 --mpi hawser").script("./a.out").in(folder).finish();
    assertThat(wrapped.exited(1).err()).contains("libmpi.so.80", "rebuild it");
  }

  @Test
  void aScriptThatDropsTheLibraryDoesNotRunOpenMpiAlone() throws Exception {
    Path program = BinaryInterface.OPEN_MPI.build("portable.c");
    Result result = Launch.run("-np 1 --mpi hawser env -u LD_PRELOAD").with(program).finish();
    assertThat(result.exitCode()).as("%s", result).isNotZero();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("hawser_is_missing_from_LD_PRELOAD");
  }
}
