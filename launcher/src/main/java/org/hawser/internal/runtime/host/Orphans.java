package org.hawser.internal.runtime.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Kills what a job's processes left running, by a mark in the environment. It starts no process for
 * that, which would take longer than a short job does. Thread-safe.
 */
final class Orphans {
  /** Descendants inherit this variable. */
  static final String VARIABLE = "HAWSER_PROCESS";

  /** Process ids cannot come full circle within this time. */
  private static final long SHORT_NANOS = 1_000_000_000;

  /** They may fork meanwhile, and take a moment to die. */
  private static final int PASSES = 100;

  private static final long PAUSE_NANOS = 5_000_000;

  private final String job;
  private final long startNanos = System.nanoTime();
  private final long pidBefore = latestPid();
  private final AtomicInteger children = new AtomicInteger();
  private final Map<Integer, Integer> incarnations = new ConcurrentHashMap<>();

  Orphans(String job) {
    this.job = job;
  }

  /** The variable's value for a process. None is the start of another. */
  String markOf(int process) {
    return job + "/" + process + "/" + incarnations.getOrDefault(process, 0) + "/";
  }

  /** A copy is about to take that process's place. */
  void renewMarkOf(int process) {
    incarnations.merge(process, 1, Integer::sum);
  }

  void onStart() {
    children.incrementAndGet();
  }

  void killAll() {
    kill(job);
  }

  /** Kills every process whose mark starts so. */
  void kill(String mark) {
    for (int pass = 0; children.get() > 0 && pass < PASSES && killMarked(mark); pass++) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  /** The ids of all that run with the mark of each process. */
  Map<Integer, Set<Long>> byProcess() {
    Map<Integer, Set<Long>> families = new HashMap<>();
    Pattern mark = Pattern.compile(VARIABLE + "=" + job + "/(\\d{1,9})/");
    for (String entry : requireNonNullElse(new File("/proc").list(), new String[0])) {
      Matcher found =
          mark.matcher(Character.isDigit(entry.charAt(0)) ? read(entry + "/environ") : "");
      if (found.find()) {
        families
            .computeIfAbsent(Integer.valueOf(found.group(1)), _ -> new HashSet<>())
            .add(Long.valueOf(entry));
      }
    }
    return families;
  }

  /** After a short job, only the processes that are younger than it are looked at. */
  private boolean killMarked(String mark) {
    int started = children.get();
    long latest = latestPid();
    boolean isBounded =
        System.nanoTime() - startNanos < SHORT_NANOS
            && pidBefore > 0
            && latest - pidBefore >= started;
    if (isBounded && latest - pidBefore == started) {
      return false;
    }
    boolean found = false;
    for (String entry : requireNonNullElse(new File("/proc").list(), new String[0])) {
      long pid = Character.isDigit(entry.charAt(0)) ? Long.parseLong(entry) : 0;
      if ((isBounded ? pid > pidBefore && pid <= latest : pid > 0)
          && read(entry + "/environ").contains(VARIABLE + "=" + mark)) {
        found = true;
        ProcessHandle.of(pid).ifPresent(Orphans::killTree);
      }
    }
    return found;
  }

  /** 0 if the system does not tell. */
  private static long latestPid() {
    String text = read("sys/kernel/ns_last_pid").strip();
    return text.isEmpty() ? 0 : Long.parseLong(text);
  }

  /** Through handles, because {@link Process#destroy} throws away output that is not read yet. */
  static void killTree(ProcessHandle root) {
    Iterable<ProcessHandle> descendants = root.descendants().toList();
    root.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  static String read(String name) {
    try (InputStream in = new FileInputStream("/proc/" + name)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      return ""; // It has ended, or is another user's.
    }
  }
}
