package org.hawser.internal.codegen.c;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One line of the table of functions, or one form of a collective.
 *
 * @param names as C has them
 * @param shortcut the C function that is tried first, without its prefix; empty if there is none
 * @param prelude Java statements that come before the expression
 */
record Function(
    String section,
    boolean needsInit,
    boolean isInHeader,
    List<String> names,
    String shortcut,
    List<Parameter> parameters,
    String prelude,
    String expression) {

  /** The library's own C code calls it, and passes the name of the program's call first. */
  boolean isInternal() {
    return names.getFirst().startsWith("hawser_");
  }

  List<Parameter> inC() {
    return parameters.stream().flatMap(parameter -> parameter.inC().stream()).toList();
  }

  /** The values of {@code wide} for which it exists. */
  List<Boolean> widths() {
    boolean widens = inC().stream().anyMatch(parameter -> parameter.kind().widens());
    return widens ? List.of(false, true) : List.of(false);
  }

  /** The places of the arguments that are handles, as bits. The first is the call's name. */
  int handles() {
    List<Parameter> all = inC();
    int bits = 0;
    for (int i = 0; i < all.size(); i++) {
      bits |= all.get(i).isHandle() ? 2 << i : 0;
    }
    return bits;
  }

  String signatureInHeader(boolean wide) {
    return listed(inC().stream().map(parameter -> parameter.declareInHeader(wide)));
  }

  String signatureInLibrary(boolean wide) {
    return listed(
        Stream.concat(
            isInternal() ? Stream.of("const char *call") : Stream.empty(),
            inC().stream().map(parameter -> parameter.declareInLibrary(wide))));
  }

  private static String listed(Stream<String> declarations) {
    String all = declarations.collect(Collectors.joining(", "));
    return "(" + (all.isEmpty() ? "void" : all) + ")";
  }
}
