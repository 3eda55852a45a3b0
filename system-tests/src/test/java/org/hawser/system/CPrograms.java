package org.hawser.system;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Builds the programs in {@code src/test/c}, each once. */
final class CPrograms {
  static final Path SOURCES = Launch.CHECKOUT.resolve("system-tests/src/test/c");

  private static final Path FOLDER = Path.of(Launch.PROGRAMS).resolveSibling("c");
  private static final Set<String> built = new HashSet<>();

  private CPrograms() {}

  /** With {@code hawser cc}. */
  static Path own(String name) throws Exception {
    return build(name, Launch.HAWSER, "cc", "-Wall", "-Wextra", name + ".c", "-pthread", "-lm");
  }

  /** Runs a compiler among the sources. */
  static synchronized Path build(String name, Object... command) throws Exception {
    Path program = Files.createDirectories(FOLDER).resolve(name);
    if (!built.contains(name)) {
      assumeInstalled(command[0].equals(Launch.HAWSER) ? "cc" : command[0].toString());
      Launch.command(command).with("-o", program).in(SOURCES).finish().clean();
      built.add(name);
    }
    return program;
  }

  static void assumeInstalled(String command) throws Exception {
    Result found = Launch.shell("command -v " + command).finish();
    assumeTrue(found.exitCode() == 0, "needs " + command);
  }
}
