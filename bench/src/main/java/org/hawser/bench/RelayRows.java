package org.hawser.bench;

import java.util.ArrayList;
import java.util.List;

/** Two ranks in different private clusters against two in one. Every wire carries 100 Mbit/s. */
final class RelayRows {
  private final String work;
  private final TestBed bed = new TestBed("clusters", "100mbit");

  RelayRows(String work) {
    this.work = work;
  }

  List<Row> rows() {
    return List.of(
        row("ping-pong, 1 MiB", "µs", 1.05, "Loops ping-pong " + (1 << 20) + " 3"),
        row("the first 1 MiB ping-pongs", "ms", Double.NaN, "RandomBytes " + (1 << 20) + " 10"),
        row("ping-pong, 8 B", "µs", Double.NaN, "Loops ping-pong 8 1000"),
        row("ping-pong, 1 KiB", "µs", Double.NaN, "Loops ping-pong 1024 1000"),
        row("an iteration's traffic in NAS CG", "ms", Double.NaN, "NasTraffic CG"),
        row("an iteration's traffic in NAS LU", "ms", Double.NaN, "NasTraffic LU"));
  }

  private Row row(String name, String unit, double target, String program) {
    return new Row(
        "relayed and encrypted: " + name,
        unit,
        target,
        run("Hawser", "b1 front=fb", program),
        List.of(run("direct", "a2 front=fa", program)));
  }

  private Launch run(String label, String secondHost, String program) {
    List<String> arguments =
        new ArrayList<>(
            List.of("-H", "a1 front=fa", "-H", secondHost, "--compress", "off", "-cp", work));
    arguments.addAll(List.of(("org.hawser.bench." + program).split(" ", -1)));
    return bed.run(label, "pub", arguments);
  }
}
