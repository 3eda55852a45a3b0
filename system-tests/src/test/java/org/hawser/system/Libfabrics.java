package org.hawser.system;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The builds of libfabric that the tests use. */
enum Libfabrics {
  SYSTEM,

  /** It comes with the MPICH of the tests' Python. */
  CONDA_FORGE;

  static final String VARIABLE = "HAWSER_LIBFABRIC";

  /** Makes a job load this one. It skips the test if there is none. */
  Launch in(Launch launch) throws Exception {
    if (this == SYSTEM) {
      assumeHeaders();
      return launch;
    }
    String python = System.getenv("TEST_PYTHON");
    Path library = python == null ? null : Path.of(python).resolveSibling("../lib/libfabric.so.1");
    assumeTrue(library != null && Files.exists(library), "needs libfabric beside TEST_PYTHON");
    return launch.environment(VARIABLE, library.normalize());
  }

  /** Gives a job the provider of {@code strict_provider.c}, whose sockets lie in {@code folder}. */
  static Launch withStrictProvider(Launch launch, Path folder) throws Exception {
    assumeHeaders();
    Path library =
        CPrograms.build(
            "libstrict-fi.so", "cc", "-O2", "-shared", "-fPIC", "strict_provider.c", "-lfabric");
    return launch
        .environment("FI_PROVIDER_PATH", library.getParent())
        .environment("STRICT_FOLDER", folder);
  }

  private static void assumeHeaders() {
    assumeTrue(Files.exists(Path.of("/usr/include/rdma/fabric.h")), "needs libfabric-dev");
  }
}
