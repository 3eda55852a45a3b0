package org.hawser.internal.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Tells by when a job had made its last change to a file, so that any later one is somebody else's.
 * Each host's ranks note their changes in a mapped file, as {@code struct activity} in {@code
 * undo.c} has it. That can be trusted only on the same host, until it boots again.
 */
final class LastChange {
  /** Made by the launcher once every process is known to have ended. */
  static final String ENDED = "ended";

  private static final int BOOT_ID_AT = 16;
  private static final long SECOND = 1_000_000_000;

  /** For clocks that differ, and for writes that reach a file server late. */
  private static final long SLACK_NANOS = 60 * SECOND;

  private LastChange() {}

  static long nanosIn(Path folder, long lingerMillis) throws IOException {
    Path activity = folder.resolve(CheckpointFolder.ACTIVITY);
    if (Files.exists(activity.resolve(ENDED))) {
      return timeOf(activity.resolve(ENDED));
    }
    String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
    boolean isLocal =
        List.of("ext4", "xfs", "btrfs", "zfs", "tmpfs", "overlay")
            .contains(Files.getFileStore(folder).type());
    long latest = 0;
    for (String host : requireNonNullElse(activity.toFile().list(), new String[0])) {
      byte[] noted = Files.readAllBytes(activity.resolve(host));
      if (!isLocal || !new String(noted, ISO_8859_1).startsWith(boot, BOOT_ID_AT)) {
        return timeOf(folder.resolve(CheckpointFolder.ALIVE))
            + lingerMillis * 1_000_000
            + SLACK_NANOS;
      }
      ByteBuffer words = ByteBuffer.wrap(noted).order(ByteOrder.nativeOrder());
      boolean wasUnderWay = words.getLong(Long.BYTES) != 0;
      latest = Math.max(latest, words.getLong(0) + (wasUnderWay ? SECOND : 0));
    }
    return latest;
  }

  private static long timeOf(Path file) throws IOException {
    return Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS);
  }
}
