package org.hawser.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.hawser.internal.cli.BatchFile.Line;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.HostList;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.placement.ThisMachine;
import org.hawser.internal.runtime.stdio.OutputFiles;
import org.jspecify.annotations.Nullable;

/** {@code hawser batch}. */
final class BatchCommand {
  private static final String USAGE =
      "batch takes one file, and --slots, --host, --hostfile, --launch-agent or --output-dir";

  private final HostList hosts = new HostList();
  private final List<String> files = new ArrayList<>();
  private Path directory = Path.of("hawser-output");
  private @Nullable String launchAgent;
  private boolean hasSlots;
  private boolean hasHosts;

  private BatchCommand() {}

  /** Returns the exit code. */
  static int run(List<String> words) throws UsageException, IOException, InterruptedException {
    BatchCommand command = new BatchCommand();
    for (Deque<String> rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
      String word = rest.removeFirst();
      if (word.startsWith("-") && word.length() > 1) {
        String[] parts = word.split("=", 2);
        command.apply(
            parts[0], parts.length > 1 ? parts[1] : rest.isEmpty() ? "" : rest.removeFirst());
      } else {
        command.files.add(word);
      }
    }
    if (command.files.size() != 1) {
      throw new UsageException(USAGE);
    } else if (command.hasSlots && command.hasHosts) {
      throw new UsageException(
          "--slots is for this machine alone; give hosts theirs, as in --host a:4,b:4");
    }
    return command.runAll();
  }

  private void apply(String flag, String value) throws UsageException {
    Option option = Option.named(flag);
    boolean isSlots = flag.equals("--slots") || flag.equals("-slots");
    List<Option> known =
        List.of(Option.HOSTS, Option.HOSTFILE, Option.LAUNCH_AGENT, Option.OUTPUT_DIRECTORY);
    if (!isSlots && (option == null || !known.contains(option))) {
      throw new UsageException("unknown option " + flag + "; " + USAGE);
    } else if (value.isEmpty()) {
      throw new UsageException(flag + " needs a value");
    } else if (isSlots) {
      hosts.addHost(ThisMachine.NAME, Values.count(value, flag));
    } else if (option == Option.HOSTS) {
      hosts.addList(flag, value);
    } else if (option == Option.HOSTFILE) {
      hosts.addFile(Path.of(value));
    } else if (option == Option.LAUNCH_AGENT) {
      launchAgent = value;
    } else {
      directory = Path.of(value);
    }
    hasSlots |= isSlots;
    hasHosts |= option == Option.HOSTS || option == Option.HOSTFILE;
  }

  private int runAll() throws UsageException, IOException, InterruptedException {
    RuntimeHosts all = RuntimeHosts.of(hosts.machines(), launchAgent, false, System.getenv());
    List<Line> lines = new BatchFile(all, directory).read(files.getFirst());
    try (SignalGuard guard = new SignalGuard(all)) {
      OutputFiles.checkDirectory(directory);
      // An earlier batch's output must not pass for that of a line which never runs.
      for (Line line : lines) {
        Files.deleteIfExists(line.folder().resolve(BatchReport.FILE));
        OutputFiles.clear(line.folder());
      }
      BatchReport report = new BatchReport(lines, directory);
      for (Line line : lines) {
        try {
          report.add(guard.runtime.start(line.job()), line.folder());
        } catch (IllegalStateException e) {
          break; // A signal has closed the runtime.
        }
      }
      return guard.exitCode(report.awaitAndPrint() ? 0 : 1);
    }
  }
}
