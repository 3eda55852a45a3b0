package org.hawser.internal.codegen.c;

import java.util.List;
import java.util.Locale;

/**
 * One line of the table of constants.
 *
 * @param type its C type, or {@code private} for a fact that is in no header
 * @param values one for each binary interface, as the table writes them
 * @param engineType empty but for a datatype
 */
record Constant(String type, String name, List<String> values, String engineType) {
  static final int INTERFACES = 3;
  static final String ABSENT = "-";

  boolean isPrivate() {
    return type.equals("private");
  }

  String nameInC() {
    return isPrivate() || name.matches("MPIX_.*") ? name : "MPI_" + name;
  }

  String nameInJava() {
    return name.toUpperCase(Locale.ROOT).replaceFirst("^2", "TWO_").replaceFirst("^MPIX_", "");
  }

  /** Whether or not that interface's header has it. */
  String valueIn(int column) {
    return values.get(column).replace("~", "");
  }
}
