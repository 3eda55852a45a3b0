package org.hawser.bench;

import java.util.ArrayList;
import java.util.List;

/** The typed API against package {@code mpi}, and against mpi4py on MPICH. */
final class TypedRows {
  private static final int TASKS = 20_000;
  private static final String SCRIPT = "bench/src/main/python/objects.py";

  private TypedRows() {}

  static List<Row> rows(Programs programs) {
    Launch loops = programs.hawser("-np 2", "Loops");
    List<Row> rows = new ArrayList<>();
    for (int bytes : new int[] {8, 1 << 10, 1 << 20}) {
      rows.add(
          new Row(
              "Typed: ping-pong of an array, " + MessageRows.size(bytes),
              "µs",
              1.05,
              loops.with("ping-pong-typed " + bytes + " auto"),
              List.of(loops.with("ping-pong " + bytes + " auto").called("package `mpi`"))));
    }
    rows.add(
        new Row(
            "Typed: round trip of a small record",
            "µs",
            0.2,
            loops.with("record 0 auto"),
            List.of(mpi4py(2, SCRIPT + " record"))));
    for (int ranks : new int[] {2, 4}) {
      rows.add(
          new Row(
              "Typed: an empty task in a new pool of " + ranks + " ranks",
              "µs",
              0.2,
              programs.hawser("-np " + ranks, "EmptyTasks " + TASKS),
              List.of(mpi4py(ranks, "-m mpi4py.futures " + SCRIPT + " tasks " + TASKS))));
    }
    return rows;
  }

  private static Launch mpi4py(int ranks, String arguments) {
    String bin = System.getenv("BENCH_PYTHON_HOME") + "/bin/";
    return Launch.printing("mpi4py", List.of(bin + "mpiexec", "-n", "" + ranks, bin + "python"))
        .with(arguments);
  }
}
