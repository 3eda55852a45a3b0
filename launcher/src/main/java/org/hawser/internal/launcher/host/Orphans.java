package org.hawser.internal.launcher.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;

/**
 * Kills what a job that has ended left running, by a mark in its environment. The janitor does the
 * same for a launcher that was killed, but that takes longer than a short job does.
 */
final class Orphans {
  /** Process ids cannot come full circle within this time. */
  private static final long SHORT_NANOS = 1_000_000_000;

  /** They may fork meanwhile, and take a moment to die. */
  private static final int PASSES = 100;

  private static final long PAUSE_NANOS = 5_000_000;

  private final String mark;
  private final long startNanos = System.nanoTime();
  private long firstPid;

  Orphans(String mark) {
    this.mark = mark;
  }

  void started(long pid) {
    firstPid = firstPid == 0 ? pid : firstPid;
  }

  void kill() {
    for (int pass = 0; firstPid != 0 && pass < PASSES && killMarked(); pass++) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private boolean killMarked() {
    String[] entries = requireNonNullElse(new File("/proc").list(), new String[0]);
    long lowest = System.nanoTime() - startNanos < SHORT_NANOS && !havePidsWrapped() ? firstPid : 0;
    boolean found = false;
    for (String entry : entries) {
      if (Character.isDigit(entry.charAt(0))
          && Long.parseLong(entry) >= lowest
          && read(entry + "/environ").contains(mark)) {
        found = true;
        ProcessHandle.of(Long.parseLong(entry)).ifPresent(Orphans::killTree);
      }
    }
    return found;
  }

  /** The last field is the latest process id. */
  private boolean havePidsWrapped() {
    String load = read("loadavg").strip();
    return load.isEmpty() || Long.parseLong(load.substring(load.lastIndexOf(' ') + 1)) < firstPid;
  }

  /** Through handles, because {@link Process#destroy} throws away output that is not read yet. */
  static void killTree(ProcessHandle root) {
    Iterable<ProcessHandle> descendants = root.descendants().toList();
    root.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private static String read(String name) {
    try (InputStream in = new FileInputStream("/proc/" + name)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      return ""; // It has ended, or is another user's.
    }
  }
}
