package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hawser's {@code mpi.h} and library against MPICH 5's. */
class CHeaderTest {
  /** What belongs to MPICH's own workings, and what it names only with the prefix MPIX. */
  private static final String NOT_SHARED =
      "MPI_(AINT_FMT_.*|.*INCLUDED|FILE_DEFINED|(?!U?INT\\d).*_T|T_(?!ERR).*_INVALID|FT|ERR_(PROC_FAILED.*|REVOKED))";

  /** These are addresses in the library. */
  private static final String LINKED = "MPI_.*DUP_FN";

  private static final List<String> TYPES =
      List.of(
          "Comm",
          "Datatype",
          "Errhandler",
          "File",
          "Group",
          "Info",
          "Message",
          "Op",
          "Request",
          "Win",
          "Fint",
          "Aint",
          "Count",
          "Offset",
          "Status",
          "F08_status");
  private static final List<String> FIELDS =
      List.of("count_lo", "count_hi_and_cancelled", "MPI_SOURCE", "MPI_TAG", "MPI_ERROR");

  @TempDir Path folder;

  @Test
  void everyConstantAndLayoutIsMpichs() throws Exception {
    Set<String> constants = constantsOf(CHeaderTest::own);
    assertThat(constants)
        .hasSizeGreaterThan(250)
        .hasSameElementsAs(constantsOf(CHeaderTest::mpich));

    List<String> facts = new ArrayList<>();
    for (String name : constants) {
      facts.add(name.matches(LINKED) ? name + " == MPIR_Dup_fn" : name);
      facts.add(name.matches(LINKED) ? "0" : "sizeof(" + name + ")");
    }
    for (String type : TYPES) {
      facts.addAll(List.of("sizeof(MPI_" + type + ")", "_Alignof(MPI_" + type + ")"));
    }
    for (String field : FIELDS) {
      facts.add("offsetof(MPI_Status, " + field + ")");
      facts.add("offsetof(MPI_F08_status, " + field + ")");
    }
    StringBuilder body = new StringBuilder("int main(void) {\n");
    facts.forEach(
        fact -> body.append("printf(\"%s %%ld\\n\", (long)(%s));\n".formatted(fact, fact)));
    Path source = write("#include <stddef.h>\n#include <stdio.h>\n" + body + "}\n");
    assertThat(outputOf(own(), source)).hasSameSizeAs(facts).isEqualTo(outputOf(mpich(), source));
  }

  /** A second declaration that differs from the first does not compile. */
  @Test
  void everyPrototypeIsMpichs() throws Exception {
    Set<String> prototypes = matches("\\b(\\w+ MPI_\\w+ \\(.*\\));", preprocess(own(), "-P"));
    assertThat(prototypes).hasSizeGreaterThan(550);
    // MPICH converts handles in macros.
    prototypes.removeIf(
        prototype -> prototype.matches("\\w+ MPI_(?!File|Status)\\w+_(c2f|f2c) .*"));
    Path source = write(String.join(";\n", prototypes) + ";\n");
    mpich().with("-fsyntax-only", source).finish().clean();
  }

  @Test
  void theManualNamesTheFunctionsThatFail() throws Exception {
    String manual = Files.readString(Launch.CHECKOUT.resolve("docs/native.md"));
    Set<String> listed =
        matches("`(MPI\\w*\\*?\\w*)`", manual.substring(manual.indexOf("## What fails")));
    String table = Files.readString(Launch.CHECKOUT.resolve("capi/src/main/table/unsupported.txt"));
    assertThat(matches("\\b(MPI\\w*_\\w+)", table))
        .allMatch(name ->
            listed.stream().anyMatch(glob -> name.matches(glob.replace("*", ".*") + "(_c)?")));
  }

  private Set<String> constantsOf(Callable<Launch> compiler) throws Exception {
    Set<String> names = matches("#define (MPI_\\w+) ", preprocess(compiler.call(), "-dM"));
    names.addAll(matches("\\b(MPI_[A-Z_0-9]+)\\s*[=,}]", preprocess(compiler.call(), "-P")));
    names.removeIf(name -> name.matches(NOT_SHARED));
    return names;
  }

  private static Launch own() throws Exception {
    CPrograms.assumeInstalled("cc");
    return Launch.command(Launch.HAWSER, "cc");
  }

  private static Launch mpich() throws Exception {
    return BinaryInterface.MPICH.compiler();
  }

  private String preprocess(Launch compiler, String option) throws Exception {
    return compiler.with("-E", option, write("")).finish().clean().out();
  }

  private List<String> outputOf(Launch compiler, Path source) throws Exception {
    compiler.with(source, "-o", folder.resolve("facts")).finish().clean();
    return Launch.command(folder.resolve("facts")).finish().clean().lines();
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("source.c"), "#include <mpi.h>\n" + text);
  }

  static Set<String> matches(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
