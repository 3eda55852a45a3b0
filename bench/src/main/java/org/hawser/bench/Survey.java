package org.hawser.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * The worst of the figures of a job's processes. They come through a file, which the program's last
 * argument names, because a job's output shows only one replica of each rank.
 *
 * @param answers how many processes must answer
 */
record Survey(Launch launch, int answers) implements Figure {
  /** In a process of the job. A path through {@code /proc} is each twin's own. */
  static void answer(String[] args, double figure) throws IOException {
    Path file = Path.of("/proc/self/root", args[args.length - 1]);
    Files.writeString(file, figure + "\n", StandardOpenOption.APPEND);
  }

  @Override
  public String label() {
    return launch.label();
  }

  @Override
  public double measure() throws IOException, InterruptedException {
    Path file = Files.createTempFile("hawser-bench", null);
    try {
      launch.with(List.of(file.toString())).output();
      List<String> lines = Files.readAllLines(file);
      if (lines.size() != answers) {
        throw new IOException(lines.size() + " processes answered, not " + answers);
      }
      return lines.stream().mapToDouble(Double::parseDouble).max().orElseThrow();
    } finally {
      Files.delete(file);
    }
  }
}
