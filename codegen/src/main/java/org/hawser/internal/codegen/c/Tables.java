package org.hawser.internal.codegen.c;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the tables. Each explains its format at its top. */
final class Tables {

  private static final Pattern SECTION = Pattern.compile("\\[(.+)]( always)?");
  private static final Pattern FUNCTION =
      Pattern.compile("(?:(collective) |via (\\w+) )?(~?[\\w|]+)\\((.*?)\\) = (.+)");

  private Tables() {}

  static List<Constant> constants(Path table) throws IOException {
    List<Constant> constants = new ArrayList<>();
    String type = "";
    for (String line : lines(table)) {
      Matcher section = SECTION.matcher(line);
      if (section.matches()) {
        type = section.group(1);
        continue;
      }
      List<String> fields = List.of(line.split(" +", -1));
      int end = 1 + Constant.INTERFACES;
      constants.add(
          new Constant(
              type,
              fields.getFirst(),
              fields.subList(1, end),
              fields.size() > end ? fields.get(end) : ""));
    }
    return constants;
  }

  static List<String> words(Path table) throws IOException {
    return lines(table).stream().flatMap(line -> Arrays.stream(line.split(" +", -1))).toList();
  }

  static List<Function> functions(Path table) throws IOException {
    List<Function> functions = new ArrayList<>();
    String section = "";
    boolean needsInit = true;
    for (String line : lines(table)) {
      Matcher heading = SECTION.matcher(line);
      Matcher entry = FUNCTION.matcher(line);
      if (heading.matches()) {
        section = heading.group(1);
        needsInit = heading.group(2) == null;
      } else if (entry.matches()) {
        List<Parameter> parameters = parameters(entry.group(4));
        String expression = entry.group(5).replace("...", namesOfInputs(parameters));
        List<String> names =
            Arrays.stream(entry.group(3).replace("~", "").split("\\|", -1))
                .map(Tables::inC)
                .toList();
        String shortcut = requireNonNullElse(entry.group(2), "");
        boolean isInHeader = Character.isUpperCase(entry.group(3).charAt(0));
        Function plain =
            new Function(
                section, needsInit, isInHeader, names, shortcut, parameters, "", expression);
        functions.addAll(entry.group(1) == null ? List.of(plain) : formsOfCollective(plain));
      } else {
        throw new IllegalArgumentException("not a function: " + line);
      }
    }
    return functions;
  }

  private static List<Function> formsOfCollective(Function plain) {
    String name = plain.names().getFirst();
    String stem = name.substring("MPI_".length());
    String started = "MPI_I" + Character.toLowerCase(stem.charAt(0)) + stem.substring(1);
    int end = plain.expression().lastIndexOf(';') + 1;
    String once = plain.expression().substring(0, end);
    String start = plain.expression().substring(end).strip();
    return List.of(
        form(plain, name, "collective", "", once + "var on = comm.communicator.blocking();", start),
        form(
            plain,
            started,
            "start_collective",
            ">request",
            once + "var on = comm.communicator.nonBlocking();",
            "new CRequest(" + start + ", comm)"),
        form(
            plain,
            name + "_init",
            "",
            "info, >request",
            once,
            "new CRequest(CollectiveCall.persistent(comm.communicator, on -> "
                + start
                + "), comm)"));
  }

  private static Function form(
      Function plain,
      String name,
      String shortcut,
      String added,
      String prelude,
      String expression) {
    List<Parameter> all =
        Stream.concat(plain.parameters().stream(), parameters(added).stream()).toList();
    return new Function(
        plain.section(), true, true, List.of(name), shortcut, all, prelude, expression);
  }

  private static List<Parameter> parameters(String text) {
    return text.isEmpty()
        ? List.of()
        : Arrays.stream(text.split(", ", -1)).map(Parameter::parse).toList();
  }

  private static String namesOfInputs(List<Parameter> parameters) {
    return parameters.stream()
        .filter(parameter -> parameter.form() != Parameter.Form.RESULT)
        .map(Parameter::name)
        .collect(Collectors.joining(", "));
  }

  private static String inC(String name) {
    if (name.matches("(MPI|ompi_).*")) {
      return name;
    }
    return (Character.isLowerCase(name.charAt(0)) ? "hawser_" : "MPI_") + name;
  }

  private static List<String> lines(Path table) throws IOException {
    return Files.readString(table)
        .replaceAll("\n +", " ")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }
}
