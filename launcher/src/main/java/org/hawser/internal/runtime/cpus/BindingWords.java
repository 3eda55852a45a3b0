package org.hawser.internal.runtime.cpus;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.hawser.internal.runtime.NumberLists;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.CpuRule.Stretch;
import org.jspecify.annotations.Nullable;

/** Reads what {@code --bind-to} takes, in Open MPI's words or Hydra's. */
public final class BindingWords {
  /** They allow what Hawser allows anyway. */
  private static final List<String> PERMISSIONS = List.of("overload-allowed", "if-supported");

  private static final String CHOICES =
      "none, hwthread, core, l1cache, l2cache, l3cache, numa, socket, rr or user:CPUS";

  private BindingWords() {}

  /** Null if the words name no unit, with or without a count. */
  public static @Nullable Stretch stretch(String words) {
    String[] parts = words.split(":", 2);
    CpuUnit unit = CpuUnit.named(parts[0]);
    boolean isCounted = parts.length == 2 && parts[1].matches("[1-9]\\d{0,3}");
    return unit == null || (parts.length == 2 && !isCounted)
        ? null
        : new Stretch(unit, isCounted ? Integer.parseInt(parts[1]) : 1);
  }

  /** The rule if nothing else is said. {@code owner} is the option or key that has the words. */
  public static CpuRule rule(String words, String owner) throws UsageException {
    String text = words.toLowerCase(Locale.ROOT);
    for (String permission : PERMISSIONS) {
      text = text.replace(":" + permission, "").replace("," + permission, "");
    }
    Stretch target = stretch(text.matches("cpu-?list:ordered") ? "core" : text);
    if (target != null) {
      return new CpuRule.Dealt(Stretch.WHOLE, 1, target, false);
    } else if (text.equals("none") || text.matches("cpu-?list")) {
      return CpuRule.UNBOUND;
    } else if (text.equals("rr")) {
      return new CpuRule.Divided(new BitSet(), NumberLists.LIMIT);
    } else if (!text.startsWith("user:")) {
      throw new UsageException(owner + " needs " + CHOICES + ", not '" + words + "'");
    }
    List<BitSet> cpusBySeat = new ArrayList<>();
    for (String item : text.substring("user:".length()).split(",", -1)) {
      BitSet cpus = NumberLists.parse(item.replace('+', ','));
      if (cpus == null) {
        throw new UsageException(owner + " needs CPUs such as user:0+1,2+3, not '" + words + "'");
      }
      cpusBySeat.add(cpus);
    }
    return new CpuRule.Listed(cpusBySeat);
  }
}
