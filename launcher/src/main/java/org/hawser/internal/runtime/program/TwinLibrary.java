package org.hawser.internal.runtime.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipFile;
import org.hawser.internal.runtime.cache.Cache;
import org.jspecify.annotations.Nullable;

/**
 * The library that every process of a replicated rank preloads. The launcher's jar holds it as
 * built with Hawser, and its sources for a host on which that one does not load.
 */
public final class TwinLibrary {
  static final String NAME = "libhawser-twin.so";
  private static final String RESTORER = "hawser-restorer";
  private static final String RESTORER_SOURCE = "restorer.c";
  static final String IN_JAR = "org/hawser/internal/runtime/twin/";

  /** The loader splits {@code LD_PRELOAD} at the first two, and expands the third. */
  private static final String UNFIT = " :$";

  private TwinLibrary() {}

  /**
   * A path that {@code LD_PRELOAD} can hold, of a file that is known to load on this host. Throws,
   * in words for the user, if there can be none.
   */
  public static Path of(Installation installation) throws IOException {
    List<Path> temporary = new ArrayList<>(List.of(Path.of("/tmp"), Path.of("/var/tmp")));
    String preferred = System.getenv().getOrDefault("TMPDIR", "");
    if (!preferred.isEmpty()) {
      temporary.addFirst(Path.of(preferred).toAbsolutePath());
    }
    return of(installation, temporary);
  }

  /**
   * The program that starts a copy from an image. Throws, in words for the user, if none can be.
   */
  public static synchronized Path restorerOf(Installation installation) throws IOException {
    if (!System.getProperty("os.arch").equals("amd64")) {
      throw new IOException("a process can be copied only on x86-64");
    }
    Path entry = of(installation).resolveSibling("");
    return new Cache(entry.resolveSibling(""))
        .get(
            entry.getFileName() + "/" + RESTORER,
            draft -> {
              try (ZipFile zip =
                  new ZipFile(installation.library().resolve(Installation.LAUNCHER_JAR).toFile())) {
                CBuild build = new CBuild(draft.resolveSibling(""));
                var _ = build.unpack(IN_JAR, zip, installation.jdk());
                if (!draft.toFile().setExecutable(true)) {
                  build.compile(List.of(RESTORER_SOURCE), "@restorer-options", "-o", RESTORER);
                }
              }
            });
  }

  /** The temporary folders serve when the cache is read-only, noexec, or has an unfit name. */
  static synchronized Path of(Installation installation, List<Path> temporary) throws IOException {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new IOException("replicas need Linux");
    }
    String reason = null;
    for (int i = -1; i < temporary.size(); i++) {
      Path parent = i < 0 ? installation.cache() : temporary.get(i);
      if (parent.toString().chars().noneMatch(c -> UNFIT.indexOf(c) >= 0)) {
        try {
          return keepIn(i < 0 ? parent.resolve("twin") : privateFolderIn(parent), installation);
        } catch (IOException e) {
          reason = reason == null ? e.getMessage() : reason;
        }
      }
    }
    throw new IOException(
        "replicas need "
            + NAME
            + " on this host: "
            + (reason == null ? "set XDG_CACHE_HOME to a path without spaces or colons" : reason));
  }

  /** Whoever else could write there could run code as this user. */
  private static Path privateFolderIn(Path parent) throws IOException {
    Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    Path folder = parent.resolve("hawser.twin." + user);
    Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
    try {
      return Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(ownerOnly));
    } catch (FileAlreadyExistsException e) {
      if (user.equals(Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS))
          && ownerOnly.equals(Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS))) {
        return folder;
      }
      throw new IOException(folder + " is not this user's alone", e);
    }
  }

  /** Hosts that share a home may differ in processor or glibc, so each libc has its own copy. */
  private static Path keepIn(Path folder, Installation installation) throws IOException {
    Path jar = installation.library().resolve(Installation.LAUNCHER_JAR);
    String name = SourceCache.nameAfter(List.of(jar, libc())) + "/" + NAME;
    return new Cache(folder).get(name, draft -> make(jar, draft, installation));
  }

  private static void make(Path jar, Path draft, Installation installation) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      CBuild build = new CBuild(draft.resolveSibling(""));
      List<String> sources = build.unpack(IN_JAR, zip, installation.jdk());
      sources.remove(RESTORER_SOURCE);
      if (!Files.exists(draft) || whyNotLoaded(draft, installation) != null) {
        build.compile(sources, "@compiler-options", "-o", NAME);
        String complaint = whyNotLoaded(draft, installation);
        if (complaint != null) {
          throw new IOException("it does not load: " + complaint);
        }
      }
    }
  }

  private static Path libc() throws IOException {
    for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1)) {
      if (mapping.contains("/libc.so.") || mapping.contains("/libc-2.")) {
        return Path.of(mapping.substring(mapping.indexOf('/')));
      }
    }
    throw new IOException("it needs glibc");
  }

  /** The loader only warns of a preload that it cannot use, and the twins would run without it. */
  private static @Nullable String whyNotLoaded(Path library, Installation installation)
      throws IOException {
    // This option starts no JVM.
    ProcessBuilder builder = new ProcessBuilder(installation.java().toString(), "--full-version");
    builder.environment().put("LD_PRELOAD", library.toString());
    Process probe = builder.redirectErrorStream(true).start();
    String said = new String(probe.getInputStream().readAllBytes(), UTF_8);
    int code = probe.onExit().join().exitValue();
    return code == 0 && !said.contains(NAME) ? null : said.strip() + " (exit code " + code + ")";
  }
}
