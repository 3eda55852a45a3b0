package org.hawser.internal.codegen.c;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One parameter in the table of functions.
 *
 * @param declaration for {@link Form#RAW}, the C type, with {@code @} where the name goes
 */
record Parameter(Kind kind, Form form, String name, String declaration) {
  enum Form {
    VALUE,
    /** A handle that the call looks up itself, if it needs to. */
    UNCHECKED,
    POINTER,
    RESULT,
    READ_ARRAY,
    WRITTEN_ARRAY,
    RAW
  }

  private static final Pattern RAW = Pattern.compile("\\{(.+)} (\\w+)");
  private static final Pattern PLAIN = Pattern.compile("(>?)(\\w+)(\\*|\\?|\\[]!?|)(?: (\\w+))?");

  static Parameter parse(String text) {
    Matcher raw = RAW.matcher(text);
    if (raw.matches()) {
      String type = raw.group(1);
      return new Parameter(
          Kind.OUT, Form.RAW, raw.group(2), type.contains("@") ? type : declare(type, "@"));
    }
    Matcher plain = PLAIN.matcher(text);
    if (!plain.matches()) {
      throw new IllegalArgumentException("not a parameter: " + text);
    }
    Form form =
        switch (plain.group(1) + plain.group(3)) {
          case ">" -> Form.RESULT;
          case "*" -> Form.POINTER;
          case "?" -> Form.UNCHECKED;
          case "[]" -> Form.READ_ARRAY;
          case "[]!" -> Form.WRITTEN_ARRAY;
          default -> Form.VALUE;
        };
    String name = plain.group(4) == null ? plain.group(2) : plain.group(4);
    return new Parameter(Kind.named(plain.group(2)), form, name, "");
  }

  /** The parameters that C has for this one. */
  List<Parameter> inC() {
    List<Parameter> all = new ArrayList<>();
    for (String part : kind.parts) {
      int start = part.lastIndexOf(' ') + 1;
      all.add(parse(part.substring(0, start) + name + "_" + part.substring(start)));
    }
    return all.isEmpty() ? List.of(this) : all;
  }

  boolean isHandle() {
    return kind.isHandle() && (form == Form.VALUE || form == Form.UNCHECKED);
  }

  /** A type that suits every binary interface. */
  String declareInLibrary(boolean wide) {
    String declared = declareInHeader(wide);
    if (declared.matches(".*[*\\[].*")) {
      return (declared.startsWith("const ") ? "const void *" : "void *") + name;
    }
    return (declared.startsWith("int ") ? "int " : "long ") + name;
  }

  String declareInHeader(boolean wide) {
    String type = wide ? kind.wideType : kind.narrowType;
    return switch (form) {
      case VALUE, UNCHECKED -> declare(type, name);
      case POINTER, RESULT -> type + " *" + name;
      case READ_ARRAY -> "const " + type + " " + name + "[]";
      case WRITTEN_ARRAY -> type + " " + name + "[]";
      case RAW -> declaration.replace("@", name);
    };
  }

  /** A Java expression for it, given the place of its first argument. */
  String read(int place) {
    String quoted = '"' + name + '"';
    if (!kind.parts.isEmpty()) {
      List<String> arguments = new ArrayList<>();
      for (Parameter part : inC()) {
        arguments.add(part.read(place + arguments.size()));
      }
      return kind.reader + "(" + String.join(", ", arguments) + ")";
    }
    String argument = "Native.argument(arguments, " + place + ")";
    String pointer = "new Pointer(" + argument + ", " + kind.width() + ", " + quoted + ")";
    return switch (form) {
      case VALUE -> kind.reader.formatted(argument).replace("NAME", quoted);
      case POINTER, RESULT -> pointer + ".required()";
      case READ_ARRAY, WRITTEN_ARRAY -> pointer;
      case RAW, UNCHECKED -> argument;
    };
  }

  private static String declare(String type, String name) {
    return type + (type.endsWith("*") ? "" : " ") + name;
  }
}
