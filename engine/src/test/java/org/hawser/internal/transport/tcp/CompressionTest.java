package org.hawser.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hawser.internal.transport.tcp.CabledPair.KEYS;
import static org.hawser.internal.transport.tcp.CabledPair.MILLI;
import static org.hawser.internal.transport.tcp.CabledPair.NOISE;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.LinkCounts;
import org.hawser.internal.transport.compress.Codecs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a link compresses. All times are simulated. */
class CompressionTest {
  private static final int BYTES = 8 << 20;

  @ParameterizedTest(name = "{0} at {1} Mbit/s")
  @CsvSource({"AUTO, 100, true", "AUTO, 10000, false", "ON, 10000, true", "OFF, 100, false"})
  void keysAreCompressedWhereThatPaysAndNoiseNever(Compression mode, int megabits, boolean saves) {
    CabledPair pair = new CabledPair(mode, new Cable(megabits, 20));
    pair.low.send(NOISE, BYTES);
    pair.deliver();
    assertThat(pair.low.link.counts().getFirst().bytesSaved()).isZero();

    pair.low.send(KEYS, BYTES);
    pair.deliver();
    LinkCounts counts = pair.low.link.counts().getFirst();
    assertThat(counts.bytesSaved()).isBetween(saves ? BYTES / 2L : 0, saves ? BYTES : 0L);
    assertThat(counts.bytesSent() + counts.bytesSaved()).isBetween(2L * BYTES, 2L * BYTES + 20_000);
  }

  @Test
  void acknowledgementsThatQueueBehindDataDoNotMakeASlowLinkLookFast() {
    CabledPair pair = new CabledPair(Compression.AUTO, new Cable(100, 20));
    for (int exchange = 1; exchange <= 3; exchange++) {
      pair.low.send(KEYS, BYTES);
      pair.high.send(KEYS, BYTES);
      pair.deliver();
      pair.runFor(100 * MILLI);
      assertThat(pair.low.link.counts().getFirst().bytesSent())
          .isLessThan(BYTES / 3L * exchange + (3 << 20));
    }
  }

  @Test
  void processesThatComputeDoNotMakeAFastLinkLookSlow() {
    CabledPair pair = new CabledPair(Compression.AUTO, new Cable(10_000, 20));
    for (int step = 0; step < 50; step++) {
      pair.low.send(KEYS, 100_000);
      pair.runUntil(pair.low::hasSentAll);
      (step % 2 == 0 ? pair.low : pair.high).computesUntil = pair.now + 12 * MILLI;
      pair.runFor(20 * MILLI);
    }
    assertThat(pair.high.awaited()).isZero();
    assertThat(pair.low.link.counts().getFirst().bytesSaved()).isZero();
  }

  @Test
  void aFalseLengthOrDamageIsRefused() throws ProtocolException {
    PacketCompressor compressor = new PacketCompressor(new Codecs(Packet.MAX_PAYLOAD_BYTES));
    Packet good = new Packet(Packet.MAX_BYTES).start(Packet.DATA, 1, 20_000);
    good.frame().fill(KEYS, 0, Layout.CONTIGUOUS, 0);
    assertThat(compressor.compress(good, 80)).isGreaterThan(10_000);
    assertThat(compressor.expand(good).payloadBytes()).isEqualTo(20_000);

    Packet bad = new Packet(Packet.MAX_BYTES);
    long sequence = 1;
    for (int length : new int[] {-1, 0, 19_000, 21_000, Integer.MAX_VALUE}) {
      bad.copy(good, good.size()).setSequence(sequence++);
      ByteBuffer payload = bad.payload();
      payload.putInt(payload.limit() - Integer.BYTES, length);
      assertThatThrownBy(() -> compressor.expand(bad))
          .hasMessageContaining("compressed frame is corrupt");
    }
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1000; i++) {
      bad.copy(good, good.size()).setSequence(sequence++);
      bad.setPayloadBytes(random.nextInt(good.payloadBytes()));
      assertThatThrownBy(() -> compressor.expand(bad)).isInstanceOf(ProtocolException.class);
    }
  }
}
