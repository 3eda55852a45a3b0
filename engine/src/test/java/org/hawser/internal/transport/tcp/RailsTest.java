package org.hawser.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.transport.tcp.CabledPair.KEYS;
import static org.hawser.internal.transport.tcp.CabledPair.MILLI;
import static org.hawser.internal.transport.tcp.CabledPair.NOISE;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.hawser.internal.job.Compression;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A link over several networks. All times are simulated. */
@Tag("slow")
class RailsTest {
  private static final int MIB = 1 << 20;

  private Cable[] cables;
  private CabledPair pair;

  @ParameterizedTest(name = "{0} and {1} Mbit/s, {2} µs away")
  @CsvSource({"300, 100, 50", "100, 300, 50", "1000, 1000, 50", "10, 1000, 50", "300, 100, 3000"})
  void aLargeMessageGetsTheSumOfTheRails(int first, int second, int delayMicros) {
    start(new Cable(first, delayMicros), new Cable(second, delayMicros));
    assertThat(shareOfTheSum(16 * MIB))
        .as("knowing nothing")
        .isGreaterThan(first < 100 ? 0.4 : 0.9);
    assertThat(shareOfTheSum(16 * MIB)).isGreaterThan(0.96);
  }

  @Test
  void soDoesEachDirectionOfAnExchangeOverThreeRails() {
    start(new Cable(100, 50), new Cable(300, 50), new Cable(200, 50));
    for (double least : new double[] {0.85, 0.92}) {
      pair.high.send(NOISE, 16 * MIB);
      assertThat(shareOfTheSum(16 * MIB)).isGreaterThan(least);
    }
  }

  @Test
  void theSharesFollowAChangeOfSpeed() {
    start(new Cable(1000, 50), new Cable(20, 50));
    shareOfTheSum(16 * MIB);
    cables[0].megabits = 200;
    cables[1].megabits = 800;
    shareOfTheSum(200 * MIB);
    assertThat(shareOfTheSum(16 * MIB)).isGreaterThan(0.95);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void smallMessagesTakeTheQuickestRail(int quick) {
    start(new Cable(1000, quick == 0 ? 50 : 2000), new Cable(1000, quick == 1 ? 50 : 2000));
    for (int i = 0; i < 100; i++) {
      pair.low.send(NOISE, 8);
      assertThat(pair.deliver()).isLessThan(MILLI / 2);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aSilentRailIsLeftOutUntilItReturns(int lost) {
    start(new Cable(300, 50), new Cable(300, 50));
    pair.low.send(NOISE, 16 * MIB);
    pair.runFor(100 * MILLI);
    cables[lost].isDown = true;
    assertThat(pair.deliver()).isLessThan(1000 * MILLI);
    for (int i = 0; i < 50; i++) {
      pair.high.send(NOISE, 8);
      pair.runFor(100 * MILLI);
    }
    assertThat(shareOfTheSum(8 * MIB)).isBetween(0.45, 0.5);

    cables[lost].isDown = false;
    pair.runFor(100 * MILLI);
    assertThat(shareOfTheSum(32 * MIB)).isGreaterThan(0.9);
  }

  @Test
  void aPausedPeerIsNotSentAnythingTwice() {
    start(new Cable(300, 50), new Cable(100, 50));
    pair.high.computesUntil = pair.now + 2000 * MILLI;
    shareOfTheSum(8 * MIB);
    assertThat(pair.low.link.counts().getFirst().bytesSent()).isLessThan(8 * MIB + 50_000);
  }

  @Test
  void aGoodbyeWhoseAnswerIsLostIsAnsweredOnTheNextConnection() {
    start(new Cable(100, 5000));
    pair.low.send(NOISE, 1000);
    pair.runUntil(pair.low::hasSentAll);
    pair.low.link.sayGoodbye();
    pair.runFor(6 * MILLI);
    assertThat(pair.high.awaited()).isZero();
    cables[0].loseWhatIsUnderWay();
    assertThat(pair.runUntil(pair.low.link::isFlushed)).isGreaterThan(1000 * MILLI);
  }

  @Test
  void nothingIsLostDoubledOrReorderedWhateverFailsAndNoGoodbyeOvertakesData() {
    for (int seed = 0; seed < Integer.getInteger("rails.seeds", 25); seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      cables = new Cable[random.nextInt(2, 4)];
      Arrays.setAll(cables, _ -> new Cable(random.nextInt(20, 1000), random.nextInt(5000)));
      pair = new CabledPair(seed % 2 == 0 ? Compression.AUTO : Compression.ON, cables);
      for (int round = 0; round < 12; round++) {
        for (int message = random.nextInt(10); message >= 0; message--) {
          int bytes = 1 + random.nextInt(1 << random.nextInt(21));
          (random.nextBoolean() ? pair.low : pair.high)
              .send(random.nextBoolean() ? KEYS : NOISE, bytes);
        }
        pair.runFor(random.nextLong(MILLI << random.nextInt(11)));
        cables[random.nextInt(cables.length)].isDown = random.nextBoolean();
      }
      cables[random.nextInt(cables.length)].isDown = false;
      pair.deliver();

      pair.low.send(NOISE, 100_000);
      pair.runUntil(pair.low::hasSentAll);
      pair.low.link.sayGoodbye();
      pair.runUntil(pair.low.link::isFlushed);
      assertThat(pair.high.awaited()).as("seed " + seed).isZero();
    }
  }

  private void start(Cable... networks) {
    cables = networks;
    pair = new CabledPair(Compression.OFF, cables);
    pair.low.send(NOISE, 8);
    pair.runFor(100 * MILLI);
  }

  private double shareOfTheSum(int bytes) {
    pair.low.send(NOISE, bytes);
    return bytes * 8_000.0 / pair.deliver() / Arrays.stream(cables).mapToInt(c -> c.megabits).sum();
  }
}
