package org.hawser.system;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hawser.ProcessTemplate;
import org.hawser.system.cluster.TestHosts;

/** {@code job.c}, built with the system's MPIs. */
final class NativePrograms {
  /** These keep the libraries off this machine's network. */
  static final Map<String, String> ON_ONE_HOST =
      Map.of("UCX_TLS", "self,sm", "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self,vader");

  private static final Set<String> built = new HashSet<>();

  private NativePrograms() {}

  /** {@code mpi} is mpich or openmpi. Skips the test without it. */
  static synchronized String job(String mpi) throws Exception {
    TestHosts.assumeInstalled("mpicc." + mpi, "cc");
    Path binary = Path.of(Launch.PROGRAMS).resolveSibling("job." + mpi);
    if (!built.contains(mpi)) {
      try (InputStream source = NativePrograms.class.getResourceAsStream("job.c")) {
        Path file = Files.write(binary.resolveSibling("job.c"), source.readAllBytes());
        Launch.command("mpicc." + mpi, "-Wall", "-o", binary, file).finish().clean();
      }
      built.add(mpi);
    }
    return binary.toString();
  }

  static Launch onOneHost(Launch launch) {
    ON_ONE_HOST.forEach(launch::environment);
    return launch;
  }

  static ProcessTemplate onOneHost(ProcessTemplate template) {
    ProcessTemplate confined = template;
    for (Map.Entry<String, String> variable : ON_ONE_HOST.entrySet()) {
      confined = confined.withVariable(variable.getKey(), variable.getValue());
    }
    return confined;
  }

  /** What a rank prints. */
  static String line(Object word, int rank, int size, int here, int program) {
    return "%s: rank %d of %d, sum %d, %d here, program %d"
        .formatted(word, rank, size, size * (size - 1) / 2, here, program);
  }
}
