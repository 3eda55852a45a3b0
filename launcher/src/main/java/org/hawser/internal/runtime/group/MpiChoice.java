package org.hawser.internal.runtime.group;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.program.CInterface;
import org.hawser.internal.runtime.program.Linkage;
import org.hawser.internal.runtime.program.Linkage.Mpi;
import org.hawser.internal.runtime.program.Program;
import org.jspecify.annotations.Nullable;

/**
 * The protocol for a group. Only one can be offered, as MPICH aborts on PMIx's variables, and with
 * the wrong one every rank runs alone and succeeds.
 *
 * @param isCertain whether a rank that does not use it has failed
 */
public record MpiChoice(PmiProtocol protocol, boolean isCertain) {
  public static final MpiChoice PLAIN = new MpiChoice(PmiProtocol.NONE, false);
  public static final MpiChoice HAWSER = new MpiChoice(PmiProtocol.HAWSER, false);

  /** How far the real program may come after a wrapper, such as {@code env} or {@code valgrind}. */
  private static final int WRAPPER_WORDS = 16;

  /** {@code asked} overrides what the programs' libraries say. */
  public static MpiChoice of(
      List<Program> programs, boolean isProtected, @Nullable PmiProtocol asked)
      throws UsageException {
    if (programs.stream().anyMatch(CInterface::isOn)) {
      return HAWSER;
    }
    boolean hasJvm = programs.stream().anyMatch(Program::isJvm);
    Mpi linked = Mpi.NONE;
    for (Program program : programs) {
      Linkage linkage = program.isJvm() ? null : Linkage.of(program);
      if (linkage != null && linkage.mpi() != Mpi.NONE) {
        String name = program.command().getFirst();
        if (hasJvm && asked != null) {
          throw new UsageException(name + " cannot share a job with Java ranks under --pmi");
        } else if (linked != Mpi.NONE && linked != linkage.mpi()) {
          throw new UsageException(name + " links another MPI than the program before it");
        } else if (asked == PmiProtocol.CRAY && !mayAskPals(linkage, program)) {
          throw new UsageException(
              name
                  + " links an MPI that is not Cray's, so with --pmi cray each rank would be a job of one");
        }
        linked = linkage.mpi();
      }
    }
    if (asked != null || linked != Mpi.NONE) {
      return new MpiChoice(
          asked == null ? protocolOf(linked) : asked, !hasJvm || asked == PmiProtocol.CRAY);
    }
    return hasJvm || isProtected ? HAWSER : new MpiChoice(protocolOf(wrapped(programs)), false);
  }

  /** Cray also offers its library under MPICH's name. */
  private static boolean mayAskPals(Linkage linkage, Program program) {
    Path library = linkage.mpiFile();
    if (linkage.mpi() != Mpi.MPICH || library == null) {
      return linkage.mpi() != Mpi.OPEN_MPI;
    }
    return Linkage.of(library, "", program.directory()).libraries().stream()
        .anyMatch(name -> name.startsWith("libpmi.") || name.startsWith("libpals."));
  }

  private static Mpi wrapped(List<Program> programs) {
    for (Program program : programs) {
      List<String> words = program.command();
      for (String word : words.subList(1, Math.min(words.size(), WRAPPER_WORDS))) {
        File file =
            word.startsWith("/") ? new File(word) : new File(program.directory().toFile(), word);
        if (file.isFile() && file.canExecute()) {
          Mpi mpi = Linkage.of(file.toPath(), "", program.directory()).mpi();
          if (mpi != Mpi.NONE) {
            return mpi;
          }
        }
      }
    }
    return Mpi.NONE;
  }

  /** A script shows no library, and PMI-1 costs next to nothing. */
  private static PmiProtocol protocolOf(Mpi mpi) {
    return switch (mpi) {
      case NONE, MPICH -> PmiProtocol.PMI1;
      case OPEN_MPI -> PmiProtocol.PMIX;
      case CRAY -> PmiProtocol.CRAY;
    };
  }
}
