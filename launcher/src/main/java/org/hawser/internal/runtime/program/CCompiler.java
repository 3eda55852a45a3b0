package org.hawser.internal.runtime.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.UsageException;

/** {@code hawser cc}: the system's compiler, with Hawser's header and library. */
public final class CCompiler {
  private static final List<String> WITHOUT_LINKING =
      List.of("-c", "-E", "-S", "-M", "-MM", "-fsyntax-only");

  private static final String LANGUAGE = "--language=";

  private CCompiler() {}

  /** What the C compiler calls itself. */
  public static String version() throws IOException {
    List<String> command = new ArrayList<>(CBuild.compiler());
    command.add("--version");
    Process compiler = CBuild.start(new ProcessBuilder(command).redirectErrorStream(true));
    compiler.getOutputStream().close();
    String said = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    return said.lines().findFirst().orElse(command.getFirst());
  }

  /** Returns the compiler's exit code. */
  public static int run(List<String> words, Installation installation)
      throws IOException, InterruptedException, UsageException {
    boolean namesLanguage = !words.isEmpty() && words.getFirst().startsWith(LANGUAGE);
    String language = namesLanguage ? words.getFirst().substring(LANGUAGE.length()) : "c";
    List<String> arguments = words.subList(namesLanguage ? 1 : 0, words.size());
    if (arguments.isEmpty()) {
      throw new UsageException("cc needs the compiler's arguments, as in: hawser cc -o app app.c");
    } else if (arguments.contains("-static") || arguments.contains("-static-pie")) {
      throw new UsageException("a static program cannot load a JVM; link without -static");
    }
    List<String> command = new ArrayList<>();
    List<String> libraries = new ArrayList<>();
    switch (language) {
      case "c" -> command.addAll(CBuild.compiler());
      case "c++" -> command.addAll(CBuild.command("HAWSER_CXX", "c++"));
      case "fortran" -> {
        FortranLayer layer = FortranLayer.find();
        command.addAll(layer.compiler());
        libraries.addAll(layer.libraries());
        // The program itself names none of Hawser's functions.
        libraries.add("-Wl,--no-as-needed");
      }
      default ->
          throw new UsageException("--language is c, c++ or fortran, not '" + language + "'");
    }
    CLibrary library = CLibrary.of(installation);
    leaveJvmSettings(library, installation);
    if (libraries.isEmpty()) {
      command.add("-I" + library.headers());
    }
    command.addAll(arguments);
    boolean onlyShows = command.remove("-show");
    // Without an input, as in cc -v, a library would make the compiler try to link.
    boolean hasInput =
        arguments.stream().anyMatch(word -> !word.startsWith("-") || word.equals("-"));
    if ((hasInput || onlyShows) && Collections.disjoint(arguments, WITHOUT_LINKING)) {
      command.addAll(libraries);
      command.addAll(List.of("-L" + library.folder(), "-Wl,-rpath," + library.folder()));
      command.addAll(List.of("-Wl,--enable-new-dtags", "-lhawser"));
    }
    if (onlyShows) {
      System.out.println(String.join(" ", command));
      return 0;
    }
    ProcessBuilder compiler = new ProcessBuilder(command).inheritIO();
    UserEnvironment.restore(compiler.environment());
    return CBuild.start(compiler).waitFor();
  }

  /** With these a program also starts by itself, or under another launcher. */
  private static void leaveJvmSettings(CLibrary library, Installation installation)
      throws IOException {
    ProgramRequest plain = new ProgramRequest(List.of(), null, List.of(), Map.of(), Path.of(""));
    String settings = CInterface.jvmSettings(plain, installation);
    String name = library.folder().toFile().getName();
    installation.handOut("cc-" + name);
    Path file = library.folder().resolve("jvm.txt");
    if (!Files.exists(file) || !Files.readString(file).equals(settings)) {
      CLibrary.cache(installation).write(name + "/jvm.txt", settings);
    }
  }
}
