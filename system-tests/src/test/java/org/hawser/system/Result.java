package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** What a command left. The streams hold one character for each byte. */
record Result(List<String> command, int exitCode, String out, String err) {
  private static final int SHOWN_CHARS = 3000;

  List<String> lines() {
    return out.lines().toList();
  }

  List<String> errorLines() {
    return err.lines().toList();
  }

  Result exited(int expected) {
    assertThat(exitCode).as("%s", this).isEqualTo(expected);
    return this;
  }

  /** Exit code 0, and nothing on standard error. */
  Result clean() {
    assertThat(exited(0).err).as("%s", this).isEmpty();
    return this;
  }

  /** Checks the exit code, and returns the one line on standard error. */
  String complaint(int expectedExitCode) {
    assertThat(exited(expectedExitCode).errorLines()).as("%s", this).hasSize(1);
    return errorLines().getFirst();
  }

  @Override
  public String toString() {
    return "%s%nexit code %d%n-- output%n%s-- errors%n%s"
        .formatted(String.join(" ", command), exitCode, tail(out), tail(err));
  }

  private static String tail(String text) {
    return text.substring(Math.max(0, text.length() - SHOWN_CHARS));
  }
}
