package org.hawser.internal.replication.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.hawser.internal.replication.journal.JournalMemory;
import org.junit.jupiter.api.Test;

class EngineJournalCarrierTest {
  @Test
  void aCopyGetsTheRecordsOfALeaderThatHeardOfItsLossFromTheLauncherFirst() {
    JournalMemory memory = new JournalMemory(ByteBuffer.allocate(JournalMemory.BYTES));
    EngineJournalCarrier carrier = new EngineJournalCarrier(memory, null);
    memory.set(JournalMemory.OWN_HEAD, 32);
    memory.commit(JournalMemory.LAUNCHER, JournalMemory.NO_TWIN);
    assertThat(carrier.takeUnsent(carrier.unsentFrom())).isEmpty();

    memory.commit(JournalMemory.LAUNCHER, 32);
    carrier.enter(true);
    memory.set(JournalMemory.OWN_HEAD, 64);
    assertThat(carrier.hasUnsent()).isTrue();
    assertThat(carrier.unsentFrom()).isEqualTo(32);
  }
}
