package org.hawser.internal.runtime.checkpoint;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.runtime.placement.ThisMachine;

/**
 * How the files were at a checkpoint that the program has changed since. {@code undo.c} keeps this
 * in {@code changes-EPOCH/SITE}, where each cut for a checkpoint begins an epoch. The site is
 * {@code shared}, or {@code on-HOST} for a host's own disks.
 *
 * <pre>
 * KEY     a symbolic link to "SIZE MODE TIME PATH", with the mode in octal and 0 for no file
 * KEY.N   block N of the content, if that has been overwritten; or the target of a link
 * </pre>
 *
 * Of what several epochs have kept, the earliest counts.
 */
final class KeptChanges {
  static final String SHARED = "shared";

  private static final long BLOCK_BYTES = 8 << 20;
  private static final int KIND = 0170000;
  private static final int REGULAR = 0100000;
  private static final int FOLDER = 0040000;
  private static final int LINK = 0120000;

  private record Former(long size, int mode, long nanos, Map<Long, Path> blocks) {
    int kind() {
      return mode & KIND;
    }
  }

  /** A folder comes before what it holds. */
  private final NavigableMap<Path, Former> byPath = new TreeMap<>();

  /** The {@code epochs} are folders, in order. */
  KeptChanges(List<Path> epochs, String site) throws IOException {
    Map<String, Map<Long, Path>> blocksByKey = new HashMap<>();
    for (Path epoch : epochs) {
      for (String name : requireNonNullElse(epoch.resolve(site).toFile().list(), new String[0])) {
        Path kept = epoch.resolve(site).resolve(name);
        String[] parts = name.split("\\.", -1);
        Map<Long, Path> blocks = blocksByKey.computeIfAbsent(parts[0], _ -> new HashMap<>());
        if (parts.length == 1) {
          add(kept, blocks);
        } else if (parts.length == 2) {
          blocks.putIfAbsent(Long.valueOf(parts[1]), kept);
        }
      }
    }
  }

  /** The path is not made text, which it may not be. */
  private void add(Path entry, Map<Long, Path> blocks) throws IOException {
    Path text = Files.readSymbolicLink(entry);
    String[] words = text.getName(0).toString().split(" ", -1);
    try {
      byPath.putIfAbsent(
          Path.of("/").resolve(text.subpath(1, text.getNameCount())),
          new Former(
              Long.parseLong(words[0]),
              Integer.parseInt(words[1], 8),
              Long.parseLong(words[2]),
              blocks));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException(entry + " is damaged", e);
    }
  }

  static String ownSite() throws IOException {
    return "on-" + ThisMachine.hostName();
  }

  static IOException changedByOthers(Path file) {
    return new IOException(file + " has been changed since by something else than the job");
  }

  Set<Path> paths() {
    return byPath.keySet();
  }

  /** Throws unless all can be put back. The job has changed nothing after {@code limitNanos}. */
  void check(long limitNanos) throws IOException {
    for (Map.Entry<Path, Former> each : byPath.entrySet()) {
      Path path = each.getKey();
      Former former = each.getValue();
      int kind = kindOf(path);
      if (kind != 0
          && kind != FOLDER
          && !isAsItWas(path, former)
          && Math.min(nanosOf(path, "lastModifiedTime"), nanosOf(path, "ctime")) > limitNanos) {
        throw changedByOthers(path);
      }
      for (long start = 0; start < former.size; start += BLOCK_BYTES) {
        long end = Math.min(former.size, start + BLOCK_BYTES);
        Path block = former.blocks.get(start / BLOCK_BYTES);
        if (block == null && (kind != REGULAR || Files.size(path) < end)) {
          throw changedByOthers(path);
        } else if (block != null && Files.size(block) < end - start) {
          throw new IOException(block + ", a part of " + path + ", is damaged");
        }
      }
    }
  }

  /** It may be done again after a crash. */
  void putBack() throws IOException {
    for (Map.Entry<Path, Former> each : byPath.descendingMap().entrySet()) {
      removeIfInTheWay(each.getKey(), each.getValue());
    }
    for (Map.Entry<Path, Former> each : byPath.entrySet()) {
      Path path = each.getKey();
      Former former = each.getValue();
      if (former.kind() == FOLDER) {
        Files.createDirectories(path);
      } else if (former.kind() == LINK && former.blocks.containsKey(0L)) {
        Files.createSymbolicLink(path, Path.of(Files.readString(former.blocks.get(0L))));
      } else if (former.kind() == REGULAR) {
        rewrite(path, former);
      }
    }
    for (Map.Entry<Path, Former> each : byPath.descendingMap().entrySet()) {
      int mode = each.getValue().mode;
      if ((each.getValue().kind() == FOLDER || each.getValue().kind() == REGULAR)
          && modeOf(each.getKey()) != mode) {
        Files.setAttribute(each.getKey(), "unix:mode", mode & ~KIND);
      }
    }
  }

  private static void removeIfInTheWay(Path path, Former former) throws IOException {
    int kind = kindOf(path);
    // The program may have made two names of one file, which were two files.
    boolean isJoined =
        kind == REGULAR
            && former.blocks.size() * BLOCK_BYTES >= former.size
            && (int) Files.getAttribute(path, "unix:nlink") > 1;
    if (kind != 0 && (kind != former.kind() || kind == LINK || isJoined)) {
      try {
        Files.delete(path);
      } catch (DirectoryNotEmptyException e) {
        // What it holds is not the job's.
      }
    }
  }

  private static void rewrite(Path path, Former former) throws IOException {
    if (former.blocks.isEmpty() && isAsItWas(path, former)) {
      return;
    }
    var _ = path.toFile().setWritable(true);
    try (FileChannel file =
        FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      for (Map.Entry<Long, Path> block : former.blocks.entrySet()) {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(block.getValue()));
        while (bytes.hasRemaining()) {
          file.write(bytes, block.getKey() * BLOCK_BYTES + bytes.position());
        }
      }
      file.truncate(former.size).force(false);
    }
    Files.setLastModifiedTime(path, FileTime.from(former.nanos, TimeUnit.NANOSECONDS));
  }

  private static boolean isAsItWas(Path path, Former former) throws IOException {
    return kindOf(path) == former.kind()
        && nanosOf(path, "lastModifiedTime") == former.nanos
        && (former.kind() != REGULAR || Files.size(path) == former.size);
  }

  private static int kindOf(Path path) throws IOException {
    return modeOf(path) & KIND;
  }

  /** 0 if there is no such file. */
  private static int modeOf(Path path) throws IOException {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS)
        ? (int) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS)
        : 0;
  }

  private static long nanosOf(Path path, String time) throws IOException {
    return ((FileTime) Files.getAttribute(path, "unix:" + time, LinkOption.NOFOLLOW_LINKS))
        .to(TimeUnit.NANOSECONDS);
  }
}
