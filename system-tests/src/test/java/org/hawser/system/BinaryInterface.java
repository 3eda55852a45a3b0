package org.hawser.system;

import java.nio.file.Path;

/** The interfaces that Hawser's library serves. */
enum BinaryInterface {
  MPICH(1, "libmpi.so.12"),
  STANDARD(2, "libmpi_abi.so.1"),
  OPEN_MPI(3, "libmpi.so.40");

  /** In the table of constants. */
  final int column;

  private final String library;

  BinaryInterface(int column, String library) {
    this.column = column;
    this.library = library;
  }

  /** That of a real MPI: Debian's Open MPI, or the MPICH 5 that came with the tests' Python. */
  Launch compiler() throws Exception {
    CPrograms.assumeInstalled(wrapper());
    return Launch.command(wrapper()).environment("MPICH_CC", "cc");
  }

  Path build(String source) throws Exception {
    CPrograms.assumeInstalled(wrapper());
    String name = Path.of(source).getFileName() + "." + this;
    return CPrograms.build(name, "env", "MPICH_CC=cc", wrapper(), source, "-pthread", "-lm");
  }

  /** A word for the shell. */
  String libraryFile() {
    return this == OPEN_MPI
        ? "$(cc -print-file-name=" + library + ")"
        : besidePython("../lib/" + library);
  }

  private String wrapper() {
    return this == OPEN_MPI ? "mpicc.openmpi" : besidePython(this == MPICH ? "mpicc" : "mpicc_abi");
  }

  private static String besidePython(String path) {
    return Path.of(RealProgramsTest.python()).resolveSibling(path).toString();
  }
}
