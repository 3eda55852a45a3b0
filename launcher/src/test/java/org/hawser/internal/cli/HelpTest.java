package org.hawser.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hawser.internal.cli.Help.Entry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the help, and so the completion, in step with the options. */
class HelpTest {
  /** They are there for the scripts of other MPIs, or belong to every command. */
  private static final Set<Option> UNLISTED =
      EnumSet.of(
          Option.HELP,
          Option.VERSION,
          Option.DEFAULT_HOSTFILE,
          Option.RANK_BY,
          Option.CPUS_PER_RANK,
          Option.CPU_SET,
          Option.COUNT_HWTHREADS,
          Option.NO_OVERSUBSCRIBE,
          Option.NO_LOCAL,
          Option.RESOURCE_MANAGER,
          Option.LAUNCHER,
          Option.SHORTHAND,
          Option.SHORTHAND_WITH_VALUE,
          Option.MCA,
          Option.GLOBAL_VARIABLE,
          Option.PROGRAM_VARIABLE,
          Option.IMPLIED,
          Option.MEANINGLESS,
          Option.MEANINGLESS_WITH_VALUE,
          Option.MEMORY_KINDS,
          Option.UNSUPPORTED);

  private final Help help;

  HelpTest() throws IOException {
    help = new Help();
  }

  @Test
  void theHelpOfRunListsEachOptionWithItsValue() {
    Set<Option> listed = EnumSet.noneOf(Option.class);
    for (Entry entry : help.options("run")) {
      Option option = Option.named(entry.name());
      assertThat(option).as(entry.name()).isNotNull();
      assertThat(entry.value().isEmpty()).as("%s", entry).isEqualTo(option.values == 0);
      listed.add(option);
    }
    assertThat(listed).isEqualTo(EnumSet.complementOf(EnumSet.copyOf(UNLISTED)));
  }

  @Test
  void eachCommandHasAPageWithAnExample() throws Exception {
    assertThat(help.commands())
        .extracting(Entry::name)
        .containsExactly(
            "run",
            "batch",
            "status",
            "checkpoint",
            "resume",
            "info",
            "classpath",
            "cc",
            "relay",
            "completion",
            "help");
    for (Entry command : help.commands()) {
      assertThat(help.page(command.name()))
          .startsWith("Usage: hawser " + command.name())
          .contains("\nExample");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rnu, did you mean run?",
    "stats, did you mean status?",
    "-np, hawser run -np",
    "App.java, hawser run App.java",
    "launch, see hawser --help"
  })
  void anUnknownCommandGetsAHint(String command, String hint) {
    assertThatThrownBy(() -> help.page(command)).hasMessageContainingAll(command, hint);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "zsh", "fish"})
  void eachShellLearnsEveryOption(String shell) throws Exception {
    String script = Completion.script(List.of(shell), help);
    for (Entry command : help.commands()) {
      for (Entry option : help.options(command.name())) {
        assertThat(script).contains(option.name().replaceFirst("^-+", ""));
      }
    }
  }

  /** An empty offer leaves the word to the shell's completion of file names. */
  @ParameterizedTest
  @CsvSource({
    "r, run resume relay",
    "run -np 4 --repl, --replicas --replicate",
    "'run --map-by \"\"', slot node public-last socket numa",
    "run --compress o, on off",
    "run --hostfile r, ''",
    "run -np 4 Ap, ''",
    "batch --s, --slots",
    "help c, checkpoint classpath cc completion",
    "completion z, zsh"
  })
  void bashCompletes(String typed, String offer) throws Exception {
    String script =
        Completion.script(List.of("bash"), help)
            + "COMP_WORDS=(hawser "
            + typed
            + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _hawser; echo \"${COMPREPLY[*]}\"";
    Process bash = new ProcessBuilder("bash", "-c", script).redirectErrorStream(true).start();
    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo(offer + "\n");
    assertThat(bash.waitFor()).isZero();
  }
}
