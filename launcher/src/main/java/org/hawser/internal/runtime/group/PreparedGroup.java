package org.hawser.internal.runtime.group;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.SlotRequest;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.LibraryChoice;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.program.ProgramRequest;
import org.hawser.internal.runtime.program.ProgramResolver;
import org.hawser.internal.runtime.program.TimedCalls;
import org.hawser.internal.runtime.spec.DebugSpec;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.JobSpec.ProgramSpec;
import org.hawser.internal.runtime.spec.McaParameter;
import org.jspecify.annotations.Nullable;

/** A group whose programs have been found, and that is ready to run wherever it gets its slots. */
record PreparedGroup(JobSpec spec, SlotRequest slots, List<Program> programsByRank, MpiChoice mpi) {
  static PreparedGroup of(JobSpec spec, Installation installation)
      throws IOException, UsageException {
    if (spec.checkpoints() != null && spec.checkpoints().mustResume()) {
      return new PreparedGroup(
          spec, spec.slotRequest(), standIns(spec, installation), MpiChoice.HAWSER);
    }
    ProgramResolver resolver = new ProgramResolver(installation);
    List<Program> programs = new ArrayList<>();
    for (ProgramSpec program : spec.programs()) {
      ProgramRequest request = program.request();
      for (McaParameter parameter : spec.parameters()) {
        request = request.withVariable(parameter.variable(), parameter.value());
      }
      programs.add(resolver.resolve(request));
    }
    boolean isProtected = spec.shape().isProtected();
    String protection =
        spec.shape().isReplicated() ? "replicas" : isProtected ? "checkpoints" : null;
    if (!spec.isPlain() && spec.pmi() == null) {
      programs =
          new LibraryChoice(spec.library(), protection, otherNeedOf(spec))
              .apply(programs, installation);
    }
    MpiChoice mpi =
        spec.isPlain() ? MpiChoice.PLAIN : MpiChoice.of(programs, isProtected, spec.pmi());
    SlotRequest slots = spec.slotRequest();
    List<Program> byRank =
        new ArrayList<>(Arrays.stream(slots.programByRank()).mapToObj(programs::get).toList());
    DebugSpec debug = spec.debug();
    if (debug != null && !byRank.get(debug.rank()).isJvm()) {
      throw new UsageException("--debug is for Java; attach to another program by its process id");
    } else if (debug != null) {
      ProgramRequest request = spec.programs().get(slots.programByRank()[debug.rank()]).request();
      byRank.set(debug.rank(), resolver.resolve(debug.applyTo(request)));
    }
    if (!spec.isPlain() && spec.streams().records()) {
      byRank = TimedCalls.apply(byRank, installation);
    }
    return new PreparedGroup(spec, slots, byRank, mpi);
  }

  /** For ranks that start from images: programs that any host has, and that need nothing sent. */
  static List<Program> standIns(JobSpec spec, Installation installation) {
    Map<String, String> environment = Map.of("CLASSPATH", installation.library().toString());
    return Collections.nCopies(
        spec.shape().ranks(), new Program(List.of("/bin/sh"), false, environment, Path.of("/")));
  }

  /** What else only Hawser's library can do. */
  private static @Nullable String otherNeedOf(JobSpec spec) {
    if (spec.shape().survivesRanks()) {
      return "--with-ft";
    } else if (spec.network().link() == LinkChoice.OFI) {
      return "--link ofi";
    }
    return spec.hasFrontNodes() ? "front nodes" : null;
  }
}
