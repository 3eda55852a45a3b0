package org.hawser.internal.runtime.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.hawser.internal.runtime.cache.Cache;

/**
 * The C interface's header and libraries, built into the user's cache on first use. The folder
 * depends on the C sources alone, so programs that name it outlast most updates of Hawser.
 */
record CLibrary(Path folder) {
  static final String JAR = "hawser-capi.jar";
  static final String NAME = "libhawser.so";

  /** How the files begin that stand in for other MPIs' libraries. */
  static final String STAND_IN = "libhawser-as-";

  /** The libraries that it can take the place of. Its {@code abi.c} has the same names. */
  static final List<String> SERVED =
      List.of("libmpi.so.12", "libmpich.so.12", "libmpi_abi.so.1", "libmpi.so.40");

  private static final String SOURCES = "org/hawser/internal/bindings/c/sources/";

  private static final String ENTRY_POINTS = "tables.c";

  static CLibrary of(Installation installation) throws IOException {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new IOException("Hawser's C interface needs Linux");
    } else if (!Files.exists(installation.library().resolve(JAR))) {
      throw new IOException("Hawser's C interface is not among these jars; use the hawser command");
    }
    try (ZipFile jar = new ZipFile(installation.library().resolve(JAR).toFile())) {
      CRC32 sum = new CRC32();
      for (ZipEntry entry : CBuild.filesUnder(SOURCES, jar)) {
        sum.update((entry.getName() + entry.getCrc()).getBytes(UTF_8));
      }
      String name = System.getProperty("os.arch") + "-" + Long.toHexString(sum.getValue());
      return new CLibrary(
          cache(installation).get(name, draft -> build(jar, installation.jdk(), draft)));
    }
  }

  /** It evicts nothing, since programs that {@code hawser cc} has linked name its folders. */
  static Cache cache(Installation installation) {
    return new Cache(installation.cache().resolve("c"), ChronoUnit.FOREVER.getDuration());
  }

  Path headers() {
    return folder.resolve("include");
  }

  List<Path> standIns() {
    return SERVED.stream().map(name -> folder.resolve(STAND_IN + name)).toList();
  }

  private static void build(ZipFile jar, Path jdk, Path draft) throws IOException {
    CBuild build = new CBuild(draft.resolveSibling(""));
    List<String> words = build.unpack(SOURCES, jar, jdk);
    Path headers = Files.createDirectories(new CLibrary(draft).headers());
    for (String header : List.of("mpi.h", "mpi-ext.h")) {
      Files.copy(draft.resolveSibling(header), headers.resolve(header));
    }
    // To optimize the many entry points would take several times as long, and save a call nothing.
    words.remove(ENTRY_POINTS);
    build.compile(List.of(ENTRY_POINTS), "-std=gnu11", "-fPIC", "-c");
    build.compile(List.of("front.c"), "-std=gnu11", "-fPIC", "-c");
    words.addAll(List.of("tables.o", "-O2", "-fopenmp-simd", "-pthread", "-ldl", "-lm"));
    String library = draft.resolve(NAME).toString();
    link(build, library, NAME, words);
    for (String name : SERVED) {
      List<String> inputs = List.of("front.o", library, "-Wl,-rpath,$ORIGIN");
      link(build, draft.resolve(STAND_IN + name).toString(), name, inputs);
    }
  }

  private static void link(CBuild build, String file, String soname, List<String> inputs)
      throws IOException {
    build.compile(inputs, "-std=gnu11", "-fPIC", "-shared", "-o", file, "-Wl,-soname," + soname);
  }
}
