package org.hawser.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.hawser.system.programs.Processes;
import org.hawser.system.time.Await;

/** A started {@link Launch}. However it ends, it must leave no process and no file. */
final class RunningJob implements AutoCloseable {
  private static final String MARK_VARIABLE = "SYSTEM_TEST_RUN";

  private final List<String> command;
  private final Path folder = Files.createTempDirectory(Path.of("/tmp"), "run");
  private final Path temporaryFiles = Files.createDirectory(folder.resolve("tmp"));
  private final Process launcher;

  RunningJob(ProcessBuilder builder) throws IOException {
    command = builder.command();
    // Any privacy that a test finds must be Hawser's doing.
    folder.toFile().setExecutable(true, false);
    builder.environment().put(MARK_VARIABLE, folder.toString());
    builder.environment().put("TMPDIR", temporaryFiles.toString());
    builder.redirectOutput(folder.resolve("out").toFile());
    builder.redirectError(folder.resolve("err").toFile());
    launcher = builder.start();
  }

  long pid() {
    return launcher.pid();
  }

  Path temporaryFiles() {
    return temporaryFiles;
  }

  boolean isAlive() {
    return launcher.isAlive();
  }

  OutputStream input() {
    return launcher.getOutputStream();
  }

  String out() throws IOException {
    return Files.readString(folder.resolve("out"), ISO_8859_1);
  }

  String err() throws IOException {
    return Files.readString(folder.resolve("err"), ISO_8859_1);
  }

  /** Everything that the command has started and that still runs, orphans included. */
  List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses()
        .filter(process -> folder.toString().equals(Processes.variable(process, MARK_VARIABLE)))
        .toList();
  }

  /** The launcher's child for a replica, if it runs. */
  Optional<ProcessHandle> find(int rank, int replica) {
    return Processes.find(launcher.toHandle(), rank, replica);
  }

  ProcessHandle awaitProcess(int rank, int replica) throws Exception {
    await("rank " + rank + " replica " + replica, () -> find(rank, replica).isPresent());
    return find(rank, replica).orElseThrow();
  }

  /** The first process of a replica, also if an agent on a test host has started it. */
  Optional<ProcessHandle> findAnywhere(int rank, int replica) {
    return processes().stream()
        .filter(each -> Processes.isReplica(each, rank, replica))
        .filter(each -> !Processes.isReplica(each.parent().orElse(each), rank, replica))
        .findFirst();
  }

  ProcessHandle awaitProcessAnywhere(int rank, int replica) throws Exception {
    List<ProcessHandle> found = new ArrayList<>();
    await(
        "rank " + rank + " replica " + replica,
        () -> found.addAll(findAnywhere(rank, replica).stream().toList()));
    return found.getFirst();
  }

  void awaitLines(int count) throws Exception {
    await(count + " lines", () -> out().chars().filter(c -> c == '\n').count() >= count);
  }

  /** Fails when the command ends first. */
  void await(String what, Callable<Boolean> condition) throws Exception {
    poll(what, () -> !launcher.isAlive() || condition.call());
    if (!launcher.isAlive() && !condition.call()) {
      fail("ended before %s: %s", what, snapshot(launcher.exitValue()));
    }
  }

  private void poll(String what, Callable<Boolean> condition) throws Exception {
    Await.until(what, condition, () -> snapshot(-1) + "\n" + stacks());
  }

  /** Closes the input, waits for the end, and checks that nothing is left by then. */
  Result finish() throws Exception {
    input().close();
    poll("the end", () -> !launcher.isAlive());
    Result result = snapshot(launcher.exitValue());
    assertThat(processes()).as("processes left by %s", result).isEmpty();
    assertThat(files()).as("files left by %s", result).isEmpty();
    return result;
  }

  /** For a launcher that was killed, and so could not wait for the cleaning itself. */
  Result finishAfterCleanUp() throws Exception {
    poll("the clean-up", () -> processes().isEmpty() && files().isEmpty());
    return finish();
  }

  /** As a power cut would: no process gets to clean up, or to see another die. */
  Result killAll() throws Exception {
    List<String> stop = new ArrayList<>(List.of("sh", "-c", "kill -s STOP \"$@\"", "sh"));
    Stream.concat(Stream.of(launcher.toHandle()), launcher.descendants())
        .forEach(process -> stop.add("" + process.pid()));
    new ProcessBuilder(stop).redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor();
    List<ProcessHandle> all = launcher.descendants().toList();
    launcher.destroyForcibly().waitFor();
    all.forEach(ProcessHandle::destroyForcibly);
    poll(
        "their end",
        () -> all.stream().allMatch(each -> Processes.read(each, "cmdline").isEmpty()));
    return snapshot(launcher.exitValue());
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(temporaryFiles)) {
      return files.filter(file -> file.getFileName().toString().startsWith("hawser")).toList();
    }
  }

  private Result snapshot(int exitCode) throws IOException {
    return new Result(command, exitCode, out(), err());
  }

  /** Where each JVM of a job that hangs has got to. */
  private String stacks() throws Exception {
    StringBuilder text = new StringBuilder();
    for (ProcessHandle process : processes()) {
      String rank = Processes.variable(process, "HAWSER_RANK");
      String replica = Processes.variable(process, "HAWSER_REPLICA");
      text.append("== %s rank %s replica %s%n".formatted(process.pid(), rank, replica));
      if (process.info().command().orElse("").endsWith("/java") && !Processes.isStopped(process)) {
        Path jstack = Path.of(System.getProperty("java.home"), "bin", "jstack");
        Process dump = new ProcessBuilder(jstack.toString(), "" + process.pid()).start();
        dump.inputReader()
            .lines()
            .filter(line -> line.startsWith("\tat "))
            .limit(20)
            .forEach(line -> text.append(line).append('\n'));
        dump.destroy();
      }
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    launcher.destroyForcibly();
    processes().forEach(ProcessHandle::destroyForcibly);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList().reversed()) {
        Files.deleteIfExists(file);
      }
    }
  }
}
