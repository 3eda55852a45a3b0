package org.hawser.internal.codegen.c;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.codegen.GeneratedFile;

/** The build runs this before it compiles the C interface. */
public final class Generator {
  private Generator() {}

  /** Takes {@code src/main}, a folder for Java, a folder for C, and Hawser's version. */
  public static void main(String[] arguments) throws IOException {
    Path sources = Path.of(arguments[0]);
    Path java = Path.of(arguments[1], "org/hawser/internal/bindings/c");
    Path c = Path.of(arguments[2]);
    List<Constant> constants = Tables.constants(sources.resolve("table/constants.txt"));
    List<Function> functions = Tables.functions(sources.resolve("table/functions.txt"));
    List<String> unsupported = Tables.words(sources.resolve("table/unsupported.txt"));
    String template = Files.readString(sources.resolve("c/mpi.h.in"));

    GeneratedFile.write(java.resolve("Abi.java"), JavaSource.constants(constants));
    GeneratedFile.write(java.resolve("Dispatch.java"), JavaSource.dispatcher(functions));
    GeneratedFile.write(
        c.resolve("mpi.h"),
        CHeader.of(template.replace("@version", arguments[3]), constants, functions));
    GeneratedFile.write(
        c.resolve("tables.h"), CSource.declarations(arguments[3], constants, functions));
    GeneratedFile.write(
        c.resolve("tables.c"), CSource.definitions(constants, functions, unsupported));
  }
}
