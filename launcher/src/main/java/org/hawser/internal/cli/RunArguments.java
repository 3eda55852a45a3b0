package org.hawser.internal.cli;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hawser.internal.runtime.TextFile;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.CpuTopology;
import org.hawser.internal.runtime.spec.JobSpecBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The words of {@code hawser run}, split into options and programs. The grammar is {@code
 * mpirun}'s, which option libraries do not have: long names after one dash, options with two
 * values, JVM options of any spelling, and programs joined by a colon.
 */
public record RunArguments(List<Section> sections) {
  /** One use of an option, as the user spelled it. */
  record Use(Option option, String flag, List<String> values) {
    String value() {
      return values.getFirst();
    }

    @Override
    public String toString() {
      return values.isEmpty() ? flag : flag + " " + String.join(" ", values);
    }
  }

  /** A program with its arguments, and the options before it. */
  record Section(List<Use> uses, List<String> jvmOptions, List<String> words) {
    @Nullable Use last(Option option) {
      return uses.reversed().stream()
          .filter(use -> use.option() == option)
          .findFirst()
          .orElse(null);
    }

    private Section after(Section earlier) {
      return new Section(
          Stream.concat(earlier.uses.stream(), uses.stream()).toList(),
          Stream.concat(earlier.jvmOptions.stream(), jvmOptions.stream()).toList(),
          words);
    }
  }

  /** JVM options that are one word, beside {@code -D...} and {@code -X...}. */
  private static final List<String> JVM_PREFIXES =
      List.of(
          "-ea:",
          "-da:",
          "-javaagent:",
          "-agentlib:",
          "-agentpath:",
          "-verbose:",
          "--add-modules=",
          "--add-opens=",
          "--add-exports=");

  private static final List<String> JVM_FLAGS =
      List.of("-ea", "-da", "-enableassertions", "--enable-preview");

  static RunArguments parse(List<String> words) throws UsageException {
    Deque<String> rest = new ArrayDeque<>(words);
    List<Section> sections = new ArrayList<>();
    do {
      sections.add(parseSection(rest));
    } while (rest.poll() != null);
    Use file = sections.getFirst().last(Option.PROGRAM_FILE);
    if (sections.stream().skip(1).anyMatch(section -> section.last(Option.PROGRAM_FILE) != null)
        || (file != null && (sections.size() > 1 || !sections.getFirst().words().isEmpty()))) {
      throw new UsageException(
          "--app and -configfile name all programs, so none can stand beside them");
    }
    return file == null ? new RunArguments(sections) : withProgramsOf(file, sections.getFirst());
  }

  /** Each line of the file is what may stand between two colons. */
  private static RunArguments withProgramsOf(Use file, Section before) throws UsageException {
    List<Section> sections = new ArrayList<>();
    String name = file.value();
    CommandLines.forEach(
        name,
        TextFile.read(Values.path(file), "file of programs"),
        (_, _, words) -> {
          Deque<String> rest = new ArrayDeque<>(words);
          do {
            Section section = parseSection(rest);
            if (section.last(Option.PROGRAM_FILE) != null) {
              throw new UsageException("it names another file of programs");
            }
            // Hydra's files may have a line of options alone, which go with the next program.
            if (!sections.isEmpty() && sections.getLast().words().isEmpty()) {
              section = section.after(sections.removeLast());
            }
            sections.add(section);
          } while (rest.poll() != null && !rest.isEmpty());
        });
    if (sections.isEmpty()) {
      throw new UsageException(name + " names no program");
    }
    sections.set(0, sections.getFirst().after(before));
    return new RunArguments(sections);
  }

  /** The same, with the options that Open MPI's variables stand for before all others. */
  RunArguments withDefaultsFrom(Map<String, String> environment) {
    List<Section> all = new ArrayList<>(sections);
    all.set(0, all.getFirst().after(new Section(Synonyms.in(environment), List.of(), List.of())));
    return new RunArguments(all);
  }

  /** For a line of a batch file or a group's arguments, which must describe a job to start. */
  public static RunArguments parseJob(List<String> words) throws UsageException {
    RunArguments arguments = parse(words);
    for (Use use : arguments.all(Option.HELP, Option.VERSION, Option.DRY_RUN)) {
      throw new UsageException(use.flag() + " starts no job, so it is for hawser run alone");
    }
    return arguments;
  }

  /** Sets what the options say, and adds the programs. */
  public void applyTo(JobSpecBuilder job) throws UsageException {
    applyTo(job, CpuTopology::ofThisMachine);
  }

  void applyTo(JobSpecBuilder job, MapOptions.LocalMachine machine) throws UsageException {
    RunOptions.read(this, job, machine);
  }

  /** Stops before a colon. */
  private static Section parseSection(Deque<String> rest) throws UsageException {
    Section section = new Section(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    while (!rest.isEmpty() && rest.getFirst().startsWith("-")) {
      String word = rest.removeFirst();
      if (word.equals("--")) {
        break;
      } else if (isJvmOption(word)) {
        section.jvmOptions().add(word);
      } else {
        section.uses().add(parseOption(word, rest));
      }
    }
    while (!rest.isEmpty() && !rest.getFirst().equals(":")) {
      section.words().add(rest.removeFirst());
    }
    return section;
  }

  private static boolean isJvmOption(String word) {
    return JVM_PREFIXES.stream().anyMatch(word::startsWith)
        || (word.length() > 2 && (word.startsWith("-D") || word.startsWith("-X")))
        || JVM_FLAGS.contains(word);
  }

  private static Use parseOption(String word, Deque<String> rest) throws UsageException {
    int equals = word.indexOf('=');
    String flag = equals < 0 ? word : word.substring(0, equals);
    Option option = Option.named(flag);
    if (option == null) {
      throw new UsageException(
          "unknown option " + flag + "; did you mean " + Option.nearest(flag) + "?");
    } else if (option == Option.UNSUPPORTED) {
      throw new UsageException("this version of Hawser does not support " + flag);
    } else if (equals >= 0 && option.values == 0) {
      throw new UsageException(flag + " takes no value");
    }
    List<String> values = new ArrayList<>();
    if (equals >= 0) {
      values.add(word.substring(equals + 1));
    }
    while (values.size() < option.values && !isAssignment(option, values)) {
      if (rest.isEmpty()) {
        throw new UsageException(
            flag + " needs " + (option.values == 1 ? "a value" : "a name and a value"));
      }
      values.add(rest.removeFirst());
    }
    return Synonyms.resolve(new Use(option, flag, values));
  }

  /** Hydra takes {@code -genv NAME=VALUE} as well as {@code -genv NAME VALUE}. */
  private static boolean isAssignment(Option option, List<String> values) {
    return (option == Option.GLOBAL_VARIABLE || option == Option.PROGRAM_VARIABLE)
        && values.size() == 1
        && values.getFirst().contains("=");
  }

  /** The uses of {@code options} in all sections, in order. */
  List<Use> all(Option... options) {
    return sections.stream()
        .flatMap(section -> section.uses().stream())
        .filter(use -> List.of(options).contains(use.option()))
        .toList();
  }

  boolean has(Option option) {
    return !all(option).isEmpty();
  }
}
