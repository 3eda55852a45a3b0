package org.hawser.bench;

import java.util.List;

/** One C program, built for MPICH, on Hawser's library and on its own. */
final class CInterfaceRows {
  private CInterfaceRows() {}

  static List<Row> rows(Programs programs) {
    Launch hawser =
        Programs.launch(
            "Hawser", "./hawser run --mpi hawser -np 2", programs.work() + "/loops.mpich");
    Series series = new Series(hawser, List.of(programs.mpich(2, "loops")));
    // Counts, since the C program cannot tell when the JVM beneath it has warmed up.
    return List.of(
        series.row("C interface: ping-pong, 8 B", "µs", 1.25, "ping-pong 8 200000"),
        series.row("C interface: ping-pong, 1 MiB", "µs", 1.0, "ping-pong " + (1 << 20) + " 600"));
  }
}
