package org.hawser.internal.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Files as they were at a checkpoint: for each its size, a space, its time in nanoseconds, a space,
 * its path and a zero. Each rank lists those that it had open, and the launcher those that the
 * program had written since the checkpoint before.
 */
final class FileList {
  static final String OPEN = ".open";
  static final String WRITTEN = "written";

  private FileList() {}

  static String lineOf(Path file, BasicFileAttributes now) {
    return now.size() + " " + now.lastModifiedTime().to(TimeUnit.NANOSECONDS) + " " + file + "\0";
  }

  /** Throws if one differs, unless the program itself {@code hasChanged} it. */
  static void check(Path list, Predicate<Path> hasChanged, boolean mustExist) throws IOException {
    for (String line : new String(Files.readAllBytes(list), UTF_8).split("\0", -1)) {
      // A name that is not text cannot be looked up from here.
      if (!line.isEmpty() && !line.contains("\uFFFD")) {
        Path file = Path.of(line.substring(line.indexOf('/')));
        if (hasChanged.test(file)) {
          continue;
        }
        if (!Files.exists(file)) {
          if (mustExist) {
            throw new IOException("the program had " + file + " open, which is missing");
          }
        } else if (!lineOf(file, Files.readAttributes(file, BasicFileAttributes.class))
            .equals(line + "\0")) {
          throw KeptChanges.changedByOthers(file);
        }
      }
    }
  }
}
