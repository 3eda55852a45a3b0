package org.hawser.internal.launcher.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.hawser.internal.control.ControlMessage;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.launcher.program.Program;
import org.hawser.internal.launcher.program.UserEnvironment;
import org.jspecify.annotations.Nullable;

/** One job's processes on this machine. One thread drives it. Closing it leaves nothing behind. */
public final class LocalHost implements Host, Closeable {
  /** For a process's helpers, such as {@code tee}, to write what they still hold. */
  public static final Duration DESCENDANT_GRACE = Duration.ofMillis(500);

  /** SIGKILL cannot end a process that waits for a dead disk. */
  private static final Duration KILL_PATIENCE = Duration.ofSeconds(10);

  private record Exit(int process, Process child) {}

  private final JobShape shape;
  private final Map<String, String> variables;
  private final JobFiles files;
  private final Janitor janitor;
  private final Path sharedMemory;
  private final ControlServer control;
  private final @Nullable Process[] children;
  private final Queue<Exit> exits = new ConcurrentLinkedQueue<>();

  /**
   * Prepares for the job {@code jobId}, a name that other users cannot guess.
   *
   * @param variables for every process; they include secrets
   */
  public LocalHost(String jobId, JobShape shape, Map<String, String> variables) throws IOException {
    this.shape = shape;
    this.variables = variables;
    children = new Process[shape.processLimit()];
    files = new JobFiles(jobId);
    janitor = new Janitor(jobId, files.names());
    try {
      sharedMemory = files.create();
      control = new ControlServer(files.socket(), shape);
    } catch (IOException e) {
      janitor.close();
      files.close();
      throw new IOException("cannot create the job's files in " + files.directory() + ": " + e, e);
    }
  }

  /** A directory that only this user can read, and that goes with the job. */
  public Path privateDirectory() {
    return files.directory();
  }

  /** Starts a process, whose output the caller must read. */
  public Process start(int process, Program program, Redirect input) throws IOException {
    int rank = shape.rankOf(process);
    int replica = shape.replicaOf(process);
    ProcessBuilder builder = new ProcessBuilder(program.commandFor(rank, replica));
    Map<String, String> environment = builder.environment();
    UserEnvironment.restore(environment);
    environment.putAll(program.environment());
    environment.remove(ControlMessage.SECRET_VARIABLE); // That of an enclosing job.
    environment.putAll(variables);
    environment.put(ControlMessage.RANK_VARIABLE, Integer.toString(rank));
    environment.put(ControlMessage.REPLICA_VARIABLE, Integer.toString(replica));
    environment.put(ControlMessage.SOCKET_VARIABLE, files.socket().toString());
    janitor.mark(process, environment);
    Process child = builder.directory(program.directory().toFile()).redirectInput(input).start();
    janitor.started(child.pid());
    children[process] = child;
    var _ =
        child
            .onExit()
            .thenRun(() -> {
              exits.add(new Exit(process, child));
              wake();
            });
    return child;
  }

  /** Waits up to {@code millis} for something to happen, and tells {@code listener} of it. */
  public void poll(long millis, Listener listener) throws IOException {
    control.poll(millis, listener);
    for (Exit exit = exits.poll(); exit != null; exit = exits.poll()) {
      forget(exit.process(), exit.child());
      control.drain(exit.process(), listener);
      listener.onExit(exit.process(), exit.child().exitValue());
    }
  }

  private void forget(int process, Process child) {
    if (children[process] != null) {
      children[process] = null;
      janitor.reaped(child.pid());
    }
  }

  /** Ends the current or the next {@link #poll}. Any thread may call it. */
  public void wake() {
    control.wake();
  }

  @Override
  public boolean isAnswering(int process) {
    return true;
  }

  @Override
  public String sharedMemory(int process) {
    return sharedMemory.toString();
  }

  @Override
  public void send(int process, ControlMessage message) {
    control.send(process, message);
  }

  @Override
  public void kill(int process) {
    killTree(process);
    janitor.sweep(process);
  }

  private void killTree(int process) {
    Process child = children[process];
    if (child != null && child.isAlive()) {
      // Through handles, because Process.destroy throws away output that is not read yet.
      for (ProcessHandle member : tree(child)) {
        member.destroyForcibly();
      }
    }
  }

  private static List<ProcessHandle> tree(Process child) {
    List<ProcessHandle> tree = new ArrayList<>(List.of(child.toHandle()));
    tree.addAll(child.descendants().toList());
    return tree;
  }

  @Override
  public boolean isStopped(int process) {
    Process child = children[process];
    if (child == null) {
      return false;
    }
    try {
      String status = Files.readString(Path.of("/proc/" + child.pid() + "/stat"), ISO_8859_1);
      return status.startsWith(") T", status.lastIndexOf(')'));
    } catch (IOException e) {
      return false; // It has just ended, or this system has no /proc.
    }
  }

  /** Ends and reaps every process. They get SIGTERM and {@code grace} first, unless it is zero. */
  public void stopAll(Duration grace) throws InterruptedException {
    if (grace.isPositive()) {
      for (Process child : children) {
        if (child != null) {
          child.toHandle().destroy();
        }
      }
      reapAll(grace);
    }
    for (int process = 0; process < children.length; process++) {
      killTree(process);
    }
    reapAll(KILL_PATIENCE);
  }

  private void reapAll(Duration patience) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + patience.toNanos();
    for (int process = 0; process < children.length; process++) {
      Process child = children[process];
      if (child != null && child.waitFor(Duration.ofNanos(deadlineNanos - System.nanoTime()))) {
        forget(process, child);
      }
    }
  }

  /** Kills every process without first looking for its descendants, which takes time. */
  public void killAtOnce() {
    for (Process child : children) {
      if (child != null) {
        child.toHandle().destroyForcibly();
      }
    }
    killDescendants();
  }

  /** Starts to kill what the job's processes have left running. */
  public void killDescendants() {
    janitor.sweepAll();
  }

  /** Kills whatever is left of the job's processes and their descendants. */
  @Override
  public void close() throws IOException {
    try (files;
        control) {
      janitor.close();
    }
  }
}
