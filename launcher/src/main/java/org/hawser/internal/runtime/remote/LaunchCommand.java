package org.hawser.internal.runtime.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.program.UserEnvironment;
import org.hawser.internal.transport.tcp.Sockets;

/** The process, such as ssh, that leads to a host. What it says is shown only after a failure. */
final class LaunchCommand {
  private static final int KEPT_CHARS = 600;
  private static final int SHOWN_LINES = 3;
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  final Process process;
  private final Thread listener;
  private volatile String errors = "";

  LaunchCommand(List<String> words, Map<String, String> variables) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(words);
    UserEnvironment.restore(builder.environment());
    builder.environment().putAll(variables);
    process = builder.start();
    listener = Thread.ofPlatform().daemon().name("login").start(this::collectErrors);
  }

  private void collectErrors() {
    byte[] chunk = new byte[KEPT_CHARS];
    try (InputStream in = process.getErrorStream()) {
      for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
        String all = errors + new String(chunk, 0, length, UTF_8);
        errors = all.substring(Math.max(0, all.length() - KEPT_CHARS));
      }
    } catch (IOException e) {
      // It has been ended.
    }
  }

  String lastWords() {
    List<String> lines =
        errors
            .lines()
            .map(line -> line.strip().replaceFirst("^hawser: ", ""))
            .filter(line -> !line.isEmpty())
            .toList();
    return String.join("; ", lines.subList(Math.max(0, lines.size() - SHOWN_LINES), lines.size()));
  }

  String explainEnd() throws InterruptedException {
    boolean hasExited = process.waitFor(PATIENCE);
    var _ = listener.join(hasExited ? PATIENCE : Duration.ZERO);
    if (!lastWords().isEmpty()) {
      return lastWords();
    }
    return hasExited
        ? "the launch agent exited with code " + process.exitValue()
        : "the launch agent closed its output";
  }

  /** Also ends the process, if closing its input is not enough. */
  void end(boolean mayLeaveByItself) throws InterruptedException {
    // On another thread, because a blocked write holds the stream's lock.
    Thread.ofPlatform()
        .daemon()
        .name("login-end")
        .start(() -> Sockets.close(process.getOutputStream()));
    if (mayLeaveByItself && process.waitFor(PATIENCE)) {
      return;
    }
    List<ProcessHandle> tree = new ArrayList<>(List.of(process.toHandle()));
    tree.addAll(process.descendants().toList());
    tree.forEach(ProcessHandle::destroy);
    if (!process.waitFor(PATIENCE)) {
      tree.forEach(ProcessHandle::destroyForcibly);
      process.waitFor(PATIENCE);
    }
  }
}
