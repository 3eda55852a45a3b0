package org.hawser.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.JobSpecBuilder;

/** Reads the jobs of {@code hawser batch}, one on each line. */
final class BatchFile {
  /** The {@code folder} gets the job's report, and its output unless the line names another. */
  record Line(int number, String text, Path folder, JobSpec job) {}

  static final int MAX_BYTES = 16 << 20;

  private final RuntimeHosts hosts;
  private final Path directory;

  /** For jobs that run on {@code hosts}, and each get a folder in {@code directory}. */
  BatchFile(RuntimeHosts hosts, Path directory) {
    this.hosts = hosts;
    this.directory = directory;
  }

  /** {@code -} is standard input. */
  List<Line> read(String name) throws UsageException {
    byte[] bytes;
    try (InputStream in = name.equals("-") ? System.in : new FileInputStream(name)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new UsageException("cannot read " + e.getMessage(), e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new UsageException(name + " is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    return parse(name, new String(bytes, UTF_8));
  }

  /** Throws with the first few lines that {@code hawser run} would refuse. */
  List<Line> parse(String name, String content) throws UsageException {
    List<Line> lines = new ArrayList<>();
    CommandLines.forEach(
        name,
        content,
        (number, text, words) -> lines.add(line(number, text, withoutCommand(words))));
    if (lines.isEmpty()) {
      throw new UsageException(name + " holds no job");
    }
    return lines;
  }

  /** People paste whole command lines. */
  private static List<String> withoutCommand(List<String> words) {
    String first = words.getFirst();
    if (first.matches("(.*/)?hawser") && words.size() > 1 && words.get(1).equals("run")) {
      return words.subList(2, words.size());
    }
    return first.equals("mpirun") || first.equals("mpiexec")
        ? words.subList(1, words.size())
        : words;
  }

  private Line line(int number, String text, List<String> words) throws UsageException {
    Path folder = directory.resolve(Integer.toString(number));
    JobSpecBuilder job = new JobSpecBuilder(hosts);
    job.outputDirectory = folder;
    RunArguments.parseJob(words).applyTo(job);
    return new Line(number, text, folder, job.build());
  }
}
