package org.hawser.internal.runtime.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.hawser.internal.runtime.program.LibrarySearch.Loaded;
import org.jspecify.annotations.Nullable;

/**
 * How an executable is linked, and with which MPI, be it through another library.
 *
 * @param libraries the names of all that it needs, nearest first, without those of the MPI itself
 * @param mpiLibrary the name by which it asks for its MPI; empty if it has none, or holds it
 * @param mpiFile what the loader would take for that name, if this machine has it
 */
public record Linkage(
    Form form, List<String> libraries, Mpi mpi, String mpiLibrary, @Nullable Path mpiFile) {

  /** What kind of file an executable is. */
  public enum Form {
    DYNAMIC,
    STATIC,
    /** A script, or a format other than ELF. It shows nothing of what it will load. */
    OPAQUE
  }

  /** The families of MPI libraries. */
  public enum Mpi {
    NONE,
    /** MPICH, or another with its binary interface, such as Intel MPI or MVAPICH. */
    MPICH,
    /** Cray's MPICH, which asks PALS about its job. */
    CRAY,
    OPEN_MPI
  }

  private static final Linkage OPAQUE = new Linkage(Form.OPAQUE, List.of(), Mpi.NONE, "", null);

  /** The system's and the compilers' libraries lead to no MPI, so they are not opened. */
  private static final List<String> LEAVES =
      List.of(
          "libc.", "libm.", "libdl.", "librt.", "libpthread.", "libgcc_s.", "libstdc++.", "ld-");

  private static final List<String> CRAY_LIBRARIES =
      List.of("cray", "gnu", "intel", "nvidia", "amd", "aocc");

  private static final int SCAN_BYTES = 1 << 20;
  private static final int SCAN_OVERLAP_BYTES = 64;

  /** That of the program's first word, in the program's environment. */
  public static Linkage of(Program program) {
    String libraryPath =
        program
            .environment()
            .getOrDefault(
                "LD_LIBRARY_PATH", requireNonNullElse(System.getenv("LD_LIBRARY_PATH"), ""));
    return of(Path.of(program.command().getFirst()), libraryPath, program.directory());
  }

  /** Reads files and runs nothing. A file that cannot be read is {@link Form#OPAQUE}. */
  public static Linkage of(Path executable, String libraryPath, Path directory) {
    try {
      Path file = executable.toRealPath();
      Elf elf = Elf.read(file);
      if (elf == null) {
        return OPAQUE;
      } else if (elf.needed().isEmpty()) {
        return new Linkage(Form.STATIC, List.of(), mpiInside(file), "", null);
      }
      LibrarySearch search = new LibrarySearch(libraryPath, directory);
      return follow(search.load(file, elf, List.of()), search);
    } catch (IOException e) {
      return OPAQUE;
    }
  }

  private static Linkage follow(Loaded executable, LibrarySearch search) {
    Set<String> names = new LinkedHashSet<>();
    Queue<Loaded> unread = new ArrayDeque<>(List.of(executable));
    String mpiLibrary = "";
    Loaded mpiFile = null;
    for (Loaded user = unread.poll(); user != null; user = unread.poll()) {
      for (String name : user.elf().needed()) {
        if (names.add(name) && !isLeaf(name)) {
          Loaded library = search.find(name, user);
          if (mpiNamed(name) == Mpi.NONE && library != null) {
            unread.add(library);
          } else if (mpiNamed(name) != Mpi.NONE && mpiLibrary.isEmpty()) {
            mpiLibrary = name;
            mpiFile = library;
          }
        }
      }
    }
    Mpi mpi = mpiFile != null && isOpenMpis(mpiFile) ? Mpi.OPEN_MPI : mpiNamed(mpiLibrary);
    return new Linkage(
        Form.DYNAMIC, List.copyOf(names), mpi, mpiLibrary, mpiFile == null ? null : mpiFile.path());
  }

  /** The standard interface's library has one name in every MPI. */
  private static boolean isOpenMpis(Loaded library) {
    return library.elf().needed().stream()
        .anyMatch(name -> name.matches("libopen(-pal|_mpi)\\..*"));
  }

  private static boolean isLeaf(String name) {
    return LEAVES.stream().anyMatch(name::startsWith);
  }

  /** MPICH's interface has had the number 12 since 2013, and Open MPI has been past it since 2. */
  static Mpi mpiNamed(String library) {
    String name = library.substring(library.lastIndexOf('/') + 1);
    if (name.startsWith("libmpich.so")
        || name.startsWith("libmpi_abi.so")
        || name.equals("libmpi.so.12")) {
      return Mpi.MPICH;
    } else if (name.startsWith("libmpi.so.")) {
      return name.equals("libmpi.so.0") ? Mpi.MPICH : Mpi.OPEN_MPI; // 0: an unreleased MPICH.
    }
    boolean isCray = CRAY_LIBRARIES.stream().anyMatch(each -> name.startsWith("libmpi_" + each));
    return isCray ? Mpi.CRAY : Mpi.NONE;
  }

  /** The names of the variables that a library reads survive stripping. */
  private static Mpi mpiInside(Path file) throws IOException {
    byte[] window = new byte[SCAN_BYTES];
    try (InputStream in = Files.newInputStream(file)) {
      for (int kept = 0; ; kept = SCAN_OVERLAP_BYTES) {
        int length = kept + in.readNBytes(window, kept, window.length - kept);
        String text = new String(window, 0, length, ISO_8859_1);
        if (text.contains("MPIR_CVAR_")) {
          return Mpi.MPICH;
        } else if (text.contains("OMPI_MCA_")) {
          return Mpi.OPEN_MPI;
        } else if (length < window.length) {
          return Mpi.NONE;
        }
        System.arraycopy(window, length - SCAN_OVERLAP_BYTES, window, 0, SCAN_OVERLAP_BYTES);
      }
    }
  }
}
