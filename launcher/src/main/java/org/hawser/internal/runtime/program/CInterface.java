package org.hawser.internal.runtime.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts a native program on Hawser's C library, through its environment. */
public final class CInterface {
  /** Marks a program that is to run on the library, and says whether it certainly needs it. */
  private static final String MARK = "HAWSER_MPI";

  private static final String REQUIRED = "required";
  private static final String OFFERED = "offered";

  private CInterface() {}

  public static boolean isOn(Program program) {
    return program.environment().containsKey(MARK);
  }

  static Program mark(Program program, boolean isRequired) {
    Map<String, String> environment = new LinkedHashMap<>(program.environment());
    environment.put(MARK, isRequired ? REQUIRED : OFFERED);
    return with(program, environment);
  }

  /** Gives a marked program the library of this host, in place of any other host's. */
  public static Program equip(Program program, Installation installation) throws IOException {
    if (!isOn(program)) {
      return program;
    }
    Map<String, String> environment = new LinkedHashMap<>(program.environment());
    ProgramRequest request =
        new ProgramRequest(program.command(), null, List.of(), environment, program.directory());
    List<String> preloads = new ArrayList<>();
    for (String preload : request.variable("LD_PRELOAD", "").split("[: ]", -1)) {
      if (!preload.isEmpty() && !preload.contains(CLibrary.STAND_IN)) {
        preloads.add(preload);
      }
    }
    try {
      CLibrary library = CLibrary.of(installation);
      // A search path would lose to a program's RPATH, and the program would run on its own MPI.
      for (Path standIn : library.standIns()) {
        boolean isOneWord = !standIn.toString().contains(" ");
        preloads.add(String.valueOf(isOneWord ? standIn : standIn.getFileName()));
      }
      // This wins over the folder that hawser cc has put in a program, which may be out of date.
      String searched = request.variable("LD_LIBRARY_PATH", "");
      environment.put(
          "LD_LIBRARY_PATH",
          library.folder() + (searched.isEmpty() ? "" : File.pathSeparator + searched));
      environment.put("HAWSER_JVM", jvmSettings(request, installation));
    } catch (IOException e) {
      // A script may only run Java, and that needs no compiler.
      if (REQUIRED.equals(environment.get(MARK))) {
        throw e;
      }
    }
    // An MPI that the library has not displaced fails on one of these, and so never runs alone.
    environment.put("OMPI_MCA_pml", "hawser_is_missing_from_LD_PRELOAD");
    // Its daemon would otherwise print that name, and loses it now and then.
    environment.put("OMPI_MCA_ess_singleton_isolated", "1");
    environment.put("PMI_FD", Integer.toString(Integer.MAX_VALUE));
    environment.put("LD_PRELOAD", String.join(File.pathSeparator, preloads));
    return with(program, environment);
  }

  /** The path of the JVM's library, and then its options, one on each line. */
  static String jvmSettings(ProgramRequest request, Installation installation) {
    Path jar = installation.library().resolve(CLibrary.JAR);
    List<String> lines = new ArrayList<>();
    lines.add(installation.jdk().resolve("lib/server/libjvm.so").toString());
    lines.addAll(JvmDefaults.beside(List.of(), request, installation.rankCache()));
    lines.add("-Djava.class.path=" + installation.classPath() + File.pathSeparator + jar);
    return String.join("\n", lines);
  }

  private static Program with(Program program, Map<String, String> environment) {
    return new Program(program.command(), program.isJvm(), environment, program.directory());
  }
}
