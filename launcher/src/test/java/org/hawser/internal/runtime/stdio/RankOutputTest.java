package org.hawser.internal.runtime.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.runtime.stdio.TwinMerge.BRIEF_NANOS;
import static org.hawser.internal.runtime.stdio.TwinMerge.LASTING_NANOS;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankOutputTest {
  @TempDir Path spool;
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
  private RankOutput output;
  private long skippedNanos;

  private void start(int replicas) {
    shown.reset();
    LineSink sink = new LineSink(Channels.newChannel(shown), Duration.ZERO, _ -> {});
    output = new RankOutput(replicas, sink.writer(""), spool, null);
  }

  private void print(int replica, String text) throws Exception {
    output.accept(output.sourceOf(replica), ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  private void end(int replica, OutputEnd how) throws Exception {
    output.end(output.sourceOf(replica), how);
  }

  private void letPromptsShow() throws Exception {
    letPass(RankOutput.PROMPT_DELAY_NANOS);
  }

  private void letPass(long nanos) throws Exception {
    output.onTime(System.nanoTime() + skippedNanos);
    skippedNanos += nanos;
    output.onTime(System.nanoTime() + skippedNanos);
  }

  private String shown() {
    return shown.toString(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aLineIsShownWhenItIsWholeAndBothTwinsHavePrintedIt(int first) throws Exception {
    start(2);
    print(first, "a\nb\n");
    letPass(10 * LASTING_NANOS);
    assertThat(shown()).isEmpty();
    print(1 - first, "a\nb");
    assertThat(shown()).isEqualTo("a\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void lastWordsCostNoLineWhetherTheyComeEarlyOrLate(int victim) throws Exception {
    for (String ahead : new String[] {"", "r2\n", "r2\n#\nr4\nr5\n"}) {
      start(3);
      String text = "r1\nr2\n#\nr4\nr5\nr6\n";
      for (int replica = 0; replica < 3; replica++) {
        print(replica, "r1\n" + (replica == victim ? "ruin\n#\ngiving up\n" : ahead));
      }
      letPass(LASTING_NANOS);
      letPass(LASTING_NANOS);
      end(victim, OutputEnd.SUPERSEDED);
      for (int replica = 0; replica < 3; replica++) {
        print(replica, text.substring(3 + ahead.length()));
      }
      assertThat(shown()).isEqualTo(text);
    }
  }

  @Test
  void aFailingLeadersUsualFarewellIsNoAgreement() throws Exception {
    start(2);
    print(0, "error\nlog closed\n");
    print(1, "r1\nr2\nlog closed\n");
    letPass(2 * BRIEF_NANOS);
    end(0, OutputEnd.SUPERSEDED);
    assertThat(shown()).isEqualTo("r1\nr2\nlog closed\n");
  }

  @Test
  void twinsThatFailAlikeSayItOnce() throws Exception {
    start(3);
    for (int replica : new int[] {2, 0, 1}) {
      print(replica, "r1\nprocess " + replica + " gives up");
      end(replica, replica == 1 ? OutputEnd.PARTIAL : OutputEnd.SUPERSEDED);
    }
    assertThat(shown()).isEqualTo("r1\nprocess 1 gives up");
  }

  @Test
  void aDifferingLineIsShownWholeSoonAfterTheTwinsAgreeAgain() throws Exception {
    start(2);
    print(0, "took ");
    print(1, "took ");
    print(0, "9 ms\n");
    print(1, "1234 ms\n");
    letPass(BRIEF_NANOS);
    assertThat(shown()).isEmpty();
    print(0, "name? ");
    print(1, "name? ");
    letPass(BRIEF_NANOS);
    assertThat(shown()).isEqualTo("took 9 ms\nname? ");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aLineThatOneTwinAddsShiftsNothingAtALaterLoss(int adder) throws Exception {
    start(2);
    print(adder, "remark\n");
    print(0, "r1\nr2\n");
    print(1, "r1\nr2\nr3\n");
    letPass(adder == 0 ? BRIEF_NANOS : LASTING_NANOS);
    end(0, OutputEnd.SUPERSEDED);
    assertThat(shown()).isEqualTo((adder == 0 ? "remark\n" : "") + "r1\nr2\nr3\n");
  }

  @Test
  void twinsThatAgreeOnNothingGoOnByLineNumber() throws Exception {
    start(2);
    print(0, "a1\na2\na3\n");
    print(1, "b1\nb2\n");
    letPass(LASTING_NANOS);
    assertThat(shown()).isEmpty();
    print(0, "a4\n");
    letPromptsShow();
    assertThat(shown()).isEqualTo("a1\na2\n");
    print(1, "b3\nb4\nb5\n");
    end(0, OutputEnd.SUPERSEDED);
    assertThat(shown()).isEqualTo("a1\na2\nb3\nb4\nb5\n");
  }

  @Test
  void differingPromptsAppearInTheEndAndAnHeirFinishesTheLine() throws Exception {
    start(2);
    print(0, "17> ");
    print(1, "4711> ");
    letPass(LASTING_NANOS);
    assertThat(shown()).isEqualTo("17> ");
    end(0, OutputEnd.SUPERSEDED);
    print(1, "hello\nnext\n");
    assertThat(shown()).isEqualTo("17> hello\nnext\n");
  }

  @Test
  void linesLongerThanMemoryMayDiffer() throws Exception {
    start(2);
    String line = "a".repeat(3 * Spool.MEMORY_BYTES) + "\n";
    print(0, line + "end\n");
    print(1, "b".repeat(2 * Spool.MEMORY_BYTES) + "\nend\n");
    end(0, OutputEnd.PARTIAL);
    end(1, OutputEnd.PARTIAL);
    assertThat(shown()).isEqualTo(line + "end\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aTwinThatRanTheWholeProgramHasTheLastWord(int whole) throws Exception {
    start(2);
    print(1 - whole, "r1\nnothing\nto\ndo\n");
    end(1 - whole, OutputEnd.PARTIAL);
    print(whole, "r1\nr2");
    end(whole, OutputEnd.COMPLETE);
    assertThat(shown()).isEqualTo("r1\nr2");
  }

  @Test
  void aTwinThatEndedEarlyDoesNotSilenceTheOther() throws Exception {
    start(2);
    end(1, OutputEnd.PARTIAL);
    print(0, "r1\n");
    letPass(LASTING_NANOS);
    assertThat(shown()).isEqualTo("r1\n");
  }

  @Test
  void whenAJobIsCutShortTheFurthestReplicaIsShown() throws Exception {
    start(3);
    print(2, "a\n");
    print(1, "a\nb\nc");
    print(0, "a\nb\n");
    for (int replica = 0; replica < 3; replica++) {
      end(replica, OutputEnd.PARTIAL);
    }
    assertThat(shown()).isEqualTo("a\nb\nc");
  }

  @Test
  void anyOrderOfPiecesPromptsAndLastWordsGivesTheTextOnce() throws Exception {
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
        int replica = random.nextInt(1 + random.nextInt(replicas)); // Followers tend to lag.
        if (printed[replica] == limits[replica]
            && limits[replica] < length
            && random.nextInt(4) > 0) {
          print(replica, "CRASH " + replica + "\n");
        } else if (printed[replica] == limits[replica]) {
          end(replica, limits[replica] == length ? OutputEnd.COMPLETE : OutputEnd.SUPERSEDED);
          printed[replica]++;
          running--;
        } else if (printed[replica] < limits[replica]) {
          int end = Math.min(limits[replica], printed[replica] + 1 + random.nextInt(length / 20));
          print(replica, text.substring(printed[replica], end));
          printed[replica] = end;
        }
        if (random.nextInt(5) == 0) {
          output.onTime(System.nanoTime() + RankOutput.PROMPT_DELAY_NANOS);
        }
      }
      assertThat(shown()).as("seed %d", seed).isEqualTo(text.toString());
    }
    assertThat(spool).isEmptyDirectory();
  }

  @Test
  void aCopyTakesOverWhereItsTwinStoodAnyNumberOfTimes() throws Exception {
    start(2);
    RankOutput.Source senior = output.sourceOf(0);
    end(1, OutputEnd.SUPERSEDED);
    StringBuilder text = new StringBuilder();
    for (int round = 0; round < 1000; round++) {
      output.accept(senior, ByteBuffer.wrap("round ".getBytes(UTF_8)));
      RankOutput.Source copy = output.fork(senior);
      output.accept(senior, ByteBuffer.wrap("ruin\n".getBytes(UTF_8)));
      output.end(senior, OutputEnd.SUPERSEDED);
      output.accept(copy, ByteBuffer.wrap((round + "\n").getBytes(UTF_8)));
      text.append("round ").append(round).append('\n');
      senior = copy;
    }
    output.end(senior, OutputEnd.COMPLETE);
    assertThat(shown()).isEqualTo(text.toString());
  }
}
