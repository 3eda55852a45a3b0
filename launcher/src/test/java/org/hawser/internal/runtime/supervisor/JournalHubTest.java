package org.hawser.internal.runtime.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.replication.journal.JournalMemory;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.host.JournalUpdate.GiveUp;
import org.hawser.internal.runtime.host.JournalUpdate.Lead;
import org.hawser.internal.runtime.host.JournalUpdate.Progress;
import org.hawser.internal.runtime.host.JournalUpdate.Records;
import org.hawser.internal.runtime.host.JournalUpdate.Split;
import org.hawser.internal.runtime.host.JournalUpdate.Stale;
import org.hawser.internal.runtime.host.JournalUpdate.Waiting;
import org.junit.jupiter.api.Test;

/** Two ranks of three replicas: processes 0, 2 and 4 are twins. */
class JournalHubTest {
  private static final long TIMEOUT_MILLIS = 10_000;
  private static final Records RECORDS = new Records(0, new byte[64]);

  private final RecordedJob job = new RecordedJob();
  private final List<Map.Entry<Integer, JournalUpdate>> passed = job.passed;
  private final Supervisor supervisor;

  JournalHubTest() {
    JobShape shape = JobShape.uniform(2, 3);
    supervisor = job.supervise(shape);
    supervisor.begin(List.of());
    for (int process : shape.processes()) {
      supervisor.onStart(process);
    }
    passed.clear();
  }

  @Test
  void aLeadersRecordsGoToEachTwinAndCountOnceAllHoldThem() {
    supervisor.onJournal(0, RECORDS);
    supervisor.onJournal(2, new Progress(64, 64, 32));
    supervisor.onJournal(4, new Progress(64, 32, 32));
    assertThat(passed)
        .containsExactly(
            Map.entry(2, RECORDS),
            Map.entry(4, RECORDS),
            Map.entry(0, new Progress(0, 0, 0)),
            Map.entry(0, new Progress(64, 32, 32)));
  }

  @Test
  void anHeirHearsOfItsTwinsBeforeItLeadsAndALostLeaderIsNotHeard() {
    supervisor.onJournal(4, new Progress(64, 32, 0));
    passed.clear();
    supervisor.onExit(0, 137);
    supervisor.onJournal(0, RECORDS);
    supervisor.onExit(4, 137);
    long none = JournalMemory.NO_TWIN;
    assertThat(passed)
        .containsExactly(
            Map.entry(2, new Progress(64, 32, 0)),
            Map.entry(2, new Lead()),
            Map.entry(2, new Progress(none, none, none)),
            Map.entry(2, new Lead()));
  }

  @Test
  void theReasonOfAReplicaThatGivesUpIsShown() {
    supervisor.onJournal(2, new GiveUp("could not follow"));
    assertThat(job.killed).containsExactly(2);
    supervisor.onExit(2, 137);
    assertThat(job.notices)
        .containsExactly("lost a replica: rank 0 replica 1 could not follow; the job goes on");
  }

  @Test
  void theNeighboursOfALostWriterAreWarnedOnlyIfItsTwinsWriteElsewhere() {
    supervisor.onExit(4, 137);
    assertThat(passed).noneMatch(entry -> entry.getValue() instanceof Stale);
    supervisor.onJournal(2, new Split(1));
    supervisor.onExit(0, 137);
    assertThat(passed).contains(Map.entry(1, new Stale(1))).noneMatch(entry -> entry.getKey() == 3);
  }

  @Test
  void aStoppedLeaderIsGivenUpBeforeInitUnlessItsOutputIsHeldUp() {
    job.stopped.add(0);
    job.isBackedUp = true;
    keepWaiting(2, 0, 2 * TIMEOUT_MILLIS);
    job.isBackedUp = false;
    keepWaiting(2, 2 * TIMEOUT_MILLIS, 3 * TIMEOUT_MILLIS);
    assertThat(job.killed).isEmpty();
    keepWaiting(2, 3 * TIMEOUT_MILLIS, 3 * TIMEOUT_MILLIS + 500);
    assertThat(job.killed).containsExactly(0);
  }

  private void keepWaiting(int process, long fromMillis, long toMillis) {
    for (long millis = fromMillis; millis < toMillis; millis += 250) {
      supervisor.onTime(250);
      supervisor.onJournal(process, new Waiting(millis + 250, 0));
    }
  }
}
