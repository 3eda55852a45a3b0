package org.hawser.bench;

import java.util.ArrayList;
import java.util.List;

/** The loops of {@link Loops} against those in C. */
final class MessageRows {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;

  private final Programs programs;
  private final List<Row> collectives = new ArrayList<>();

  MessageRows(Programs programs) {
    this.programs = programs;
    for (int ranks : new int[] {2, 4, 8}) {
      Series series = inSharedMemory(ranks);
      collectives.add(collective(series, ranks, "barrier", 0, 0.8));
      collectives.add(collective(series, ranks, "allreduce", 8, ranks <= 4 ? 0.9 : 0.8));
      collectives.add(collective(series, ranks, "allreduce", 64 * KIB, ranks == 4 ? 0.9 : 0.8));
      collectives.add(collective(series, ranks, "allreduce", 8 * MIB, ranks == 2 ? 0.9 : 0.8));
      collectives.add(collective(series, ranks, "bcast", 64 * KIB, 0.8));
      collectives.add(collective(series, ranks, "alltoall", 64 * KIB, 0.8));
    }
  }

  List<Row> inSharedMemory() {
    Series series = inSharedMemory(2);
    List<Row> rows = new ArrayList<>();
    for (int bytes : new int[] {8, KIB, 64 * KIB, MIB, 16 * MIB}) {
      String name = "Shared-memory ping-pong, " + size(bytes);
      rows.add(
          loop(series, name, bytes <= KIB ? 0.8 : bytes <= MIB ? 1.0 : 0.9, "ping-pong", bytes));
    }
    for (int bytes : new int[] {MIB, 16 * MIB}) {
      String name = "Shared-memory ping-pong on `newDoubleBuffer`, " + size(bytes);
      rows.add(loop(series, name, 0.7, "ping-pong-direct", bytes));
    }
    rows.add(loop(series, "A stream of 8 B messages, 64 in flight", 0.9, "stream", 8));
    rows.addAll(collectives);
    return rows;
  }

  private Series inSharedMemory(int ranks) {
    return new Series(programs.hawser("-np " + ranks, "Loops"), programs.peers(ranks, "loops"));
  }

  GeometricMean meanOfCollectives() {
    return new GeometricMean("Collectives: geometric mean", 0.7, collectives);
  }

  List<Row> overTcp() {
    Series series =
        new Series(
            programs.hawser("-np 2 --link tcp", "Loops"),
            List.of(programs.openMpiOverTcp(2, "loops")));
    return List.of(
        loop(series, "TCP ping-pong, 8 B", 0.8, "ping-pong", 8),
        loop(series, "TCP ping-pong, 1 MiB, arrays", 1.1, "ping-pong", MIB),
        loop(series, "TCP ping-pong, 1 MiB, direct buffers", 1.1, "ping-pong-direct", MIB));
  }

  List<Row> overLibfabric() {
    List<Row> rows = new ArrayList<>();
    for (String provider : List.of("shm", "tcp")) {
      Series series = programs.onFabric(provider);
      String name = "libfabric's " + provider + " provider: ping-pong, ";
      rows.add(loop(series, name + "8 B", 1.1, "ping-pong", 8));
      rows.add(loop(series, name + "1 MiB, direct buffers", 1.1, "ping-pong-direct", MIB));
      rows.add(loop(series, name + "1 MiB, arrays", 1.1, "ping-pong", MIB));
    }
    return rows;
  }

  List<Row> fromCold() {
    return List.of(
        new Row(
            "Hello world at 4 ranks, whole command",
            "s",
            1.7,
            programs.hawser("-np 4", "Hello").timed(),
            List.of(programs.openMpi(4, "loops").timed())),
        inSharedMemory(2)
            .row("The first 10,000 round trips of 8 B in a cold JVM", "ms", 8, "cold 8 10000"));
  }

  /** What should cost nothing. */
  List<Row> inOtherSettings() {
    Launch plain = programs.hawser("-np 2", "Loops");
    List<String> taskset = List.of("sh", "-c", "exec taskset -c $HAWSER_RANK \"$@\"", "sh");
    Series bound =
        new Series(
            programs.hawserInC(taskset), List.of(programs.hawserInC(List.of()).called("unbound")));
    Figure idle = plain.with("barrier-beside-windows 0 auto");
    return List.of(
        loop(bound, "Ping-pong of 8 B in C, with each rank bound to a core", 1.1, "ping-pong", 8),
        new Row(
            "A barrier beside 8,000 idle windows",
            "µs",
            1.25,
            idle,
            List.of(plain.with("barrier 0 auto").called("beside none"))));
  }

  List<Row> footprint() {
    Launch hello = programs.hawser("-np 4", "Hello memory");
    return List.of(
        allocation(8, 200_000),
        allocation(64 * KIB, 10_000),
        allocation(MIB, 2_000),
        new Row("Hello world: a rank's peak memory", "MB", 80, hello, List.of()));
  }

  private Row allocation(int bytes, int repeats) {
    Launch launch =
        programs.hawser("-XX:-DoEscapeAnalysis -np 2", "Allocation " + bytes + " " + repeats);
    String name = "Allocated beyond the `Status` by a send and a receive of " + size(bytes);
    return new Row(name, "B", 0, launch, List.of());
  }

  private static Row collective(Series series, int ranks, String loop, int bytes, double target) {
    String name = loop + (bytes == 0 ? "" : ", " + size(bytes)) + ", " + ranks + " ranks";
    return loop(series, "Collectives: " + name, target, loop, bytes);
  }

  private static Row loop(Series series, String name, double target, String loop, int bytes) {
    return series.row(name, "µs", target, loop + " " + bytes + " auto");
  }

  static String size(int bytes) {
    return bytes >= MIB ? bytes / MIB + " MiB" : bytes >= KIB ? bytes / KIB + " KiB" : bytes + " B";
  }
}
