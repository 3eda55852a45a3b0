package org.hawser.internal.runtime.cpus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.hawser.internal.runtime.NumberLists;

/**
 * The CPUs that this process may use, and how they make up cores, caches and sockets. Units are
 * numbered as hwloc's logical indexes are: within what is allowed, and socket by socket.
 */
public final class CpuTopology {
  private static final String ALLOWED = "Cpus_allowed_list:";
  private static final int MOST_CACHES = 8;

  private final Path devices;
  private final BitSet allowed;
  private final Map<CpuUnit, List<BitSet>> known = new EnumMap<>(CpuUnit.class);

  /** {@code devices} is laid out like {@code /sys/devices/system}. */
  public CpuTopology(Path devices, BitSet allowed) {
    this.devices = devices;
    this.allowed = allowed;
  }

  public static CpuTopology ofThisMachine() throws IOException {
    Path status = Path.of("/proc/self/status");
    for (String line :
        Files.exists(status) ? Files.readAllLines(status, ISO_8859_1) : List.of("")) {
      BitSet cpus =
          line.startsWith(ALLOWED) ? NumberLists.parse(line.substring(ALLOWED.length())) : null;
      if (cpus != null) {
        return new CpuTopology(Path.of("/sys/devices/system"), cpus);
      }
    }
    throw new IOException("the system does not tell which CPUs it has; binding needs Linux");
  }

  /** As the operating system numbers them. The caller must not change it. */
  BitSet allowed() {
    return allowed;
  }

  /** The CPUs of each such unit, in order. The caller must change none. */
  public List<BitSet> all(CpuUnit unit) throws IOException {
    List<BitSet> units = known.get(unit);
    if (units == null) {
      List<Integer> cpus = allowed.stream().boxed().toList();
      if (unit == CpuUnit.SOCKET || unit == CpuUnit.MACHINE) {
        units = group(cpus, unit);
      } else {
        // Each sort by a larger unit keeps the order that the smaller ones have made.
        for (CpuUnit level : List.of(CpuUnit.CORE, CpuUnit.L3CACHE, CpuUnit.NUMA, CpuUnit.SOCKET)) {
          cpus = sortedBy(cpus, level);
        }
        units = group(cpus, unit);
      }
      known.put(unit, units);
    }
    return units;
  }

  /** Those of {@link #all} that have any of these CPUs. */
  List<BitSet> touching(BitSet cpus, CpuUnit unit) throws IOException {
    return all(unit).stream().filter(cpus::intersects).toList();
  }

  /** What is left if only the units with these numbers are allowed. */
  CpuTopology only(BitSet numbers, CpuUnit unit) throws IOException {
    return new CpuTopology(devices, pick(all(unit), numbers, unit, "the host"));
  }

  /** The CPUs of the {@code units} with these numbers, which {@code owner} must have. */
  static BitSet pick(List<BitSet> units, BitSet numbers, CpuUnit unit, String owner)
      throws IOException {
    if (numbers.length() > units.size()) {
      throw new IOException(
          "there is no %s %s, since %s has %s for the job"
              .formatted(
                  unit.name().toLowerCase(Locale.ROOT),
                  numbers.length() - 1,
                  owner,
                  unit.counted(units.size())));
    }
    BitSet cpus = new BitSet();
    numbers.stream().forEach(number -> cpus.or(units.get(number)));
    return cpus;
  }

  /** As in "CPUs 0-1,8-9 (cores 0-1, socket 0)". */
  String describe(BitSet cpus) throws IOException {
    return "%s (%s, %s)"
        .formatted(
            named("CPU", cpus),
            named("core", numbersOf(cpus, CpuUnit.CORE)),
            named("socket", numbersOf(cpus, CpuUnit.SOCKET)));
  }

  private static String named(String word, BitSet numbers) {
    return word + (numbers.cardinality() == 1 ? " " : "s ") + NumberLists.format(numbers);
  }

  private BitSet numbersOf(BitSet cpus, CpuUnit unit) throws IOException {
    BitSet numbers = new BitSet();
    List<BitSet> units = all(unit);
    for (int number = 0; number < units.size(); number++) {
      numbers.set(number, units.get(number).intersects(cpus));
    }
    return numbers;
  }

  private List<Integer> sortedBy(List<Integer> cpus, CpuUnit unit) throws IOException {
    List<Integer> sorted = new ArrayList<>();
    for (BitSet members : group(cpus, unit)) {
      cpus.stream().filter(members::get).forEach(sorted::add);
    }
    return sorted;
  }

  /** In the order of each unit's first CPU among {@code cpus}. */
  private List<BitSet> group(List<Integer> cpus, CpuUnit unit) throws IOException {
    List<BitSet> units = new ArrayList<>();
    BitSet left = (BitSet) allowed.clone();
    for (int cpu : cpus) {
      if (left.get(cpu)) {
        BitSet members = (BitSet) neighbours(cpu, unit).clone();
        members.and(left);
        members.set(cpu);
        left.andNot(members);
        units.add(members);
      }
    }
    return units;
  }

  /** A unit that the system does not describe is taken to be the next that it may stand for. */
  private BitSet neighbours(int cpu, CpuUnit unit) throws IOException {
    Path folder = devices.resolve("cpu/cpu" + cpu);
    return switch (unit) {
      case HWTHREAD -> new BitSet();
      case CORE -> read(folder.resolve("topology/thread_siblings_list"), new BitSet());
      case L1CACHE -> cache(folder, 1, neighbours(cpu, CpuUnit.CORE));
      case L2CACHE -> cache(folder, 2, neighbours(cpu, CpuUnit.CORE));
      case L3CACHE -> cache(folder, 3, neighbours(cpu, CpuUnit.SOCKET));
      case NUMA -> {
        for (String name : requireNonNullElse(folder.toFile().list(), new String[0])) {
          if (name.matches("node\\d+")) {
            yield read(devices.resolve("node/" + name + "/cpulist"), allowed);
          }
        }
        yield allowed;
      }
      case SOCKET -> read(folder.resolve("topology/core_siblings_list"), allowed);
      case MACHINE -> allowed;
    };
  }

  private static BitSet cache(Path folder, int level, BitSet otherwise) throws IOException {
    for (int index = 0; index < MOST_CACHES; index++) {
      Path cache = folder.resolve("cache/index" + index);
      if (read(cache.resolve("level"), new BitSet()).get(level)) {
        return read(cache.resolve("shared_cpu_list"), otherwise);
      }
    }
    return otherwise;
  }

  private static BitSet read(Path file, BitSet otherwise) throws IOException {
    if (!Files.isReadable(file)) {
      return otherwise;
    }
    // These files claim the size of a page, which misleads Files.readString.
    try (InputStream in = new FileInputStream(file.toFile())) {
      return requireNonNullElse(
          NumberLists.parse(new String(in.readAllBytes(), ISO_8859_1)), otherwise);
    }
  }
}
