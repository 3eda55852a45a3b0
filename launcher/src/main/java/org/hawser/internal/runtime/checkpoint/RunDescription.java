package org.hawser.internal.runtime.checkpoint;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.shipping.Contents;
import org.jspecify.annotations.Nullable;

/**
 * Which job a folder's checkpoints are of.
 *
 * @param build tells the Hawser that has made them from all others
 * @param command the same for the same words in the same directory
 * @param classes a digest of the program's Java classes
 * @param title for the user
 * @param options words of {@code hawser run} that hold on unless {@code hawser resume} has others
 * @param lingerMillis how long its processes may outlive its launcher
 */
public record RunDescription(
    String build,
    String command,
    String classes,
    String title,
    int ranks,
    List<String> options,
    long lingerMillis) {
  /** Every version can read this number and {@code build}. The rest is for that build to read. */
  private static final int FORMAT = 1;

  /** Null if the folder holds no unfinished run. */
  public static @Nullable RunDescription in(Path folder) throws IOException {
    Path path = folder.resolve(CheckpointFolder.RUN);
    if (!Files.exists(path)) {
      return null;
    }
    CheckpointFolder.checkOwner(folder);
    SealedFile file = SealedFile.read(path);
    if (file.number("format") > FORMAT) {
      throw new IOException(folder + " was written by a later version of Hawser");
    }
    return new RunDescription(
        file.text("build"),
        file.text("command"),
        file.text("classes"),
        file.text("title"),
        (int) file.number("ranks"),
        file.all("option"),
        file.number("lingerMillis"));
  }

  /** A digest of the jars with which a launcher and its ranks talk. */
  public static String buildOf(Installation installation) throws IOException {
    return Contents.digestOfJoined(installation.rankJars());
  }

  /** The same job, as it is started now. */
  RunDescription goingOnAs(RunDescription now) {
    return new RunDescription(build, command, classes, title, ranks, now.options, now.lingerMillis);
  }

  void writeTo(Path folder) throws IOException {
    new SealedFile(folder.resolve(CheckpointFolder.RUN))
        .put("format", FORMAT)
        .put("build", build)
        .put("command", command)
        .put("classes", classes)
        .put("title", title)
        .put("ranks", ranks)
        .putAll("option", options)
        .put("lingerMillis", lingerMillis)
        .write();
  }
}
