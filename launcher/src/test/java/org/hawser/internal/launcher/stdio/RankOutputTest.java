package org.hawser.internal.launcher.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankOutputTest {
  @TempDir Path spool;
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
  private RankOutput output;

  private void start(int replicas) {
    shown.reset();
    LineSink sink = new LineSink(Channels.newChannel(shown), Duration.ZERO, _ -> {});
    output = new RankOutput(replicas, sink.writer(""), spool);
  }

  private void print(int replica, String text) throws Exception {
    output.accept(replica, ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  private void letPromptsShow() throws Exception {
    output.forwardPrompt(System.nanoTime() + RankOutput.PROMPT_DELAY_NANOS);
  }

  private String shown() {
    return shown.toString(UTF_8);
  }

  @Test
  void onlyTheHighestReplicaIsForwardedAndOnlyInWholeLines() throws Exception {
    start(2);
    print(0, "a\nb\n");
    assertThat(shown()).isEmpty();
    print(1, "a\nb");
    assertThat(shown()).isEqualTo("a\n");
  }

  @Test
  void aSuccessorGoesOnByLineNumberWhateverItsOwnLinesSaid() throws Exception {
    start(2);
    print(1, "took 9 ms\nhalf a li");
    print(0, "took 1234 ms\nthe whole line\n");
    output.end(1, OutputEnd.SUPERSEDED);
    assertThat(shown()).isEqualTo("took 9 ms\nthe whole line\n");
  }

  @Test
  void aSuccessorWhoseLineIsShorterThanThePartShownEndsIt() throws Exception {
    start(3);
    print(2, "a long prompt");
    letPromptsShow();
    output.end(2, OutputEnd.SUPERSEDED);
    print(1, "short\nnext\n");
    output.end(1, OutputEnd.SUPERSEDED);
    print(0, "short\nnext\nlast\n");
    assertThat(shown()).isEqualTo("a long prompt\nnext\nlast\n");
  }

  @Test
  void aCompleteSpeakerHasTheLastWord() throws Exception {
    start(2);
    print(0, "only the leader\nend");
    print(1, "end");
    output.end(1, OutputEnd.COMPLETE);
    output.end(0, OutputEnd.COMPLETE);
    assertThat(shown()).isEqualTo("end");
  }

  @Test
  void whenAJobIsCutShortTheFurthestReplicaIsShown() throws Exception {
    start(3);
    print(2, "a\n");
    print(1, "a\nb\nc");
    print(0, "a\nb\n");
    for (int replica = 0; replica < 3; replica++) {
      output.end(replica, OutputEnd.PARTIAL);
    }
    assertThat(shown()).isEqualTo("a\nb\nc");
  }

  @Test
  void anyOrderOfPiecesPromptsAndLossesGivesTheTextOnce() throws Exception {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      int length = seed % 30 == 0 ? 4 * Spool.MEMORY_BYTES : 300;
      StringBuilder text = new StringBuilder();
      int lineLength = 1 + random.nextInt(length / 3);
      while (text.length() < length) {
        text.append(random.nextInt(lineLength) == 0 ? '\n' : (char) ('a' + random.nextInt(26)));
      }
      int replicas = 1 + random.nextInt(4);
      start(replicas);
      int[] printed = new int[replicas];
      int[] limits = random.ints(replicas, 0, length).toArray();
      limits[random.nextInt(replicas)] = length;
      for (int running = replicas; running > 0; ) {
        int replica = random.nextInt(1 + random.nextInt(replicas)); // Speakers tend to lag.
        if (printed[replica] == limits[replica]) {
          output.end(
              replica, limits[replica] == length ? OutputEnd.COMPLETE : OutputEnd.SUPERSEDED);
          printed[replica]++;
          running--;
        } else if (printed[replica] < limits[replica]) {
          int end = Math.min(limits[replica], printed[replica] + 1 + random.nextInt(length / 20));
          print(replica, text.substring(printed[replica], end));
          printed[replica] = end;
        }
        if (random.nextInt(5) == 0) {
          letPromptsShow();
        }
      }
      assertThat(shown()).as("seed %d", seed).isEqualTo(text.toString());
    }
    assertThat(spool).isEmptyDirectory();
  }
}
