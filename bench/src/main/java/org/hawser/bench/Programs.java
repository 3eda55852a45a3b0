package org.hawser.bench;

import java.util.ArrayList;
import java.util.List;

/**
 * Launches the benchmark's programs, on Hawser and on each peer at its best.
 *
 * @param work the folder that holds them
 */
record Programs(String work) {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** {@code program} is a class of this package and its arguments. */
  Launch hawser(String options, String program) {
    return launch("Hawser", "./hawser run " + options + " -cp", work)
        .with("org.hawser.bench." + program);
  }

  /** The C loops on Hawser's library, which {@code wrapper} starts. */
  Launch hawserInC(List<String> wrapper) {
    return onHawsersLibrary().with(wrapper).with(List.of(work + "/loops.mpich"));
  }

  /** Two ranks of the native program that is added to it. */
  static Launch onHawsersLibrary() {
    return Launch.printing("Hawser", List.of("./hawser", "run", "--mpi", "hawser", "-np", "2"));
  }

  /** A C program on every library and setting that may be the quickest in shared memory. */
  List<Launch> peers(int ranks, String program) {
    String twoCopies = "self,vader --mca btl_vader_single_copy_mechanism none";
    List<Launch> peers = new ArrayList<>();
    peers.add(openMpi(ranks, program));
    peers.add(openMpi("Open MPI, two copies", ranks, twoCopies, program));
    // These only spin, so with more ranks than cores they take a time slice for each message.
    if (ranks <= CORES) {
      peers.add(mpich(ranks, program));
      IntelMpi.find(work)
          .ifPresent(intel -> peers.add(intel.launch(ranks, work + "/" + program + ".mpich")));
    }
    return peers;
  }

  Launch openMpi(int ranks, String program) {
    return openMpi("Open MPI", ranks, "self,vader", program);
  }

  private Launch openMpi(String label, int ranks, String transports, String program) {
    // Spinning is best while each rank has a processor, and ruinous once they share.
    String sharing =
        ranks <= CORES
            ? "--bind-to hwthread --mca mpi_yield_when_idle 0"
            : "--bind-to none --mca mpi_yield_when_idle 1";
    String launcher =
        "mpirun.openmpi --allow-run-as-root --oversubscribe --use-hwthread-cpus"
            + (" --mca oob_tcp_if_include lo " + sharing)
            + (" -np " + ranks + " --mca pml ob1 --mca btl " + transports);
    return launch(label, launcher, work + "/" + program + ".openmpi");
  }

  Launch openMpiOverTcp(int ranks, String program) {
    return openMpi("Open MPI", ranks, "self,tcp --mca btl_tcp_if_include lo", program);
  }

  Launch mpich(int ranks, String program) {
    String launcher = "mpiexec.mpich -iface lo -bind-to hwthread -genv UCX_TLS self,sm -np ";
    return launch("MPICH", launcher + ranks, work + "/" + program + ".mpich");
  }

  /** Two ranks of Hawser, and of MPICH 5, on one provider of the same libfabric. */
  Series onFabric(String provider) {
    String home = System.getenv("BENCH_PYTHON_HOME");
    List<String> both = List.of("env", "FI_PROVIDER=" + provider);
    return new Series(
        Launch.printing("Hawser", both)
            .with(List.of("HAWSER_LIBFABRIC=" + home + "/lib/libfabric.so.1"))
            .with(hawser("-np 2 --link ofi", "Loops").command()),
        List.of(
            Launch.printing("MPICH 5", both)
                .with("MPIR_CVAR_CH4_NETMOD=ofi MPIR_CVAR_NOLOCAL=1 FI_TCP_IFACE=lo")
                .with(
                    List.of(
                        "LD_LIBRARY_PATH=" + work + "/mpich5:" + home + "/lib",
                        home + "/bin/mpiexec"))
                .with("-iface lo -bind-to hwthread -np 2")
                .with(List.of(work + "/loops.mpich"))));
  }

  /** The path stays one word whatever it holds. */
  static Launch launch(String label, String launcher, String path) {
    List<String> command = new ArrayList<>(List.of(launcher.split(" ", -1)));
    command.add(path);
    return Launch.printing(label, command);
  }
}
