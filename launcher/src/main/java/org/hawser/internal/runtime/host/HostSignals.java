package org.hawser.internal.runtime.host;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hawser.internal.job.Signal;

/** Passes a job's signals on to its processes on this machine. One thread drives it. */
final class HostSignals {
  private static final String CAUGHT = "SigCgt:";

  private final SignalWitness witness;
  private final Janitor janitor;
  private final Orphans orphans;
  private final Map<String, Long> lastSightings = new HashMap<>();
  private final Set<String> passedOn = new HashSet<>();

  HostSignals(SignalWitness witness, Janitor janitor, Orphans orphans) {
    this.witness = witness;
    this.janitor = janitor;
    this.orphans = orphans;
  }

  /**
   * SIGTERM goes out once, and to all of a process's descendants too. Another signal goes only to
   * those that have a handler, if any has, so that it does not kill a wrapper script.
   */
  void passOn(String name, Map<Integer, Process> byProcess) {
    boolean isRepeated = !passedOn.add(name);
    Long sighting = witness.sighting(name);
    if ((isRepeated && name.equals("TERM"))
        || (sighting != null && !sighting.equals(lastSightings.put(name, sighting)))) {
      return;
    }
    Map<Integer, Set<Long>> families = orphans.byProcess();
    byProcess.forEach((process, child) ->
        families.computeIfAbsent(process, _ -> new HashSet<>()).add(child.pid()));
    Signal signal = Signal.valueOf(name);
    families.forEach((process, family) -> {
      // A script whose helper died first might end before its own handler has run.
      List<Long> targets =
          family.stream()
              .filter(pid -> signal == Signal.TERM || catches(pid, signal.number()))
              .map(pid -> Map.entry(pid, ancestorsAmong(family, pid)))
              .sorted(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .toList();
      Process child = byProcess.get(process);
      for (long pid : targets.isEmpty() && child != null ? List.of(child.pid()) : targets) {
        janitor.signal(pid, name);
      }
    });
  }

  /** Whether the job's processes have all been sent that signal, by anybody. */
  boolean hasReachedAll(String name) {
    return passedOn.contains(name) || witness.sighting(name) != null;
  }

  private static long ancestorsAmong(Set<Long> family, long pid) {
    return Stream.iterate(
            ProcessHandle.of(pid).flatMap(ProcessHandle::parent),
            parent -> parent.isPresent() && family.contains(parent.get().pid()),
            parent -> parent.flatMap(ProcessHandle::parent))
        .count();
  }

  private static boolean catches(long pid, int number) {
    for (String line : Orphans.read(pid + "/status").lines().toList()) {
      if (line.startsWith(CAUGHT)) {
        return new BigInteger(line.substring(CAUGHT.length()).strip(), 16).testBit(number - 1);
      }
    }
    return false;
  }
}
