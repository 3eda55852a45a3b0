package org.hawser.internal.runtime.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.cache.Cache;
import org.jspecify.annotations.Nullable;

/**
 * Keeps compiled source programs in the user's cache. An index, named after the main file and the
 * compiler's settings, lists the sources that the last compilation read. The jar is named after
 * their content, so it never changes under a running job.
 */
final class SourceCache {
  record Compiled(String mainClass, Path jar) {}

  /** A class path with more files than this is not worth examining: compiling is quicker. */
  private static final int MAX_EXAMINED_FILES = 5_000;

  /** Without a cache to write to, as in some containers, a folder that lasts for this run. */
  private static @Nullable Path temporary;

  private final Installation installation;

  SourceCache(Installation installation) {
    this.installation = installation;
  }

  Compiled compile(Path file, ClassPath userClassPath, List<String> options)
      throws IOException, UsageException {
    Cache cache = new Cache(folder(installation));
    String settings =
        String.join(
            "\n",
            file.toString(),
            Runtime.version().toString(),
            installation.classPath(),
            options.toString(),
            fingerprint(userClassPath));
    String index = hash(settings, Map.of()) + ".index";
    Compiled cached = lookUp(cache, index, settings);
    if (cached != null) {
      return cached;
    }
    SourceCompiler.Result result = compileInEitherDialect(file, userClassPath, options);
    String name = hash(settings, result.sources()) + ".jar";
    Path jar = cache.get(name, draft -> Files.write(draft, result.jar()));
    List<String> lines = new ArrayList<>(List.of(result.mainClass()));
    result.sources().keySet().forEach(source -> lines.add(source.toString()));
    cache.write(index, String.join("\n", lines));
    if (!jar.startsWith(installation.cache())) {
      Stream.of(cache.folder().toFile().listFiles()).forEach(File::deleteOnExit);
    }
    return new Compiled(result.mainClass(), jar);
  }

  private SourceCompiler.Result compileInEitherDialect(
      Path file, ClassPath user, List<String> options) throws IOException, UsageException {
    try {
      ClassPath whole = installation.compilersPath(false).plus(user.entries());
      return SourceCompiler.compile(file, whole, options);
    } catch (UsageException e) {
      // A program written for MPJ Express may import both mpi.* and java.io.*.
      String messages = String.valueOf(e.getMessage());
      if (!messages.contains("mpi.File") || !messages.contains("java.io.File")) {
        throw e;
      }
      ClassPath withoutFile = installation.compilersPath(true).plus(user.entries());
      return SourceCompiler.compile(file, withoutFile, options);
    }
  }

  private static synchronized Path folder(Installation installation) throws IOException {
    Path folder = installation.cache().resolve("programs");
    if (folder.toFile().mkdirs() || (Files.isDirectory(folder) && Files.isWritable(folder))) {
      return folder;
    } else if (temporary == null) {
      temporary = Files.createTempDirectory("hawser-programs");
      temporary.toFile().deleteOnExit();
    }
    return temporary;
  }

  private static @Nullable Compiled lookUp(Cache cache, String index, String settings) {
    try {
      List<String> lines =
          cache.use(index) ? Files.readAllLines(cache.folder().resolve(index)) : List.of();
      if (lines.isEmpty()) {
        return null;
      }
      Map<Path, byte[]> sources = new LinkedHashMap<>();
      for (String line : lines.subList(1, lines.size())) {
        sources.put(Path.of(line), Files.readAllBytes(Path.of(line)));
      }
      String jar = hash(settings, sources) + ".jar";
      return cache.use(jar) ? new Compiled(lines.getFirst(), cache.folder().resolve(jar)) : null;
    } catch (IOException e) {
      return null; // One of the sources has gone.
    }
  }

  /** The name of a cache's entry for what is made from these jars or folders as they are now. */
  static String nameAfter(List<Path> inputs) throws IOException {
    return hash(fingerprint(new ClassPath(inputs)), Map.of());
  }

  /** Changes when a class on the path does, whose constants the compiler may have copied. */
  private static String fingerprint(ClassPath classPath) throws IOException {
    StringBuilder text = new StringBuilder(classPath.toString());
    for (Path entry : classPath.entries()) {
      if (!Files.exists(entry)) {
        continue;
      }
      List<Path> files;
      try (Stream<Path> tree = Files.walk(entry, FileVisitOption.FOLLOW_LINKS)) {
        files = tree.limit(MAX_EXAMINED_FILES).sorted().toList();
      } catch (UncheckedIOException e) {
        return Instant.now().toString();
      }
      if (files.size() == MAX_EXAMINED_FILES) {
        return Instant.now().toString();
      }
      for (Path file : files) {
        if (file.toString().endsWith(".class") || (file.equals(entry) && files.size() == 1)) {
          text.append(file).append(Files.size(file)).append(Files.getLastModifiedTime(file));
        }
      }
    }
    return text.toString();
  }

  private static String hash(String settings, Map<Path, byte[]> sources) {
    MessageDigest digest = Cache.sha256();
    digest.update(settings.getBytes(UTF_8));
    for (Map.Entry<Path, byte[]> source : sources.entrySet()) {
      digest.update(("\0" + source.getKey() + "\0" + source.getValue().length).getBytes(UTF_8));
      digest.update(source.getValue());
    }
    return HexFormat.of().formatHex(digest.digest(), 0, 16);
  }
}
