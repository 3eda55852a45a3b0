package org.hawser.internal.codegen.c;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hawser.internal.codegen.c.Parameter.Form;

/** Writes the Java side. */
final class JavaSource {
  /** The kinds whose error handler may take a call's errors, in the order of their claims. */
  private static final List<Set<Kind>> SUBJECTS =
      List.of(
          Set.of(Kind.OWNHANDLER),
          Set.of(Kind.COMM, Kind.WIN, Kind.FILE, Kind.ANYFILE, Kind.SESSION),
          Set.of(Kind.GROUP));

  private JavaSource() {}

  static String constants(List<Constant> constants) {
    StringBuilder fields = new StringBuilder();
    StringBuilder classes = new StringBuilder();
    StringBuilder types = new StringBuilder();
    List<String> typeHandles = new ArrayList<>();
    for (int place = 0; place < constants.size(); place++) {
      Constant constant = constants.get(place);
      String name = constant.nameInJava();
      boolean isInt = constant.isPrivate() || constant.type().equals("int");
      fields.append(
          "  static final %s %s = %sWORDS[%d];\n"
              .formatted(isInt ? "int" : "long", name, isInt ? "(int) " : "", place));
      if (name.matches("ERR_(?!LASTCODE).*")) {
        classes.append("      case %s -> %s;\n".formatted(name.substring("ERR_".length()), name));
      } else if (!constant.engineType().isEmpty()) {
        types.append(
            "      case %d -> CDatatype.named(%s, \"%s\", BasicType.%s);\n"
                .formatted(typeHandles.size(), name, constant.nameInC(), constant.engineType()));
        typeHandles.add(name);
      }
    }
    return """
    package org.hawser.internal.bindings.c;

    import org.hawser.internal.datatype.BasicType;
    import org.hawser.internal.error.ErrorClass;

    /** The constants of the program's binary interface, as the library has them. Generated. */
    final class Abi {
      /** The value of a constant that the interface lacks. */
      static final int ABSENT = Integer.MIN_VALUE;

      private static final long[] WORDS = Native.words(Native.abi, %d);

    %s
      static final long[] TYPES = {%s};

      private Abi() {}

      static int codeOf(ErrorClass errorClass) {
        return switch (errorClass) {
    %s    };
      }

      /** The datatype whose handle has that place among the {@link #TYPES}. */
      static CDatatype newType(int place) {
        return switch (place) {
    %s      default -> throw new IllegalArgumentException("no datatype has the place " + place);
        };
      }
    }
    """
        .formatted(constants.size(), fields, String.join(", ", typeHandles), classes, types);
  }

  /** Each section is a class, so that a program loads only those that it uses. */
  static String dispatcher(List<Function> functions) {
    StringBuilder calls = new StringBuilder();
    StringBuilder subjects = new StringBuilder();
    Map<String, StringBuilder> sections = new LinkedHashMap<>();
    int firstAfterInit = 0;
    for (int place = 0; place < functions.size(); place++) {
      Function function = functions.get(place);
      String method = function.names().getFirst();
      calls.append(
          "      case %d -> %sSection.%s(arguments, wide);\n"
              .formatted(place, function.section(), method));
      subjects.append("      case %d -> %s;\n".formatted(place, subject(function)));
      sections
          .computeIfAbsent(function.section(), _ -> new StringBuilder())
          .append(method(function));
      firstAfterInit = function.needsInit() ? firstAfterInit : place + 1;
    }
    StringBuilder classes = new StringBuilder();
    sections.forEach((name, methods) ->
        classes.append(
            "\n  private static final class %sSection {\n%s  }\n".formatted(name, methods)));
    return """
    package org.hawser.internal.bindings.c;

    import static org.hawser.internal.bindings.c.Abi.*;
    import static org.hawser.internal.bindings.c.CFile.Way.*;
    import static org.hawser.internal.core.comm.SendMode.*;
    import static org.hawser.internal.core.file.Direction.*;

    import org.hawser.internal.core.comm.CollectiveCall;
    import org.hawser.internal.core.comm.Construction;
    import org.hawser.internal.core.comm.Hints;
    import org.hawser.internal.core.comm.PartitionedReceive;
    import org.hawser.internal.core.comm.PartitionedSend;
    import org.hawser.internal.core.file.ParallelFile;
    import org.hawser.internal.core.match.Counter;
    import org.hawser.internal.core.match.Setting;

    import org.hawser.internal.session.Session;
    import org.jspecify.annotations.Nullable;

    /** Generated from the table of functions. */
    final class Dispatch {
      private Dispatch() {}

      static void call(int id, long arguments) {
        boolean wide = (id & 1) != 0;
        if (id >> 1 >= %d) {
          Session.current().requireRunning();
        }
        switch (id >> 1) {
    %s      default -> throw new IllegalArgumentException("no function has the id " + id);
        }
      }

      /** Whose error handler takes the call's errors, if the call names a valid one. */
      static @Nullable Subject subject(int id, long arguments) {
        return switch (id >> 1) {
    %s      default -> null;
        };
      }
    %s}
    """
        .formatted(firstAfterInit, calls, subjects, classes);
  }

  private static String method(Function function) {
    List<String> lines = new ArrayList<>();
    String statement = function.expression();
    int place = 1;
    for (Parameter parameter : function.parameters()) {
      lines.add("var " + parameter.name() + " = " + parameter.read(place) + ";");
      place += parameter.inC().size();
      if (parameter.form() == Form.RESULT && parameter.kind() == Kind.COMM) {
        lines.add(parameter.name() + ".set(COMM_NULL);"); // It stays if the call fails.
      }
      if (parameter.form() == Form.RESULT) {
        statement = parameter.name() + ".set(" + parameter.kind().writer.formatted(statement) + ")";
      }
    }
    lines.add(function.prelude());
    lines.add(statement + ";");
    return "    static void %s(long arguments, boolean wide) {\n      %s\n    }\n"
        .formatted(function.names().getFirst(), String.join("\n      ", lines));
  }

  /**
   * The handler that it is given for that, or else the first object that it takes and that has one.
   * Opening a file has no file yet.
   */
  private static String subject(Function function) {
    if (function.names().getFirst().matches("MPI_(File_open|File_delete|Register_datarep.*)")) {
      return "CFile.DEFAULT";
    }
    List<Parameter> parameters = function.inC();
    for (Set<Kind> kinds : SUBJECTS) {
      for (int i = 0; i < parameters.size(); i++) {
        Parameter parameter = parameters.get(i);
        String argument = "Native.argument(arguments, " + (i + 1) + ")";
        if (kinds.contains(parameter.kind()) && parameter.isHandle()) {
          return finderOf(parameter.kind()) + "(" + argument + ")";
        } else if (kinds.contains(parameter.kind()) && parameter.form() == Form.POINTER) {
          return "%s(new Pointer(%s, %s, \"\").getOrZero())"
              .formatted(finderOf(parameter.kind()), argument, parameter.kind().width());
        }
      }
    }
    return "null";
  }

  private static String finderOf(Kind kind) {
    return switch (kind) {
      case OWNHANDLER -> "CErrhandler.asSubject";
      case COMM -> "CComm.find";
      case WIN -> "CWin.find";
      case SESSION -> "CSession.find";
      case GROUP -> "CGroup.findSession";
      default -> "CFile.findOrDefault";
    };
  }
}
