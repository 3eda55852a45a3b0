package org.hawser.internal.runtime.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * MPICH's {@code mpif.h}, modules and Fortran library, which call Hawser's C functions. They belong
 * to one compiler, so all is taken from what MPICH's own {@code mpifort} would run.
 *
 * @param compiler with its options, and the folders of the modules
 * @param libraries the linker's options, without MPICH's C library
 */
record FortranLayer(List<String> compiler, List<String> libraries) {
  private static final String VARIABLE = "HAWSER_MPIFORT";
  private static final List<String> OWN = List.of("-lmpichfort", "-lmpifort");
  private static final List<String> REPLACED = List.of("-lmpich", "-lmpi");

  static FortranLayer find() throws IOException {
    String given = System.getenv(VARIABLE);
    List<String> candidates = new ArrayList<>(given == null ? List.of() : List.of(given));
    for (String folder :
        given == null ? System.getenv().getOrDefault("PATH", "").split(":", -1) : new String[0]) {
      if (!new File(folder, "mpjrun.sh").exists()) { // Those are Hawser's own aliases.
        candidates.addAll(List.of(folder + "/mpifort.mpich", folder + "/mpifort"));
      }
    }
    for (String candidate : candidates) {
      List<String> words =
          new File(candidate).isFile() && new File(candidate).canExecute()
              ? shownBy(candidate)
              : List.<String>of();
      if (!Collections.disjoint(words, OWN)) {
        List<String> libraries = new ArrayList<>();
        List<String> compiler = new ArrayList<>();
        for (String word : words) {
          if (!REPLACED.contains(word)) {
            (word.matches("-([lL]|Wl,).*") ? libraries : compiler).add(word);
          }
        }
        return new FortranLayer(compiler, libraries);
      }
    }
    throw new IOException(
        "Fortran needs MPICH's modules, but "
            + (given == null ? "no mpifort of MPICH is on PATH" : given + " is not MPICH's mpifort")
            + "; install MPICH (on Debian, libmpich-dev), or name its mpifort in "
            + VARIABLE);
  }

  /** Nothing if it fails, as Hawser's own does when it finds itself called like this. */
  private static List<String> shownBy(String wrapper) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(wrapper, "-show").redirectError(Redirect.DISCARD);
    UserEnvironment.restore(builder.environment());
    builder.environment().put(VARIABLE, "");
    Process process = builder.start();
    String line = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    return process.onExit().join().exitValue() == 0 ? List.of(line.split("\\s+")) : List.of();
  }
}
