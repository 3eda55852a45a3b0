package org.hawser.internal.runtime.cpus;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hawser.internal.runtime.NumberLists;

/**
 * The CPUs that a job's processes may use, as every host is told.
 *
 * @param ruleByProcess indexes into {@code rules}; empty if no process is bound
 * @param seatByProcess empty if a host's processes take the seats in their order
 * @param assumed what must hold on the hosts of these processes
 * @param isReported whether the user wants to be told each binding
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record Affinity(
    List<CpuRule> rules,
    int[] ruleByProcess,
    int[] seatByProcess,
    Map<UnitCount, BitSet> assumed,
    boolean isReported) {
  private static final Path TASKSET = Path.of("/usr/bin/taskset");

  /** One process's CPUs: none if it is unbound. {@code report} continues the process's name. */
  public record Binding(BitSet cpus, String report) {
    public static final Binding NONE = new Binding(new BitSet(), "is not bound");

    /** The words to put before the process's command. */
    public List<String> prefix() {
      return cpus.isEmpty()
          ? List.of()
          : List.of(TASKSET.toString(), "--cpu-list", NumberLists.format(cpus));
    }
  }

  /** Those of the {@code processes} of this machine, in their order. */
  public List<Binding> here(int[] processes) throws IOException {
    if (processes.length == 0 || (ruleByProcess.length == 0 && assumed.isEmpty())) {
      return Collections.nCopies(processes.length, Binding.NONE);
    } else if (ruleByProcess.length > 0 && !Files.isExecutable(TASKSET)) {
      if (rules.stream()
          .allMatch(rule -> rule instanceof CpuRule.Dealt dealt && dealt.isImplied())) {
        return Collections.nCopies(processes.length, Binding.NONE);
      }
      throw new IOException("binding to CPUs needs " + TASKSET + ", from Linux's util-linux");
    }
    return on(CpuTopology.ofThisMachine(), processes);
  }

  public List<Binding> on(CpuTopology host, int[] processes) throws IOException {
    for (Map.Entry<UnitCount, BitSet> entry : assumed.entrySet()) {
      if (Arrays.stream(processes).anyMatch(entry.getValue()::get)) {
        entry.getKey().check(host);
      }
    }
    List<Binding> bindings = new ArrayList<>();
    for (int process : processes) {
      int seat = seatByProcess.length == 0 ? bindings.size() : seatByProcess[process];
      CpuRule rule =
          ruleByProcess.length == 0 ? CpuRule.UNBOUND : rules.get(ruleByProcess[process]);
      BitSet cpus = rule.cpusOf(host, seat, Math.max(seat + 1, processes.length));
      bindings.add(
          cpus.isEmpty()
              ? Binding.NONE
              : new Binding(cpus, isReported ? "is bound to " + host.describe(cpus) : ""));
    }
    return bindings;
  }
}
