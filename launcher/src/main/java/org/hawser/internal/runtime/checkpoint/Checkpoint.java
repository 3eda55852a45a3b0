package org.hawser.internal.runtime.checkpoint;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * What a launcher must know of a checkpoint, beside its images.
 *
 * @param number 0 for the job's beginning, which has no images
 */
public record Checkpoint(int number, List<RankImage> ranks, InputState input) {
  public static final Checkpoint BEGINNING =
      new Checkpoint(0, List.of(), new InputState(0, 0, false, false));

  private static final String MANIFEST = "manifest";

  /** {@code process} is the one that it was taken of. */
  public record RankImage(int process, long journalHead, long journalTail) {}

  /**
   * The job's standard input.
   *
   * @param usedBytes what rank 0 had read
   * @param keptBytes what the launcher had
   * @param hasMore whether more was waiting to be read
   */
  public record InputState(long usedBytes, long keptBytes, boolean hasEnded, boolean hasMore) {}

  /** Without the ending {@code .image} or {@code .open}. */
  public static String nameOf(int rank) {
    return "rank-" + rank;
  }

  static Checkpoint read(Path folder) throws IOException {
    SealedFile file = SealedFile.read(folder.resolve(MANIFEST));
    List<RankImage> ranks = new ArrayList<>();
    for (String line : file.all("rank")) {
      long[] words = Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
      ranks.add(new RankImage((int) words[0], words[1], words[2]));
    }
    if (sumOfLists(folder, ranks.size()) != file.number("lists")) {
      throw new IOException("the lists of files in " + folder + " are damaged");
    }
    return new Checkpoint(
        (int) file.number("number"),
        ranks,
        new InputState(
            file.number("inputUsed"),
            file.number("inputKept"),
            file.holds("inputEnded"),
            file.holds("inputHasMore")));
  }

  void writeTo(Path folder) throws IOException {
    new SealedFile(folder.resolve(MANIFEST))
        .put("number", number)
        .putAll(
            "rank",
            ranks.stream()
                .map(each -> each.process + " " + each.journalHead + " " + each.journalTail)
                .toList())
        .put("lists", sumOfLists(folder, ranks.size()))
        .put("inputUsed", input.usedBytes)
        .put("inputKept", input.keptBytes)
        .put("inputEnded", input.hasEnded)
        .put("inputHasMore", input.hasMore)
        .write();
  }

  private static long sumOfLists(Path folder, int ranks) throws IOException {
    CRC32C sum = new CRC32C();
    sum.update(Files.readAllBytes(folder.resolve(FileList.WRITTEN)));
    for (int rank = 0; rank < ranks; rank++) {
      sum.update(Files.readAllBytes(folder.resolve(nameOf(rank) + FileList.OPEN)));
    }
    return sum.getValue();
  }
}
