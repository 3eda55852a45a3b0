package org.hawser.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.job.JobSockets;
import org.jspecify.annotations.Nullable;

/** {@code hawser checkpoint}: has a job that was launched from this machine take one, and waits. */
final class CheckpointCommand {
  private record Candidate(Path folder, String launcher, Path checkpoints) {}

  private CheckpointCommand() {}

  static void run(List<String> words) throws UsageException, IOException {
    List<String> names = new ArrayList<>(words);
    boolean stops = names.remove("--stop");
    if (names.size() > 1 || names.stream().anyMatch(name -> name.startsWith("-"))) {
      throw new UsageException(
          "checkpoint takes only --stop and one job; see hawser checkpoint --help");
    }
    Path socket =
        choose(names.isEmpty() ? null : names.getFirst())
            .folder
            .resolve(stops ? JobSockets.STOP : JobSockets.CHECKPOINT);
    String answer;
    try (SocketChannel job = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      answer = new String(Channels.newInputStream(job).readAllBytes(), UTF_8);
    } catch (SocketException e) {
      answer = "";
    }
    if (!answer.startsWith(JobSockets.DONE)) {
      throw new IOException(
          answer.isEmpty() ? "the job has ended before it could take a checkpoint" : answer);
    }
    System.out.println(answer.substring(JobSockets.DONE.length()));
  }

  private static Candidate choose(@Nullable String name) throws IOException, UsageException {
    List<Candidate> all = new ArrayList<>();
    for (Path folder : JobFolders.own()) {
      try {
        String[] lines = Files.readString(folder.resolve(JobSockets.IDENTITY)).split("\n", 2);
        if (lines.length == 2 && ProcessHandle.of(Long.parseLong(lines[0])).isPresent()) {
          all.add(new Candidate(folder, lines[0], Path.of(lines[1])));
        }
      } catch (IOException e) {
        // It is the folder of an agent, or of a job without checkpoints.
      }
    }
    Path named =
        name != null && Files.isDirectory(Path.of(name)) ? Path.of(name).toRealPath() : null;
    all.removeIf(
        job -> name != null && !job.launcher.equals(name) && !job.checkpoints.equals(named));
    if (all.isEmpty()) {
      throw new UsageException(
          (name == null ? "no job of yours" : "no job " + name)
              + " was launched here with --checkpoint and still runs");
    } else if (all.size() > 1) {
      throw new UsageException(
          "name one of these jobs by its launcher or its directory:"
              + all.stream()
                  .map(job -> "\n  " + job.launcher + "  " + job.checkpoints)
                  .collect(Collectors.joining()));
    }
    return all.getFirst();
  }
}
