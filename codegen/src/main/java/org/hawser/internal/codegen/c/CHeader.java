package org.hawser.internal.codegen.c;

import java.util.List;

/** Writes {@code mpi.h}, which has the first of the binary interfaces. */
final class CHeader {
  private CHeader() {}

  static String of(String template, List<Constant> constants, List<Function> functions) {
    return template
        .replace("/* @constants */\n", definitions(constants))
        .replace("/* @functions */\n", declarations(functions));
  }

  private static String definitions(List<Constant> constants) {
    StringBuilder text = new StringBuilder();
    for (Constant constant : constants) {
      if (!constant.isPrivate() && !constant.valueIn(0).equals(Constant.ABSENT)) {
        String cast = constant.type().equals("int") ? "" : "(" + constant.type() + ")";
        String value = cast + constant.valueIn(0);
        // Build tools read MPI_VERSION and its like as text.
        text.append(
            "#define %s %s\n"
                .formatted(constant.nameInC(), value.matches("\\w+") ? value : "(" + value + ")"));
      }
    }
    return text.toString();
  }

  private static String declarations(List<Function> functions) {
    StringBuilder text = new StringBuilder();
    for (Conversion conversion : Conversion.all()) {
      String handle = conversion.handleType();
      text.append(
          "HAWSER_DECLARE(%s, %s, (%s handle));\n"
              .formatted(
                  conversion.givesHandle() ? handle : "int",
                  conversion.name(),
                  conversion.givesHandle() ? "int" : handle));
    }
    for (Function function : functions) {
      for (String name : function.isInHeader() ? function.names() : List.<String>of()) {
        for (boolean wide : function.widths()) {
          text.append(
              "HAWSER_DECLARE(int, %s, %s);\n"
                  .formatted(name + (wide ? "_c" : ""), function.signatureInHeader(wide)));
        }
      }
    }
    return text.toString();
  }
}
