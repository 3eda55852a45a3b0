package org.hawser.internal.launcher.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A small shell process that kills what is left of a job and removes its files when the launcher
 * closes its pipe, or dies.
 */
final class Janitor implements AutoCloseable {
  /** Descendants inherit this variable, which is how orphans are found. */
  private static final String MARK_VARIABLE = "HAWSER_PROCESS";

  private static final long PATIENCE_SECONDS = 10;

  private final String jobId;
  private final Process shell;

  Janitor(String jobId, List<Path> files) throws IOException {
    this.jobId = jobId;
    List<String> command = new ArrayList<>();
    // In a session of its own it outlives a kill of the launcher's whole process group.
    if (Files.isExecutable(Path.of("/usr/bin/setsid"))) {
      command.add("/usr/bin/setsid");
    }
    command.addAll(List.of("/bin/sh", "-c", script(), "janitor", MARK_VARIABLE + "=" + jobId));
    for (Path file : files) {
      command.add(file.toString());
    }
    ProcessBuilder builder = new ProcessBuilder(command);
    // The janitor of an enclosing job must leave this one to do its work.
    builder.environment().remove(MARK_VARIABLE);
    builder.environment().merge("PATH", "/usr/bin:/bin", (own, usual) -> usual + ":" + own);
    shell = builder.redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD).start();
  }

  private static String script() throws IOException {
    try (InputStream in = requireNonNull(Janitor.class.getResourceAsStream("janitor.sh"))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  void mark(int process, Map<String, String> environment) {
    environment.put(MARK_VARIABLE, markOf(process));
  }

  /** No mark is the start of another. */
  private String markOf(int process) {
    return jobId + "/" + process + "/";
  }

  void started(long pid) {
    tell("started " + pid);
  }

  /** The number may now be given to a stranger. */
  void reaped(long pid) {
    tell("reaped " + pid);
  }

  /** Kills the descendants that {@code process} has left behind. */
  void sweep(int process) {
    tell("sweep " + MARK_VARIABLE + "=" + markOf(process));
  }

  void sweepAll() {
    tell("sweep " + MARK_VARIABLE + "=" + jobId);
  }

  private void tell(String line) {
    try {
      OutputStream pipe = shell.getOutputStream();
      pipe.write((line + "\n").getBytes(UTF_8));
      pipe.flush();
    } catch (IOException e) {
      // Somebody killed the janitor. The job can do without: the launcher also cleans up.
    }
  }

  @Override
  public void close() {
    try {
      shell.getOutputStream().close();
      shell.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (IOException e) {
      // As in tell.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
