package org.hawser.internal.runtime.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A scratch folder in which C sources from one of Hawser's jars are compiled. */
record CBuild(Path folder) {
  /** Not {@code CC}, which a build often sets to {@code mpicc} itself. */
  static List<String> compiler() {
    return command("HAWSER_CC", "cc");
  }

  static List<String> command(String variable, String usual) {
    return List.of(System.getenv().getOrDefault(variable, usual).strip().split(" +", -1));
  }

  static Process start(ProcessBuilder compiler) throws IOException {
    try {
      return compiler.start();
    } catch (IOException e) {
      throw new IOException(
          "Hawser needs a compiler for this, but there is no "
              + compiler.command().getFirst()
              + "; install one, or name it in HAWSER_CC (for C++, in HAWSER_CXX)",
          e);
    }
  }

  static List<? extends ZipEntry> filesUnder(String prefix, ZipFile jar) {
    return jar.stream()
        .filter(entry -> entry.getName().startsWith(prefix) && !entry.isDirectory())
        .toList();
  }

  /** Returns the compiler's arguments for these sources, which may use the JDK's headers. */
  List<String> unpack(String prefix, ZipFile jar, Path jdk) throws IOException {
    List<String> words = new ArrayList<>();
    for (ZipEntry entry : filesUnder(prefix, jar)) {
      String name = entry.getName().substring(prefix.length());
      Files.copy(jar.getInputStream(entry), folder.resolve(name));
      if (name.endsWith(".c")) {
        words.add(name);
      }
    }
    words.addAll(List.of("-I" + jdk.resolve("include"), "-I" + jdk.resolve("include/linux")));
    return words;
  }

  void compile(List<String> inputs, String... options) throws IOException {
    List<String> command = new ArrayList<>(compiler());
    for (String input : inputs) {
      // HAWSER_CC may name a C++ compiler, for the user's own sources.
      command.addAll(List.of("-x", input.endsWith(".c") ? "c" : "none", input));
    }
    command.addAll(List.of(options));
    Process compiler =
        start(new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true));
    String said = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    if (compiler.onExit().join().exitValue() != 0) {
      throw new IOException(command.getFirst() + " could not build Hawser's C library:\n" + said);
    }
  }
}
