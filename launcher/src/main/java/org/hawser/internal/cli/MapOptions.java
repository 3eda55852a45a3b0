package org.hawser.internal.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.hawser.internal.cli.RunArguments.Use;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.BindingWords;
import org.hawser.internal.runtime.cpus.CpuRule;
import org.hawser.internal.runtime.cpus.CpuRule.Stretch;
import org.hawser.internal.runtime.cpus.CpuTopology;
import org.hawser.internal.runtime.cpus.CpuUnit;
import org.hawser.internal.runtime.cpus.UnitCount;
import org.hawser.internal.runtime.placement.HostList;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.placement.Rankfile;
import org.hawser.internal.runtime.spec.HostChoice;
import org.jspecify.annotations.Nullable;

/** Reads the options that say how ranks fill their hosts, and which CPUs they are bound to. */
final class MapOptions {
  /** This machine's CPUs, which are looked at only if the count of ranks depends on them. */
  interface LocalMachine {
    CpuTopology topology() throws IOException;
  }

  private static final String MAPPINGS =
      "slot, node, public-last, seq, hwthread, core, l3cache, numa, socket, ppr:N:UNIT or"
          + " rankfile:file=FILE";

  private final HostChoice choice;
  private final LocalMachine machine;

  /** The parts of a host among which its ranks are dealt out. */
  private Stretch spread = Stretch.WHOLE;

  private int ranksPerUnit;
  private int cpusPerRank;

  /** What {@code PE=}, {@code --cpu-set} and a rankfile count. */
  private CpuUnit cpu = CpuUnit.CORE;

  private @Nullable BitSet cpuSet;
  private @Nullable Path rankfile;
  private @Nullable Use ranking;
  private @Nullable CpuRule asked;

  MapOptions(HostChoice choice, LocalMachine machine) {
    this.choice = choice;
    this.machine = machine;
  }

  void read(List<Use> uses) throws UsageException {
    for (Use use : uses) {
      switch (use.option()) {
        case MAP_BY -> mapBy(use);
        case RANK_BY -> ranking = use;
        case BIND_TO -> asked = BindingWords.rule(use.value(), use.flag());
        case RANKS_PER_HOST -> {
          choice.ranksPerHost = Values.count(use);
          ranksPerUnit = 0;
        }
        case CPUS_PER_RANK -> cpusPerRank = Values.count(use);
        case CPU_SET -> cpuSet = Values.numbers(use, use.value(), "cores");
        case COUNT_HWTHREADS -> cpu = CpuUnit.HWTHREAD;
        case RANKFILE -> rankfile = Values.path(use);
        default -> {}
      }
    }
    if (rankfile != null) {
      choice.rankfile = Rankfile.read(rankfile, cpu);
    }
    try {
      count();
    } catch (IOException e) {
      throw new UsageException("cannot count the ranks by CPUs: " + e.getMessage(), e);
    }
    choice.binding = binding(run());
  }

  private void mapBy(Use use) throws UsageException {
    Deque<String> words = new ArrayDeque<>(List.of(use.value().split("[:,]", -1)));
    String policy = words.remove().toLowerCase(Locale.ROOT);
    if (!policy.isEmpty() && !policy.contains("=")) {
      spread = Stretch.WHOLE;
      ranksPerUnit = 0;
    }
    switch (policy) {
      case "slot", "round_robin" -> choice.order = MapBy.SLOT;
      case "node" -> choice.order = MapBy.NODE;
      case "public-last" -> choice.order = MapBy.PUBLIC_LAST;
      case "seq" -> choice.order = MapBy.SEQUENCE;
      case "ppr" -> perUnit(use, words);
      case "", "rankfile", "rank_file" -> {}
      default -> {
        boolean isCounted = !words.isEmpty() && words.element().matches("\\d+");
        Stretch named = BindingWords.stretch(policy + (isCounted ? ":" + words.remove() : ""));
        if (policy.contains("=")) {
          words.addFirst(policy);
        } else if (named == null) {
          throw refusal(use, MAPPINGS);
        } else {
          spread = named;
        }
      }
    }
    for (String qualifier : words) {
      qualify(use, qualifier, policy);
    }
    if (policy.equals("rankfile") && rankfile == null) {
      throw refusal(use, "the file's name, as in rankfile:file=FILE");
    }
  }

  private void perUnit(Use use, Deque<String> words) throws UsageException {
    if (words.size() < 2) {
      throw refusal(use, "a count and a unit, as in ppr:2:socket");
    }
    int count = Values.count(words.remove(), use.flag());
    String name = words.remove();
    CpuUnit unit = name.equalsIgnoreCase("node") ? CpuUnit.MACHINE : CpuUnit.named(name);
    if (unit == null) {
      throw refusal(use, "a unit such as node, socket, numa or core after the count");
    } else if (unit == CpuUnit.MACHINE) {
      choice.ranksPerHost = count;
    } else {
      spread = new Stretch(unit, 1);
      ranksPerUnit = count;
    }
  }

