package org.hawser.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows of the benchmark and their targets. {@code bench/run} builds and starts it. */
public final class Benchmark {
  private static final int DEFAULT_ROUNDS = 5;
  private static final double NO_TARGET = Double.NaN;
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;

  private final String work;

  private Benchmark(String work) {
    this.work = work;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(args));
    Benchmark benchmark = new Benchmark(words.removeFirst());
    int rounds = DEFAULT_ROUNDS;
    if (!words.isEmpty() && words.getFirst().equals("--rounds")) {
      if (words.size() < 2 || !words.get(1).matches("[1-9]\\d{0,3}")) {
        throw usage("--rounds needs a number from 1 to 9999");
      }
      rounds = Integer.parseInt(words.get(1));
      words.subList(0, 2).clear();
    }
    List<Row> rows =
        benchmark.rows().stream()
            .filter(row -> words.isEmpty() || words.stream().anyMatch(row.name()::contains))
            .toList();
    if (rows.isEmpty()) {
      throw usage("no row's name contains any of " + words);
    }
    System.out.println(Row.HEADER);
    for (Row row : rows) {
      System.out.println(row.measure(rounds));
    }
  }

  private static AssertionError usage(String problem) {
    System.err.println("bench/run: " + problem);
    System.exit(2);
    return new AssertionError();
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>(rowsOnOneHost());
    rows.addAll(CInterfaceRows.rows(work));
    rows.addAll(JobRate.rows(work));
    rows.addAll(new SlowNetworkRows(work).rows());
    rows.addAll(new RelayRows(work).rows());
    return rows;
  }

  private List<Row> rowsOnOneHost() {
    return List.of(
        loop("ping-pong", 2, 8, 200_000, 1.0),
        loop("ping-pong", 2, KIB, 50_000, NO_TARGET),
        loop("ping-pong", 2, 64 * KIB, 3_000, 1.0),
        loop("ping-pong", 2, MIB, 600, 1.0),
        loop("ping-pong", 2, 16 * MIB, 10, NO_TARGET),
        tcpPingPong(8, 5_000, 1.0),
        tcpPingPong(MIB, 1_000, 1.4),
        loop("stream", 2, 8, 10_000, NO_TARGET),
        loop("barrier", 2, 0, 200_000, NO_TARGET),
        loop("allreduce", 2, 8, 200_000, NO_TARGET),
        loop("allreduce", 2, 64 * KIB, 3_000, NO_TARGET),
        loop("allreduce", 4, 8, 20_000, NO_TARGET),
        allocation(8, 200_000),
        allocation(64 * KIB, 10_000),
        allocation(MIB, 2_000),
        replication("Heat", 1.25),
        replication("TaskFarm", NO_TARGET),
        new Row("hello world: a rank's peak memory", "MB", 80, own(4, "Hello memory"), List.of()),
        new Row(
            "hello world at 4 ranks, whole command",
            "s",
            NO_TARGET,
            own(4, "Hello").timed(),
            List.of(openMpi(4, "Open MPI", "self,vader", "").timed())));
  }

  private Row loop(String loop, int ranks, int bytes, int repeats, double target) {
    String arguments = loop + " " + bytes + " " + repeats;
    List<Launch> peers = new ArrayList<>();
    peers.add(openMpi(ranks, "Open MPI", "self,vader", arguments));
    peers.add(
        openMpi(
            ranks,
            "Open MPI, two copies",
            "self,vader --mca btl_vader_single_copy_mechanism none",
            arguments));
    // MPICH only spins, so with more ranks than cores it takes a time slice for each message.
    if (ranks <= Runtime.getRuntime().availableProcessors()) {
      String launcher = "mpiexec.mpich -iface lo -genv UCX_TLS self,sm -np " + ranks;
      peers.add(Launch.printing("MPICH", command(launcher, work + "/loops.mpich", arguments)));
    }
    String name = loop + (bytes == 0 ? "" : ", " + size(bytes)) + ", " + ranks + " ranks";
    return new Row(name, "µs", target, own(ranks, "Loops " + arguments), peers);
  }

  private Row tcpPingPong(int bytes, int repeats, double target) {
    String arguments = "ping-pong " + bytes + " " + repeats;
    Launch hawser = own("-np 2 --link tcp", "Loops " + arguments);
    Launch peer = openMpi(2, "Open MPI", "self,tcp --mca btl_tcp_if_include lo", arguments);
    return new Row("TCP ping-pong, " + size(bytes), "µs", target, hawser, List.of(peer));
  }

  private Row allocation(int bytes, int repeats) {
    Launch launch = own("-XX:-DoEscapeAnalysis -np 2", "Allocation " + bytes + " " + repeats);
    String name = "allocated beyond the Status by a send and a receive of " + size(bytes);
    return new Row(name, "B", 0, launch, List.of());
  }

  /** Replicas need cores, so the protocol's cost shows against as many independent copies. */
  private static Row replication(String example, double target) {
    String source = "examples/" + example + ".java";
    Launch replicated = Launch.printing("", command("./hawser run -np 4 --replicas 2", source, ""));
    Launch copies = Launch.printing("two copies", command("./hawser run -np 4", source, ""));
    String name = example + ", 4 ranks with 2 replicas";
    return new Row(name, "s", target, replicated.timed(), List.of(copies.atOnce(2)));
  }

  private Launch own(int ranks, String program) {
    return own("-np " + ranks, program);
  }

  private Launch own(String options, String program) {
    return Launch.printing(
        "Hawser", command("./hawser run " + options + " -cp", work, "org.hawser.bench." + program));
  }

  private Launch openMpi(int ranks, String label, String transports, String arguments) {
    String launcher =
        "mpirun.openmpi --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo"
            + (" -np " + ranks + " --mca pml ob1 --mca btl " + transports);
    return Launch.printing(label, command(launcher, work + "/loops.openmpi", arguments));
  }

  /** The path stays one word whatever it holds. */
  private static List<String> command(String before, String path, String after) {
    return Stream.of(
            Stream.of(before.split(" ", -1)), Stream.of(path), Stream.of(after.split(" ", -1)))
        .flatMap(words -> words)
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static String size(int bytes) {
    return bytes >= MIB ? bytes / MIB + " MiB" : bytes >= KIB ? bytes / KIB + " KiB" : bytes + " B";
  }
}
