package org.hawser.system.programs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds and signals the processes of a job, for tests and for their programs. */
public final class Processes {
  private Processes() {}

  static int ownRank() {
    return Integer.parseInt(System.getenv("HAWSER_RANK"));
  }

  static int ownReplica() {
    return Integer.parseInt(System.getenv("HAWSER_REPLICA"));
  }

  static Optional<ProcessHandle> sibling(int rank, int replica) {
    return find(ProcessHandle.current().parent().orElseThrow(), rank, replica);
  }

  public static Optional<ProcessHandle> find(ProcessHandle launcher, int rank, int replica) {
    return launcher.children().filter(child -> isReplica(child, rank, replica)).findAny();
  }

  public static boolean isReplica(ProcessHandle process, int rank, int replica) {
    return String.valueOf(rank).equals(variable(process, "HAWSER_RANK"))
        && String.valueOf(replica).equals(variable(process, "HAWSER_REPLICA"));
  }

  /** Null if the process has no such variable, or has ended. */
  public static String variable(ProcessHandle process, String name) {
    for (String entry : read(process, "environ").split("\0", -1)) {
      if (entry.startsWith(name + "=")) {
        return entry.substring(name.length() + 1);
      }
    }
    return null;
  }

  public static boolean isStopped(ProcessHandle process) {
    return read(process, "stat").contains(") T ");
  }

  /**
   * Empty if the process has ended. Without the dot, a follower would get its own for its leader's.
   */
  public static String read(ProcessHandle process, String procFile) {
    try {
      return Files.readString(Path.of("/proc/./" + process.pid(), procFile), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  /** A negative {@code pid} names a process group. */
  public static void signal(String name, long pid) throws IOException, InterruptedException {
    fire(aim(name, pid));
  }

  /** Prepares a signal, so that {@link #fire} takes only microseconds to deliver it. */
  static Process aim(String name, long pid) throws IOException {
    return new ProcessBuilder("sh", "-c", "read -r go && kill -s " + name + " -- " + pid).start();
  }

  static void fire(Process aimed) throws IOException, InterruptedException {
    aimed.getOutputStream().write('\n');
    aimed.getOutputStream().flush();
    aimed.waitFor();
  }
}
