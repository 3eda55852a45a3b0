package org.hawser.bench;

import java.util.ArrayList;
import java.util.List;

/** One C program, built for MPICH, on Hawser's library and on its own. */
final class CInterfaceRows {
  private CInterfaceRows() {}

  static List<Row> rows(String work) {
    return List.of(
        pingPong(work, "8 B", 8, 200_000, 1.25), pingPong(work, "1 MiB", 1 << 20, 600, 1.0));
  }

  private static Row pingPong(String work, String size, int bytes, int repeats, double target) {
    List<String> program = List.of(work + "/loops.mpich", "ping-pong", "" + bytes, "" + repeats);
    return new Row(
        "C interface: ping-pong, " + size,
        "µs",
        target,
        launch("Hawser", "./hawser run --mpi hawser -np 2", program),
        List.of(launch("MPICH", "mpiexec.mpich -iface lo -genv UCX_TLS self,sm -np 2", program)));
  }

  private static Launch launch(String label, String launcher, List<String> program) {
    List<String> command = new ArrayList<>(List.of(launcher.split(" ", -1)));
    command.addAll(program);
    return Launch.printing(label, command);
  }
}
