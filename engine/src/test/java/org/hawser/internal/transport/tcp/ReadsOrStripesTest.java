package org.hawser.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import org.hawser.internal.transport.RemoteReads.Fetch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadsOrStripesTest {
  private static final int BYTES = 4 << 20;

  private long nowNanos;
  private final ReadsOrStripes ways = new ReadsOrStripes(() -> nowNanos);

  @ParameterizedTest
  @CsvSource({"100, 60, true", "100, 95, false", "100, 200, false", "100, 10000, false"})
  void theQuickerWayTakesNearlyAllTheTime(long readMicros, long stripeMicros, boolean stripes) {
    receive(10, readMicros, stripeMicros);
    long start = nowNanos;
    int striped = receive(20_000, readMicros, stripeMicros);
    assertThat(striped > 10_000).isEqualTo(stripes);
    assertThat((nowNanos - start) / 1e3 / 20_000)
        .isLessThan(1.02 * (stripes ? stripeMicros : readMicros));
  }

  @Test
  void itFollowsAChangeOfTheNetwork() {
    receive(100, 100, 200);
    receive(1000, 100, 50);
    assertThat(receive(100, 100, 50)).isGreaterThan(95);
    receive(20, 100, 400);
    assertThat(receive(100, 100, 400)).isLessThan(5);
  }

  /** Returns how many were striped. */
  private int receive(int count, long readMicros, long stripeMicros) {
    int striped = 0;
    for (int i = 0; i < count; i++) {
      if (ways.choosesStripes(BYTES)) {
        striped++;
        nowNanos += 1000 * stripeMicros;
        ways.onDelivered(BYTES);
      } else {
        Fetch fetch = ways.timed(new Done(), BYTES);
        nowNanos += 1000 * readMicros;
        assertThat(fetch.advance()).isEqualTo(Fetch.State.DONE);
      }
    }
    return striped;
  }

  private static final class Done implements Fetch {
    @Override
    public State advance() {
      return State.DONE;
    }

    @Override
    public void cancel() {}
  }
}
