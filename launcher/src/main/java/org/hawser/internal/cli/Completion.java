package org.hawser.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.hawser.internal.runtime.ShellText.quoted;

import java.util.List;
import org.hawser.internal.cli.Help.Entry;
import org.hawser.internal.runtime.UsageException;

/** {@code hawser completion}: scripts that know the help's tables, so that a tab starts no JVM. */
final class Completion {
  private static final String SHELLS = "bash zsh fish";

  private final Help help;
  private final StringBuilder script = new StringBuilder();

  private Completion(Help help) {
    this.help = help;
  }

  static String script(List<String> words, Help help) throws UsageException {
    Completion completion = new Completion(help);
    switch (String.join(" ", words)) {
      case "bash" -> completion.writeBash();
      case "zsh" -> completion.writeZsh();
      case "fish" -> completion.writeFish();
      default -> throw new UsageException("completion takes one of " + SHELLS.replace(" ", ", "));
    }
    return completion.script.toString();
  }

  private void writeBash() {
    script.append(
        """
        _hawser() {
          local word=${COMP_WORDS[COMP_CWORD]} offer=
          case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in
        """);
    for (Entry command : help.commands()) {
      String name = command.name();
      for (Entry option : help.options(name)) {
        if (!option.choices().isEmpty()) {
          bashCase(name + ":" + option.name() + ":*", String.join(" ", option.choices()));
        }
      }
      bashCase(name + ":*:-*", (names(help.options(name)) + " --help").strip());
    }
    bashCase("completion:completion:*", SHELLS);
    bashCase("help:help:*", names(help.commands()));
    script.append(
        """
          esac
          [ "$COMP_CWORD" != 1 ] || offer='%s --help --version'
          # shellcheck disable=SC2207 # No word has a blank, and the bash of macOS has no mapfile.
          COMPREPLY=($(compgen -W "$offer" -- "$word"))
        }
        complete -o default -F _hawser hawser
        """
            .formatted(names(help.commands())));
  }

  private void bashCase(String pattern, String words) {
    line("    %s) offer='%s' ;;".formatted(pattern, words));
  }

  private void writeZsh() {
    script.append(
        """
        #compdef hawser
        _hawser() {
          if ((CURRENT == 2)); then
            local -a offer=(
        """);
    for (Entry command : help.commands()) {
      line("      %s".formatted(quoted(command.name() + ":" + command.meaning())));
    }
    script.append(
        """
            )
            _describe command offer
            return
          fi
          shift words
          ((CURRENT--))
          case $words[1] in
        """);
    for (Entry command : help.commands()) {
      line("    %s) _arguments --help \\".formatted(command.name()));
      for (Entry option : help.options(command.name())) {
        String meaning = option.meaning().replaceAll("[\\[\\]]", "\\\\$0");
        line(
            "      %s \\"
                .formatted(quoted("*" + option.name() + "[" + meaning + "]" + zshValue(option))));
      }
      String words = operands(command);
      line(
          "      %s ;;"
              .formatted(quoted(words.isEmpty() ? "*:file:_files" : ":word:(" + words + ")")));
    }
    script.append(
        """
          esac
        }
        # This file is either loaded from fpath as the function's body, or sourced.
        if [[ $funcstack[1] == _hawser ]]; then _hawser "$@"; else compdef _hawser hawser; fi
        """);
  }

  private static String zshValue(Entry option) {
    if (option.value().isEmpty()) {
      return "";
    }
    String choices = String.join(" ", option.choices());
    String action = option.takesPath() ? "_files" : choices.isEmpty() ? " " : "(" + choices + ")";
    return ":" + option.value().replace(":", "\\:") + ":" + action;
  }

  private void writeFish() {
    for (Entry command : help.commands()) {
      String name = command.name();
      line(
          "complete -c hawser -n __fish_use_subcommand -f -a %s -d %s"
              .formatted(name, quoted(command.meaning())));
      String start = "complete -c hawser -n '__fish_seen_subcommand_from " + name + "'";
      for (Entry option : help.options(name)) {
        String flag = option.name().replaceFirst("^-(?!-)", "-o ").replaceFirst("^--", "-l ");
        line("%s %s%s -d %s".formatted(start, flag, fishValue(option), quoted(option.meaning())));
      }
      if (!operands(command).isEmpty()) {
        line("%s -f -a '%s'".formatted(start, operands(command)));
      }
    }
    line("complete -c hawser -l help");
  }

  private static String fishValue(Entry option) {
    if (option.value().isEmpty()) {
      return "";
    }
    return option.takesPath() ? " -r" : " -x -a '" + String.join(" ", option.choices()) + "'";
  }

  /** The words that may follow a command, if they are not files. */
  private String operands(Entry command) {
    return switch (command.name()) {
      case "completion" -> SHELLS;
      case "help" -> names(help.commands());
      default -> "";
    };
  }

  private static String names(List<Entry> entries) {
    return entries.stream().map(Entry::name).collect(joining(" "));
  }

  private void line(String text) {
    script.append(text).append('\n');
  }
}
