package org.hawser.internal.runtime.spec;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.Affinity;
import org.hawser.internal.runtime.cpus.BindingWords;
import org.hawser.internal.runtime.cpus.CpuRule;
import org.hawser.internal.runtime.cpus.UnitCount;
import org.hawser.internal.runtime.placement.HostEntry;
import org.hawser.internal.runtime.placement.Placement;

/** Gives each placed process the rule for its CPUs. */
public final class JobAffinity {
  private JobAffinity() {}

  /**
   * For a job whose rank 0 is the {@code firstRank} of its group.
   *
   * @param seatByProcess empty if a host's processes take the seats in their order
   */
  public static Affinity of(JobSpec spec, Placement placement, int firstRank, int[] seatByProcess)
      throws UsageException {
    List<HostChoice> choices = new ArrayList<>();
    spec.programs()
        .forEach(each -> choices.addAll(Collections.nCopies(each.ranks(), each.choice())));
    JobShape shape = placement.shape();
    Map<CpuRule, Integer> rules = new LinkedHashMap<>();
    int[] ruleByProcess = new int[shape.processLimit()];
    Map<UnitCount, BitSet> assumed = new LinkedHashMap<>();
    for (int process : shape.processes()) {
      int rank = firstRank + shape.rankOf(process);
      HostChoice choice = choices.get(rank < choices.size() ? rank : 0);
      if (choice.assumed != null) {
        assumed.computeIfAbsent(choice.assumed, _ -> new BitSet()).set(process);
      }
      CpuRule rule = ruleOf(placement, process, rank, choice, spec.cpus());
      ruleByProcess[process] = rules.computeIfAbsent(rule, _ -> rules.size());
    }
    boolean bindsAny = rules.size() > 1 || !rules.containsKey(CpuRule.UNBOUND);
    return new Affinity(
        List.copyOf(rules.keySet()),
        bindsAny ? ruleByProcess : new int[0],
        bindsAny ? seatByProcess : new int[0],
        assumed,
        spec.cpus().isReported());
  }

  private static CpuRule ruleOf(
      Placement placement, int process, int rank, HostChoice choice, CpuSpec cpus)
      throws UsageException {
    HostEntry host = placement.machineOf(process);
    String ofLine = host.details().get(HostEntry.BINDING);
    if (choice.rankfile != null && !CpuRule.UNBOUND.equals(choice.binding)) {
      // Its cores are those of the rank's own host, where other replicas do not run.
      List<CpuRule> byRank = choice.rankfile.cpusByRank();
      boolean isNamed = placement.shape().replicaOf(process) == 0 && rank < byRank.size();
      return isNamed ? byRank.get(rank) : CpuRule.UNBOUND;
    } else if (choice.binding != null) {
      return choice.binding;
    } else if (cpus.isPinned() || !cpus.cpus().isEmpty()) {
      return new CpuRule.Divided(cpus.cpus(), cpus.isPinned() ? host.slots() : 1);
    }
    return ofLine == null ? CpuRule.UNBOUND : BindingWords.rule(ofLine, "binding");
  }
}
