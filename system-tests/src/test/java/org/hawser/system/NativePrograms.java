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
  static String job(String mpi) throws Exception {
    return build("job.c", "job." + mpi, "mpicc." + mpi);
  }

  private static synchronized String build(String source, String name, String... compiler)
      throws Exception {
    TestHosts.assumeInstalled(compiler[0], "cc");
    Path binary = Path.of(Launch.PROGRAMS).resolveSibling(name);
    if (!built.contains(name)) {
      try (InputStream text = NativePrograms.class.getResourceAsStream(source)) {
        Path file = Files.write(binary.resolveSibling(source), text.readAllBytes());
        Launch.command((Object[]) compiler).with("-Wall", "-o", binary, file).finish().clean();
      }
      built.add(name);
    }
    return binary.toString();
  }

  /** {@code finalize.c} says why. All hosts must see {@code folder}. */
  static Launch acrossHosts(Launch launch, Path folder) throws Exception {
    String library = build("finalize.c", "finalize.so", "cc", "-shared", "-fPIC");
    return launch.environment("LD_PRELOAD", library).environment("MEETING_PLACE", folder);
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
