package org.hawser.internal.runtime.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The offsets are those of {@code pals_header_t} in Slurm's {@code apinfo.h}, on a 64-bit machine.
 */
class PalsTest {
  private static PmiJobLayout on(String... hosts) {
    int[] hostByRank = IntStream.range(0, hosts.length).toArray();
    return new PmiJobLayout(
        "job",
        0,
        PmiProtocol.CRAY,
        true,
        List.of(hosts),
        hostByRank,
        new int[hosts.length],
        1,
        hostByRank);
  }

  private static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  @Test
  void theProfilesAndAdaptersOfSlurmsStepAreKeptWithTheJobsNumbersForItsHosts() {
    byte[] plain = Pals.apinfo(on("a", "b", "c"), new byte[0]);
    byte[] slurms = Arrays.copyOf(plain, plain.length + 36 + 3 * 112);
    ByteBuffer step = view(slurms);
    step.putLong(24, plain.length).putInt(32, 1).putInt(plain.length, 4711);
    step.putLong(120, plain.length + 36L).putInt(128, 3);
    for (int host = 0; host < 3; host++) {
      int at = plain.length + 36 + host * 112;
      step.putInt(at, host).put(at + 8, (byte) ('a' + host));
    }

    ByteBuffer file = view(Pals.apinfo(on("c", "a"), slurms));
    assertThat(file.getInt(0)).isEqualTo(5);
    assertThat(file.getLong(8))
        .isEqualTo(file.capacity())
        .isEqualTo(160 + 36 + 12 + 2 * (12 + 68 + 112));
    assertThat(List.of(file.getLong(16), file.getLong(24), (long) file.getInt(32)))
        .containsExactly(36L, 160L, 1L);
    assertThat(file.getInt(160)).isEqualTo(4711);
    int adapters = (int) file.getLong(120);
    assertThat(file.getInt(128)).isEqualTo(2);
    assertThat(List.of(file.getInt(adapters), (int) file.get(adapters + 8)))
        .containsExactly(1, (int) 'a');
    assertThat(List.of(file.getInt(adapters + 112), (int) file.get(adapters + 120)))
        .containsExactly(0, (int) 'c');
  }
}