  private void qualify(Use use, String qualifier, String policy) throws UsageException {
    String[] parts = qualifier.split("=", 2);
    String value = parts[parts.length - 1];
    switch (parts[0].toLowerCase(Locale.ROOT) + (parts.length == 2 ? "=" : "")) {
      case "pe=" -> cpusPerRank = Values.count(value, use.flag() + " PE");
      case "pe-list=" -> cpuSet = Values.numbers(use, value, "cores");
      case "nooversubscribe" -> choice.staysInSlots = true;
      case "nolocal" -> choice.avoidsLauncher = true;
      case "hwtcpus" -> cpu = CpuUnit.HWTHREAD;
      case "corecpus" -> cpu = CpuUnit.CORE;
      case "oversubscribe", "inherit", "noinherit", "" -> {}
      case "file=" -> {
        Path file = Values.path(new Use(use.option(), use.flag(), List.of(value)));
        if (policy.equals("seq")) {
          choice.named = new HostList().addFile(file).pool(MapBy.SEQUENCE);
        } else {
          rankfile = file;
        }
      }
      default ->
          throw new UsageException(
              use
                  + ": Hawser has no qualifier '"
                  + qualifier
                  + "'; it has PE=N, PE-LIST=A-B,"
                  + " hwtcpus, nolocal and nooversubscribe");
    }
  }

  private static UsageException refusal(Use use, String need) {
    return new UsageException(use.flag() + " needs " + need + ", not '" + use.value() + "'");
  }

  private void count() throws IOException {
    if (ranksPerUnit > 0) {
      int units = machine.topology().all(spread.unit()).size();
      choice.ranksPerHost = Math.min(units * ranksPerUnit, JobShape.MAX_PROCESSES);
      choice.assumed = new UnitCount(spread.unit(), units, ranksPerUnit);
    } else if (cpuSet != null || cpusPerRank > 0) {
      int cpus = cpuSet != null ? cpuSet.cardinality() : machine.topology().all(cpu).size();
      choice.ownSlots = Math.max(1, cpus / Math.max(1, cpusPerRank));
    }
  }

  /** Reads {@code --rank-by}, and returns how many ranks in a row share a part of their host. */
  private int run() throws UsageException {
    int usual = Math.max(1, ranksPerUnit);
    if (ranking == null) {
      return usual;
    }
    String policy = ranking.value().toLowerCase(Locale.ROOT);
    CpuUnit unit = CpuUnit.named(policy);
    choice.numbering = policy.equals("node") ? MapBy.NODE : MapBy.SLOT;
    if (policy.equals("node") || policy.equals("slot")) {
      return usual;
    } else if (policy.equals("fill") || unit == CpuUnit.CORE || unit == CpuUnit.HWTHREAD) {
      return ranksPerUnit;
    } else if (unit == spread.unit()) {
      return 1;
    }
    throw refusal(ranking, "slot, node, core, fill or the unit of --map-by");
  }

  /** As in Open MPI, ranks are bound to what they are mapped by, unless told otherwise. */
  private @Nullable CpuRule binding(int run) throws UsageException {
    CpuRule.Dealt rule;
    if (asked instanceof CpuRule.Unbound && cpuSet != null) {
      rule = new CpuRule.Dealt(Stretch.WHOLE, 1, Stretch.WHOLE, false);
    } else if (asked != null && !(asked instanceof CpuRule.Dealt)) {
      if (cpuSet != null) {
        throw new UsageException("a list of CPUs in --bind-to cannot go with --cpu-set");
      }
      return asked;
    } else {
      Stretch target = asked instanceof CpuRule.Dealt given ? given.target() : null;
      boolean isSmall = target == null || target.unit().compareTo(CpuUnit.CORE) <= 0;
      if (cpusPerRank > 0 && isSmall) {
        target = new Stretch(target == null ? cpu : target.unit(), cpusPerRank);
      } else if (target == null && spread.equals(Stretch.WHOLE) && cpuSet == null) {
        return null;
      }
      // A rank of several cores cannot stay within one.
      boolean outgrows =
          target != null
              && target.count() > spread.count()
              && spread.unit().compareTo(CpuUnit.CORE) <= 0;
      rule =
          new CpuRule.Dealt(
              outgrows ? Stretch.WHOLE : spread,
              run,
              target == null ? spread : target,
              target == null);
    }
    return cpuSet == null ? rule : new CpuRule.Confined(cpuSet, cpu, rule);
  }
}
