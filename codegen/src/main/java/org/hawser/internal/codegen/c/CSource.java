package org.hawser.internal.codegen.c;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Writes the library's generated sources, which serve every binary interface. A function's id is
 * twice its place in the table, plus one if it is wide.
 */
final class CSource {
  private CSource() {}

  /** What the library's own code needs of the tables. */
  static String declarations(String version, List<Constant> constants, List<Function> functions) {
    StringBuilder text = new StringBuilder("/* Generated. */\n");
    text.append("#define HAWSER_VERSION \"%s\"\n\nstruct abi {\n".formatted(version));
    constants.forEach(constant -> text.append("  long " + constant.nameInC() + ";\n"));
    text.append("};\n\n");
    for (Function function : functions) {
      if (function.isInternal()) {
        text.append(
            "INTERNAL int %s%s;\n"
                .formatted(function.names().getFirst(), function.signatureInLibrary(false)));
      }
    }
    return text.toString();
  }

  static String definitions(
      List<Constant> constants, List<Function> functions, List<String> unsupported) {
    StringBuilder text = new StringBuilder("/* Generated. */\n#include \"shortcuts.h\"\n\n");
    text.append(interfaces(constants));
    for (int place = 0; place < functions.size(); place++) {
      Function function = functions.get(place);
      for (String name : function.names()) {
        for (boolean wide : function.widths()) {
          text.append(entryPoint(function, name + (wide ? "_c" : ""), place, wide));
        }
      }
      String first = function.names().getFirst();
      if (function.section().equals("Collective") && first.endsWith("_init")) {
        // Open MPI 4 has persistent collectives as an extension.
        text.append("EXTENSION(%s);\n\n".formatted(first.substring("MPI_".length())));
      }
    }
    Conversion.all().forEach(conversion -> text.append(converter(conversion, constants)));
    for (String name : unsupported) {
      text.append(define("int", name, "(void)", "return hawser_unsupported(\"" + name + "\");"));
    }
    return text.toString();
  }

  private static String interfaces(List<Constant> constants) {
    StringBuilder text = new StringBuilder();
    constants.stream()
        .map(constant -> constant.valueIn(Constant.INTERFACES - 1))
        .filter(value -> value.startsWith("&"))
        .distinct()
        .forEach(address -> text.append("long " + address.substring(1) + ";\n"));
    text.append("\nconst struct abi hawser_abis[] = {\n");
    for (int column = 0; column < Constant.INTERFACES; column++) {
      int chosen = column;
      text.append(
          constants.stream()
              .map(constant -> asWord(constant.valueIn(chosen)))
              .collect(Collectors.joining(",\n   ", "  {", "},\n")));
    }
    return text + "};\n\n";
  }

  /** A handle of 4 bytes has its sign extended, as an argument has. */
  private static String asWord(String value) {
    if (value.equals(Constant.ABSENT)) {
      return "ABSENT";
    }
    return (value.startsWith("&") ? "(long)" : "(int)") + value;
  }

  private static String entryPoint(Function function, String name, int place, boolean wide) {
    StringBuilder body = new StringBuilder("long arguments[] = {(long)");
    body.append(function.isInternal() ? "call" : '"' + name + '"');
    function.inC().forEach(parameter -> body.append(", (long)").append(parameter.name()));
    String given = "%d, arguments, %d".formatted(2 * place + (wide ? 1 : 0), function.handles());
    String call =
        function.shortcut().isEmpty()
            ? "hawser_dispatch(%s)".formatted(given)
            : "hawser_try(hawser_%s, %s, %d)"
                .formatted(function.shortcut(), given, function.inC().size());
    return define(
        "int", name, function.signatureInLibrary(wide), body + "};\n  return " + call + ";");
  }

  private static String converter(Conversion conversion, List<Constant> constants) {
    List<Constant> predefined =
        constants.stream().filter(each -> each.type().equals(conversion.handleType())).toList();
    String among =
        "&hawser_abi.%s, %d".formatted(predefined.getFirst().nameInC(), predefined.size());
    return conversion.givesHandle()
        ? define(
            "long",
            conversion.name(),
            "(int number)",
            "return hawser_handle_of(number, %s, CALLER);".formatted(among))
        : define(
            "int",
            conversion.name(),
            "(long handle)",
            "return hawser_number_of(handle, %s);".formatted(among));
  }

  private static String define(String result, String name, String signature, String body) {
    String rest = name + signature + " {\n  " + body + "\n}\n";
    return name.matches("MPIX?_.*")
        ? result + " P" + rest + "ALIAS(" + name + ");\n\n"
        : result + " " + rest + "\n";
  }
}
