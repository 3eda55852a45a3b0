package org.hawser.internal.cli;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hawser.internal.cli.BatchFile.Line;
import org.hawser.internal.runtime.group.GroupState;
import org.hawser.internal.runtime.group.RunningGroup;
import org.hawser.internal.runtime.supervisor.Outcome;

/** Tells how a batch is doing: in one changing line on a terminal, and in a table at its end. */
final class BatchReport {
  /** In a job's folder: what {@code hawser run} would have said on standard error. */
  static final String FILE = "report";

  private static final Duration REFRESH = Duration.ofMillis(200);
  private static final String NOT_RUN = "not run";
  private static final String ERASE = "\r\033[K";

  private final List<Line> lines;
  private final Path directory;
  private final List<RunningGroup> groups = new ArrayList<>();
  private final List<CompletableFuture<?>> filings = new ArrayList<>();
  private final boolean showsProgress = errorIsTerminal();
  private boolean isOver;
  private long shownNanos = System.nanoTime() - REFRESH.toNanos();

  BatchReport(List<Line> lines, Path directory) {
    this.lines = lines;
    this.directory = directory;
  }

  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  private static boolean errorIsTerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      Console console = System.console(); // This system has no /proc.
      return console != null && console.isTerminal();
    }
  }

  /** The job of the next line. */
  void add(RunningGroup group, Path folder) {
    groups.add(group);
    filings.add(group.whenEnded().thenRun(() -> file(group.streams.report(), folder)));
    showProgress();
  }

  private static void file(String report, Path folder) {
    try {
      if (!report.isEmpty()) {
        Files.writeString(Files.createDirectories(folder).resolve(FILE), report + "\n");
      }
    } catch (IOException e) {
      Main.complain("cannot write to " + folder.resolve(FILE) + ": " + e);
    }
  }

  /** Returns whether every job succeeded. */
  boolean awaitAndPrint() throws InterruptedException {
    for (RunningGroup group : groups) {
      do {
        showProgress();
      } while (!group.await(REFRESH.toNanos()));
    }
    filings.forEach(CompletableFuture::join);
    isOver = true;
    if (showsProgress) {
      System.err.print(ERASE);
    }
    StringBuilder table = new StringBuilder(row("LINE", "STATE", "EXIT", "SECONDS", "JOB"));
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      if (stateOf(i).equals(NOT_RUN)) {
        table.append(row(line.number(), NOT_RUN, "-", "-", line.text()));
        continue;
      }
      RunningGroup group = groups.get(i);
      String seconds = String.format(Locale.ROOT, "%.2f", group.elapsed().toMillis() / 1e3);
      table.append(
          row(line.number(), stateOf(i), group.outcome().exitCode(), seconds, line.text()));
      group
          .streams
          .report()
          .lines()
          .filter(notice ->
              group.state() == GroupState.FAILED || notice.startsWith(Outcome.LOST_REPLICA))
          .limit(2)
          .forEach(notice -> table.append(row("", "", "", "", "^ " + notice)));
    }
    System.out.println(table + summary() + "; output is in " + directory);
    return groups.size() == lines.size()
        && groups.stream().allMatch(group -> group.outcome().exitCode() == 0);
  }

  private static String row(Object line, String state, Object code, String seconds, String job) {
    return String.format(Locale.ROOT, "%5s  %-9s  %4s  %8s  %s\n", line, state, code, seconds, job);
  }

  private void showProgress() {
    if (showsProgress && System.nanoTime() - shownNanos >= REFRESH.toNanos()) {
      shownNanos = System.nanoTime();
      System.err.print(ERASE + summary());
    }
  }

  private String stateOf(int index) {
    if (index >= groups.size()) {
      return isOver ? NOT_RUN : GroupState.WAITING.words();
    }
    RunningGroup group = groups.get(index);
    GroupState state = group.state();
    return state == GroupState.STOPPED && !group.hasStarted() ? NOT_RUN : state.words();
  }

  private String summary() {
    List<String> states = IntStream.range(0, lines.size()).mapToObj(this::stateOf).toList();
    List<String> counts = new ArrayList<>();
    for (String state :
        Stream.concat(Stream.of(GroupState.values()).map(GroupState::words), Stream.of(NOT_RUN))
            .toList()) {
      int count = Collections.frequency(states, state);
      if (count > 0) {
        counts.add(count + " " + state);
      }
    }
    return lines.size() + (lines.size() == 1 ? " job: " : " jobs: ") + String.join(", ", counts);
  }
}
