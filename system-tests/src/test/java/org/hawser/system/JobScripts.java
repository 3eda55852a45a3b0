package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The scripts of the manual, and a folder with the programs that they name. */
final class JobScripts {
  private JobScripts() {}

  /** The one that has this text. */
  static String with(String text) throws IOException {
    String page = Files.readString(Launch.CHECKOUT.resolve("docs/job-scripts.md"));
    List<String> scripts =
        Pattern.compile("(?s)```sh\n(#!.*?)```")
            .matcher(page)
            .results()
            .map(match -> match.group(1))
            .filter(script -> script.contains(text))
            .toList();
    assertThat(scripts).hasSize(1);
    return scripts.getFirst();
  }

  /** Returns the search path for them. */
  static String furnish(Path folder) throws Exception {
    Files.createSymbolicLink(folder.resolve("app"), CPrograms.own("placed"));
    Files.writeString(
        folder.resolve("App.java"),
        """
        void main(String[] args) {
          mpi.MPI.Init(args);
          IO.println("rank " + mpi.MPI.COMM_WORLD.getRank());
          mpi.MPI.Finalize();
        }
        """);
    return Launch.CHECKOUT + ":" + System.getenv("PATH");
  }
}
