package org.hawser.internal.runtime.placement;

import static org.hawser.internal.runtime.placement.BadEntry.quote;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hawser.internal.runtime.NumberLists;
import org.hawser.internal.runtime.TextFile;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cpus.CpuRule;
import org.hawser.internal.runtime.cpus.CpuUnit;
import org.jspecify.annotations.Nullable;

/**
 * Open MPI's file of lines like {@code rank 0=n1 slot=1:0-2}.
 *
 * @param hostByRank a name, or {@code +nX} for the job's host number X
 */
public record Rankfile(String name, List<String> hostByRank, List<CpuRule> cpusByRank) {
  private static final String FORM = "rank N=HOST slot=[SOCKET:]CORES";
  private static final Pattern LINE =
      Pattern.compile("(?i)rank ?(\\d{1,9}) ?= ?(\\S+)(?: slots? ?= ?(.+))?");

  /** {@code unit} is what the numbers after {@code slot=} count. */
  public static Rankfile read(Path file, CpuUnit unit) throws UsageException {
    Map<Integer, String> hosts = new TreeMap<>();
    Map<Integer, CpuRule> cpus = new TreeMap<>();
    Iterator<String> lines = TextFile.read(file, "rankfile").lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      try {
        String text = HostLine.words(lines.next());
        Matcher line = LINE.matcher(text);
        if (line.matches()) {
          int rank = Integer.parseInt(line.group(1));
          if (hosts.put(rank, line.group(2)) != null) {
            throw new BadEntry("rank " + rank + " has an earlier line");
          }
          cpus.put(rank, line.group(3) == null ? CpuRule.UNBOUND : cores(line.group(3), unit));
        } else if (!text.isEmpty()) {
          throw new BadEntry(quote(text) + " is not " + FORM);
        }
      } catch (BadEntry e) {
        throw e.at(file + " line " + number);
      }
    }
    for (int rank = 0; rank < Math.max(1, hosts.size()); rank++) {
      if (!hosts.containsKey(rank)) {
        throw new UsageException("the rankfile " + file + " has no line for rank " + rank);
      }
    }
    return new Rankfile(file.toString(), List.copyOf(hosts.values()), List.copyOf(cpus.values()));
  }

  private static CpuRule cores(String text, CpuUnit unit) throws BadEntry {
    List<Integer> sockets = new ArrayList<>();
    List<BitSet> cores = new ArrayList<>();
    // As in 0:0-1;1:2 or 0:0-1,1:2.
    for (String part : text.replace(" ", "").split(";|,(?=[\\d-]+:)", -1)) {
      int colon = part.indexOf(':');
      String list = part.substring(colon + 1);
      BitSet within = colon < 0 ? new BitSet() : NumberLists.parse(part.substring(0, colon));
      BitSet numbers = list.equals("*") ? new BitSet() : NumberLists.parse(list);
      if (within == null || numbers == null) {
        throw new BadEntry(quote(text) + " is not a list of cores such as 0-3, 1:0,2 or 1:*");
      }
      for (int socket : colon < 0 ? new int[] {-1} : within.stream().toArray()) {
        sockets.add(socket);
        cores.add(numbers);
      }
    }
    return new CpuRule.Named(sockets, cores, unit);
  }

  /** The hosts in the order of the ranks. They must be among those {@code given}, if any are. */
  public HostPool pool(@Nullable HostPool given) throws UsageException {
    HostPool hosts = given;
    if (hosts == null) {
      HostList own = new HostList();
      for (String host : hostByRank) {
        own.addList(name, host.equalsIgnoreCase("+n0") ? ThisMachine.NAME : host);
      }
      hosts = own.pool(MapBy.SLOT);
    }
    Map<String, Integer> indexes = new HashMap<>();
    for (int index = 0; index < hosts.machines().size(); index++) {
      HostEntry host = hosts.machines().get(index);
      if (host.slots() > 0) {
        indexes.putIfAbsent(host.name().toLowerCase(Locale.ROOT), index);
        indexes.putIfAbsent(host.login().toLowerCase(Locale.ROOT), index);
        indexes.put("+n" + index, index);
      }
    }
    List<HostPool.Turn> turns = new ArrayList<>();
    for (String host : hostByRank) {
      boolean isHere = given == null && host.equalsIgnoreCase("+n0");
      Integer index = indexes.get(isHere ? ThisMachine.NAME : host.toLowerCase(Locale.ROOT));
      if (index == null) {
        throw new UsageException(
            "%s puts rank %s on %s, which is not among the job's hosts"
                .formatted(name, turns.size(), quote(host)));
      }
      turns.add(new HostPool.Turn(index, 1));
    }
    return new HostPool(hosts.machines(), turns, MapBy.SEQUENCE, null);
  }
}
