package org.hawser.internal.runtime.program;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.SpawnedProgram;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.program.Linkage.Form;
import org.hawser.internal.runtime.program.Linkage.Mpi;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a job's native programs run on their own MPI or on Hawser's library.
 *
 * @param asked the value of {@code --mpi}
 * @param protection "replicas" or "checkpoints", if the job has either
 * @param otherNeed what else the job has that only Hawser's library offers
 */
public record LibraryChoice(
    @Nullable MpiLibrary asked, @Nullable String protection, @Nullable String otherNeed) {
  /** Twins must iterate Python's sets alike. */
  private static final String HASH_SEED = "PYTHONHASHSEED";

  /** To list graphics cards, hwloc would call the X server, whose socket twins cannot share. */
  private static final String HWLOC_PARTS = "HWLOC_COMPONENTS";

  /** Returns the programs, ready to start on this host. */
  public List<Program> apply(List<Program> programs, Installation installation)
      throws IOException, UsageException {
    List<@Nullable Linkage> linkages = new ArrayList<>();
    String cause = protection != null ? protection : otherNeed;
    for (Program program : programs) {
      Linkage linkage = program.isJvm() ? null : Linkage.of(program);
      linkages.add(linkage);
      if (cause == null && linkage == null) {
        cause = "Java ranks";
      } else if (cause == null && isBuiltForHawser(linkage)) {
        cause = "a program from hawser cc";
      } else if (cause == null
          && program.environment().containsKey(SpawnedProgram.PARENT_VARIABLE)) {
        cause = "a parent on Hawser";
      }
    }
    if (cause == null && asked != MpiLibrary.HAWSER) {
      return programs;
    }
    List<Program> ready = new ArrayList<>();
    for (int i = 0; i < programs.size(); i++) {
      Program program = programs.get(i);
      Linkage linkage = linkages.get(i);
      if (linkage != null) {
        check(program, linkage, cause);
        program = CInterface.mark(program, isCertain(program, linkage));
        program = CInterface.equip(protection != null ? forTwins(program) : program, installation);
      }
      ready.add(program);
    }
    return ready;
  }

  private void check(Program program, Linkage linkage, @Nullable String cause)
      throws UsageException {
    String name = program.command().getFirst();
    String fault = null;
    String compiler = "hawser cc";
    if (asked == MpiLibrary.NATIVE) {
      throw new UsageException("--mpi native cannot go with " + cause + ": only Hawser has that");
    } else if (linkage.form() == Form.STATIC
        && (linkage.mpi() != Mpi.NONE || asked != null || protection != null)) {
      fault = "is linked statically";
    } else if (linkage.mpi() != Mpi.NONE && !CLibrary.SERVED.contains(linkage.mpiLibrary())) {
      fault = "is linked to " + linkage.mpiLibrary() + ", an interface that Hawser lacks";
    } else if (callsOpenMpiFromFortran(program)) {
      fault = "is a Fortran program for Open MPI";
      compiler = "Hawser's mpifort, or with MPICH's";
    }
    if (fault != null) {
      String why = cause == null ? "" : ", which a job with " + cause + " needs";
      throw new UsageException(
          name
              + " "
              + fault
              + ", so it cannot run on Hawser's library"
              + why
              + "; rebuild it with "
              + compiler);
    }
  }

  /** One that merely has such a library among its libraries' libraries may never call it. */
  private static boolean callsOpenMpiFromFortran(Program program) {
    Elf elf = Elf.read(Path.of(program.command().getFirst()));
    return elf != null
        && elf.needed().stream().anyMatch(name -> name.matches("libmpi_(mpifh|usempi).*"));
  }

  private boolean isCertain(Program program, Linkage linkage) {
    return asked != null || callsMpi(program, linkage);
  }

  /** Whether it may only lead to the program that calls MPI, as a script or a container does. */
  public static boolean mayBeWrapper(Program program) {
    return !program.isJvm() && !callsMpi(program, Linkage.of(program));
  }

  private static boolean callsMpi(Program program, Linkage linkage) {
    return linkage.mpi() != Mpi.NONE
        || isBuiltForHawser(linkage)
        || String.valueOf(Path.of(program.command().getFirst()).getFileName()).startsWith("python");
  }

  private static boolean isBuiltForHawser(@Nullable Linkage linkage) {
    return linkage != null && linkage.libraries().contains(CLibrary.NAME);
  }

  private static Program forTwins(Program program) {
    Map<String, String> environment = new LinkedHashMap<>(program.environment());
    String given = environment.getOrDefault(HASH_SEED, System.getenv(HASH_SEED));
    environment.put(
        HASH_SEED, given == null || given.isEmpty() || given.equals("random") ? "0" : given);
    environment.putIfAbsent(HWLOC_PARTS, System.getenv().getOrDefault(HWLOC_PARTS, "-gl"));
    return new Program(program.command(), false, environment, program.directory());
  }
}
