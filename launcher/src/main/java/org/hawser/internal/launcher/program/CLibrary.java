package org.hawser.internal.launcher.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The C interface's header and libraries, built into the user's cache on first use. The folder
 * depends on the C sources alone, so programs that name it outlast most updates of Hawser.
 */
record CLibrary(Path folder) {
  static final String JAR = "hawser-capi.jar";
  static final String NAME = "libhawser.so";

  /** How the files begin that stand in for MPICH's library, under each name that it has. */
  static final String STAND_IN = "libhawser-as-";

  static final List<String> MPICH_NAMES = List.of("libmpi.so.12", "libmpich.so.12");
  private static final String SOURCES = "org/hawser/internal/capi/c/";

  /** Not {@code CC}, which a build often sets to {@code mpicc} itself. */
  static List<String> compiler() {
    return List.of(System.getenv().getOrDefault("HAWSER_CC", "cc").strip().split(" +", -1));
  }

  static CLibrary of(Installation installation) throws IOException {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new IOException("Hawser's C interface needs Linux");
    } else if (!Files.exists(installation.library().resolve(JAR))) {
      throw new IOException("Hawser's C interface is not among these jars; use the hawser command");
    }
    try (ZipFile jar = new ZipFile(installation.library().resolve(JAR).toFile())) {
      List<ZipEntry> sources = new ArrayList<>();
      CRC32 sum = new CRC32();
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().startsWith(SOURCES) && !entry.isDirectory()) {
          sources.add(entry);
          sum.update((entry.getName() + entry.getCrc()).getBytes(UTF_8));
        }
      }
      String name = System.getProperty("os.arch") + "-" + Long.toHexString(sum.getValue());
      Path folder = installation.cache().resolve("c").resolve(name);
      if (!Files.isDirectory(folder)) {
        build(jar, sources, installation.jdk(), folder);
      }
      return new CLibrary(folder);
    }
  }

  Path headers() {
    return folder.resolve("include");
  }

  List<Path> standIns() {
    return MPICH_NAMES.stream().map(name -> folder.resolve(STAND_IN + name)).toList();
  }

  /** Builds aside and then moves, since several launchers or hosts may do this at once. */
  private static void build(ZipFile jar, List<ZipEntry> sources, Path jdk, Path folder)
      throws IOException {
    File parent = folder.resolveSibling("").toFile();
    if (!(parent.mkdirs() || parent.isDirectory()) || !parent.canWrite()) {
      throw new IOException("cannot write to " + parent + "; set XDG_CACHE_HOME");
    }
    Path work = Files.createTempDirectory(parent.toPath(), "draft");
    try {
      CLibrary draft = new CLibrary(Files.createDirectory(work.resolve("built")));
      List<String> words = new ArrayList<>();
      for (ZipEntry entry : sources) {
        String name = entry.getName().substring(SOURCES.length());
        Files.copy(jar.getInputStream(entry), work.resolve(name));
        if (name.endsWith(".c")) {
          words.add(name);
        }
      }
      Files.copy(work.resolve("mpi.h"), Files.createDirectory(draft.headers()).resolve("mpi.h"));
      words.addAll(List.of("-I" + jdk.resolve("include"), "-I" + jdk.resolve("include/linux")));
      words.addAll(List.of("-pthread", "-ldl", "-lm"));
      link(work, NAME, NAME, words);
      for (String name : MPICH_NAMES) {
        link(
            work, STAND_IN + name, name, List.of("front.c", "built/" + NAME, "-Wl,-rpath,$ORIGIN"));
      }
      if (!draft.folder.toFile().renameTo(folder.toFile()) && !Files.isDirectory(folder)) {
        throw new IOException("cannot create " + folder);
      }
    } finally {
      try (Stream<Path> tree = Files.walk(work)) {
        tree.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    }
  }

  /** Without optimization, which would take several times as long and save a call nothing. */
  private static void link(Path work, String file, String soname, List<String> inputs)
      throws IOException {
    List<String> command = new ArrayList<>(compiler());
    command.addAll(List.of("-std=gnu11", "-fPIC", "-shared", "-o", "built/" + file));
    command.add("-Wl,-soname," + soname);
    command.addAll(inputs);
    Process compiler =
        start(new ProcessBuilder(command).directory(work.toFile()).redirectErrorStream(true));
    String said = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    if (compiler.onExit().join().exitValue() != 0) {
      throw new IOException(command.getFirst() + " could not build Hawser's C library:\n" + said);
    }
  }

  static Process start(ProcessBuilder compiler) throws IOException {
    try {
      return compiler.start();
    } catch (IOException e) {
      throw new IOException(
          "Hawser's C interface needs a C compiler, but there is no "
              + compiler.command().getFirst()
              + "; install one, or name it in HAWSER_CC",
          e);
    }
  }
}
