package org.hawser.internal.runtime.stdio;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.spec.StreamSpec;

/** Makes sure, before a job starts, that it can write to the places that its options name. */
public final class OutputFiles {
  private OutputFiles() {}

  public static void prepare(StreamSpec streams) throws UsageException {
    if (streams.directory() != null) {
      checkDirectory(streams.directory());
    }
    if (streams.events() != null) {
      check(streams.events(), "--events", true);
    }
    if (streams.trace() != null) {
      // A pipe that nobody reads would hold up the job's end.
      check(streams.trace(), "--trace", false);
    }
  }

  /** It is made only when a job starts, so that one that never does leaves none. */
  public static void checkDirectory(Path given) throws UsageException {
    Path nearest = given.toAbsolutePath();
    while (nearest.getParent() != null && !Files.exists(nearest, LinkOption.NOFOLLOW_LINKS)) {
      nearest = nearest.getParent();
    }
    if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
      throw new UsageException("--output-dir: cannot write to a directory " + given);
    }
  }

  /**
   * Removes what ranks have written to {@code directory}, and then that, if nothing else is in it.
   */
  public static void clear(Path directory) throws IOException {
    for (String name : requireNonNullElse(directory.toFile().list(), new String[0])) {
      if (name.matches("rank\\.\\d+\\.(out|err)")) {
        Files.delete(directory.resolve(name));
      }
    }
    var _ = Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS) && directory.toFile().delete();
  }

  private static void check(Path given, String flag, boolean mayBePipe) throws UsageException {
    Path file = given.toAbsolutePath();
    Path folder = file.getParent();
    if (folder == null
        || Files.isDirectory(file)
        || !Files.isDirectory(folder)
        || (!mayBePipe && Files.exists(file) && !Files.isRegularFile(file))
        || !Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new UsageException(flag + ": cannot write to a file " + given);
    }
  }
}
