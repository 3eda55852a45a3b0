package org.hawser.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows the log of {@code --events}, which is where a user learns of each copy's id. */
final class JobEvents {
  private static final Pattern PID = Pattern.compile("\"pid\":(\\d+)");

  final Path file;
  private final Set<Long> killed = new HashSet<>();

  JobEvents(Path folder) throws IOException {
    file = Files.createTempFile(folder, "events", "");
  }

  List<String> of(String kind) throws IOException {
    return lines().filter(line -> line.contains("\"event\":\"" + kind + "\"")).toList();
  }

  private Stream<String> lines() throws IOException {
    return Files.readString(file).lines().filter(line -> line.endsWith("}"));
  }

  void await(RunningJob job, String kind, int count) throws Exception {
    job.await(count + " times " + kind, () -> of(kind).size() >= count);
  }

  /** The process in that place, unless it has ended, or is a copy that has yet to catch up. */
  Optional<ProcessHandle> holder(int rank, int replica) throws IOException {
    return lines()
        .filter(line -> line.contains("\"rank\":" + rank + ",\"replica\":" + replica + ","))
        .flatMap(line -> PID.matcher(line).results())
        .map(match -> Long.valueOf(match.group(1)))
        .reduce((_, later) -> later)
        .filter(pid -> !killed.contains(pid))
        .flatMap(ProcessHandle::of);
  }

  void kill(ProcessHandle process) {
    killed.add(process.pid());
    process.destroyForcibly();
  }

  /**
   * Kills a rank's two replicas in turn, each once the other is back. Returns how often before the
   * job ended.
   */
  int killTwinsInTurn(RunningJob job, int rank, int times) throws Exception {
    int before = of("process-replaced").size();
    for (int done = 0; done < times; done++) {
      int expected = before + done + 1;
      holder(rank, done % 2).ifPresent(this::kill);
      job.await(
          "copy " + expected, () -> of("process-replaced").size() >= expected || !job.isAlive());
      if (of("process-replaced").size() < expected) {
        return done;
      }
    }
    return times;
  }
}
