package org.hawser.internal.runtime.placement;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.TextFile;
import org.hawser.internal.runtime.UsageException;
import org.jspecify.annotations.Nullable;

/** Collects hosts in the order of their first mention. Each further mention adds its slots. */
public final class HostList {
  public static final int MAX_HOSTS = JobShape.MAX_PROCESSES;

  /** Bounds the time that a file of nothing but large ranges can take. */
  static final int MAX_MENTIONS = 1 << 20;

  private final List<HostEntry> machines = new ArrayList<>();
  private final Map<String, Integer> indexByIdentity = new HashMap<>();
  private final List<HostPool.Turn> mentions = new ArrayList<>();

  /** The machines whose slots were stated, or counted by repeating them. */
  private final BitSet counted = new BitSet();

  /** Adds a list such as {@code a,b:2}. {@code origin} is the option that gave it. */
  public HostList addList(String origin, String list) throws UsageException {
    int before = mentions.size();
    try {
      HostLine.parse(list, this::add);
    } catch (BadEntry e) {
      throw e.at(origin);
    }
    return requireMoreThan(before, origin);
  }

  /** Adds one host, whose name may have a user before it. */
  public HostList addHost(String name, int slots) throws UsageException {
    try {
      for (HostEntry host : HostLine.machines(name, new HashMap<>(Map.of("slots", "" + slots)))) {
        add(host, true);
      }
    } catch (BadEntry e) {
      throw e.at("the host " + name);
    }
    return this;
  }

  public HostList addFile(Path file) throws UsageException {
    return addFile(file.toString(), TextFile.bytesOf(file, "hostfile"));
  }

  public HostList addFile(String name, byte[] content) throws UsageException {
    int before = mentions.size();
    return addLines(name, TextFile.decode(name, content, "hostfile"))
        .requireMoreThan(before, "the hostfile " + name);
  }

  /** Adds the text of the hostfile {@code name}, which may have no host. */
  public HostList addLines(String name, String text) throws UsageException {
    Iterator<String> lines = text.lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      try {
        HostLine.parse(lines.next(), this::add);
      } catch (BadEntry e) {
        throw e.at(name + " line " + number);
      }
    }
    return this;
  }

  /** Each host once. Empty if nothing was added. */
  public List<HostEntry> machines() {
    return List.copyOf(machines);
  }

  public HostPool pool(MapBy order) {
    return new HostPool(machines(), List.copyOf(mentions), order, null);
  }

  /**
   * These hosts as {@code hostfile} describes them, which must have them all. A host keeps the
   * file's slots unless it has a count here.
   */
  public HostList pickedFrom(HostList hostfile, String origin) throws UsageException {
    Map<String, List<HostEntry>> described = new HashMap<>();
    for (HostEntry host : hostfile.machines) {
      described.computeIfAbsent(host.identity(), _ -> new ArrayList<>()).add(host);
    }
    HostList picked = new HostList();
    try {
      for (HostPool.Turn mention : mentions) {
        HostEntry wanted = machines.get(mention.host());
        List<HostEntry> matches = described.get(wanted.identity());
        if (matches == null) {
          throw new BadEntry(wanted.name() + " is not in the hostfile, from which it picks");
        }
        for (HostEntry host : matches) {
          int slots = counted.get(mention.host()) ? mention.slots() : host.slots();
          picked.add(merge(host.withSlots(0), wanted.withSlots(slots)), true);
        }
      }
      Set<String> fronts = new HashSet<>();
      picked.machines.stream()
          .filter(HostEntry::isPrivate)
          .forEach(host -> fronts.add(host.cluster()));
      for (HostEntry host : hostfile.machines) {
        if (!host.isPrivate() && fronts.contains(host.identity())) {
          picked.add(host.withSlots(0), true); // Its line says how to reach it.
        }
      }
    } catch (BadEntry e) {
      throw e.at(origin);
    }
    return picked;
  }

  HostList requireMoreThan(int mentionsBefore, String origin) throws UsageException {
    if (mentions.size() == mentionsBefore) {
      throw new UsageException(origin + " names no host");
    }
    return this;
  }

  private void add(HostEntry mention, boolean hasCount) throws BadEntry {
    // Two clusters may use the same private name or address.
    String identity = mention.identity() + " " + mention.cluster();
    int index = indexByIdentity.getOrDefault(identity, machines.size());
    HostEntry earlier = index < machines.size() ? machines.get(index) : null;
    HostEntry machine = earlier == null ? mention : merge(earlier, mention);
    if (machine.slots() > machine.maxSlots()) {
      throw new BadEntry(
          "%s has %s slots, but max_slots=%s"
              .formatted(machine.name(), machine.slots(), machine.maxSlots()));
    } else if (earlier == null && index == MAX_HOSTS) {
      throw new BadEntry("there are more than " + MAX_HOSTS + " hosts");
    } else if (mentions.size() == MAX_MENTIONS) {
      throw new BadEntry("hosts are named more than " + MAX_MENTIONS + " times");
    } else if (earlier == null) {
      indexByIdentity.put(identity, index);
      machines.add(machine);
    }
    machines.set(index, machine);
    mentions.add(new HostPool.Turn(index, mention.slots()));
    counted.set(index, hasCount || earlier != null);
  }

  private static HostEntry merge(HostEntry earlier, HostEntry later) throws BadEntry {
    String name = earlier.name();
    String maxSlots = agree(name, "max_slots", statedLimit(earlier), statedLimit(later));
    Map<String, String> details = new HashMap<>(earlier.details());
    for (Map.Entry<String, String> detail : later.details().entrySet()) {
      String known = details.put(detail.getKey(), detail.getValue());
      var _ = agree(name, detail.getKey(), known, detail.getValue());
    }
    return new HostEntry(
        name,
        agree(name, "user", earlier.user(), later.user()),
        Math.min(earlier.slots() + later.slots(), JobShape.MAX_PROCESSES),
        maxSlots == null ? HostEntry.UNLIMITED : Integer.parseInt(maxSlots),
        earlier.front() == null ? later.front() : earlier.front(),
        details);
  }

  private static @Nullable String statedLimit(HostEntry machine) {
    return machine.maxSlots() == HostEntry.UNLIMITED ? null : Integer.toString(machine.maxSlots());
  }

  private static @Nullable String agree(
      String host, String key, @Nullable String earlier, @Nullable String later) throws BadEntry {
    if (earlier != null && later != null && !earlier.equals(later)) {
      throw new BadEntry(
          "%s has %s=%s here, but %s=%s earlier".formatted(host, key, later, key, earlier));
    }
    return earlier == null ? later : earlier;
  }
}
