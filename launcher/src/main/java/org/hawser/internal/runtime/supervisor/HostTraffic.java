package org.hawser.internal.runtime.supervisor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.job.Route;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.wire.ControlMessage.Traffic;

/** Sums what the processes that reached the end have sent over the network, by pair of hosts. */
final class HostTraffic {
  private record Pair(int from, int to, Route route, String provider) {}

  private final ProcessLayout layout;
  private final List<Map.Entry<Integer, Traffic>> reports = new ArrayList<>();

  HostTraffic(ProcessLayout layout) {
    this.layout = layout;
  }

  void add(int process, Traffic traffic) {
    reports.add(Map.entry(process, traffic));
  }

  /** A line of {@code --stats} for each direction that was used. */
  List<String> lines() {
    Map<Pair, LinkCounts> sums =
        new TreeMap<>(
            Comparator.comparingInt(Pair::from)
                .thenComparingInt(Pair::to)
                .thenComparing(Pair::route)
                .thenComparing(Pair::provider));
    int[] hosts = layout.hostByProcess();
    for (Map.Entry<Integer, Traffic> report : reports) {
      for (LinkCounts link : report.getValue().links()) {
        if (layout.shape().exists(link.process())) {
          Pair pair =
              new Pair(
                  hosts[report.getKey()], hosts[link.process()], link.route(), link.provider());
          sums.merge(pair, link, LinkCounts::plus);
        }
      }
    }
    List<String> lines = new ArrayList<>();
    sums.forEach((pair, sum) ->
        lines.add(nameOf(pair.from) + " -> " + nameOf(pair.to) + " " + describe(sum)));
    return lines;
  }

  private static String describe(LinkCounts sum) {
    return sum.route() == Route.FABRIC
        ? "(%s, provider %s): %s bytes sent, %s of them by remote reads"
            .formatted(sum.route().description, sum.provider(), sum.bytesSent(), sum.bytesRead())
        : "(%s): %s bytes sent, %s saved by compression"
            .formatted(sum.route().description, sum.bytesSent(), sum.bytesSaved());
  }

  private String nameOf(int host) {
    return layout.hosts().get(host).name();
  }
}
