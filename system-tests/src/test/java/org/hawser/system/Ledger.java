package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Two ranks of ledger.c in a folder, and what they must leave there. */
record Ledger(Path folder) {
  private static final int RANKS = 2;
  private static final int SLOTS = 64;

  /** Adds the program to a command. */
  Launch in(Launch launch) throws Exception {
    return launch.with("-np", RANKS, CPrograms.own("ledger")).in(folder);
  }

  /** Returns once the job has gone on, and so has written to each file. */
  static void awaitRounds(RunningJob job) throws Exception {
    job.awaitLines((int) job.out().lines().count() + 10);
  }

  Result finish(RunningJob job) throws Exception {
    stop();
    Result result = job.finish().exited(0);
    check(result);
    return result;
  }

  void stop() throws IOException {
    Files.createFile(folder.resolve("stop"));
  }

  /** The output must have each round from some round on, once. */
  void check(Result result) throws IOException {
    List<Long> rounds =
        result.lines().stream().filter(line -> line.matches("\\d+")).map(Long::valueOf).toList();
    long lastRound = rounds.getLast();
    assertThat(rounds)
        .isEqualTo(LongStream.rangeClosed(rounds.getFirst(), lastRound).boxed().toList());
    StringBuilder log = new StringBuilder();
    long[] table = new long[RANKS * SLOTS];
    for (int round = 0; round <= lastRound; round++) {
      log.append(round).append(' ').append(2 * round + 1).append('\n');
      table[round % SLOTS] += round;
      table[SLOTS + round % SLOTS] += round;
    }
    for (int rank = 0; rank < RANKS; rank++) {
      assertThat(folder.resolve("log" + rank)).content().isEqualTo(log.toString());
      assertThat(folder.resolve("latest" + rank)).hasContent("" + lastRound);
      assertThat(folder.resolve("draft" + rank)).doesNotExist();
    }
    byte[] bytes =
        Arrays.copyOf(Files.readAllBytes(folder.resolve("table")), table.length * Long.BYTES);
    assertThat(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer())
        .isEqualTo(LongBuffer.wrap(table));
  }
}
