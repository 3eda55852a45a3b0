package org.hawser.internal.runtime.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.remote.HostAccess;
import org.hawser.internal.wire.ControlMessage.Heartbeat;
import org.hawser.internal.wire.ControlMessage.Report;
import org.hawser.internal.wire.ControlMessage.Unreachable;
import org.junit.jupiter.api.Test;

/** Hosts a, b and c are hosts 0, 1 and 2. */
class SupervisorAcrossHostsTest {
  private final RecordedJob job = new RecordedJob();
  private JobShape shape;
  private Supervisor supervisor;

  private void start(int[] replicasByRank, int... hostByProcess) {
    shape = new JobShape(replicasByRank);
    List<HostAccess> hosts =
        Stream.of("a", "b", "c").map(name -> HostAccess.through("ssh", name, name)).toList();
    supervisor = job.supervise(shape, hosts, hostByProcess);
    for (int process : shape.processes()) {
      supervisor.onStart(process);
      supervisor.onHello(process);
    }
  }

  private void complain(int caller, int callee) {
    supervisor.onMessage(caller, new Unreachable(callee, "no answer"));
  }

  private void passHalfAMinute() {
    for (int tick = 0; tick < 300; tick++) {
      for (int process : shape.processes()) {
        if (job.isAnswering(process)) {
          supervisor.onMessage(process, new Heartbeat());
        }
      }
      supervisor.onTime(100);
    }
  }

  @Test
  void theHostThatMostReportsNameLosesItsReplicas() {
    start(new int[] {2, 2, 2}, 0, 1, 2, 1, 2, 0);
    complain(0, 1);
    complain(2, 5);
    passHalfAMinute();
    assertThat(job.killed).containsExactlyInAnyOrder(0, 5);
  }

  @Test
  void laterVictimsComeFromTheSameSide() {
    start(new int[] {2, 2}, 0, 1, 1, 0);
    complain(0, 1);
    passHalfAMinute();
    supervisor.onExit(1, 137);
    complain(2, 3);
    passHalfAMinute();
    assertThat(job.killed).containsExactlyInAnyOrder(1, 2);
    assertThat(job.notices)
        .containsExactly(
            "lost a replica: rank 1 replica 0 on b had no route to rank 0 replica 0 on a and was"
                + " given up (no answer); the job goes on");
  }

  @Test
  void theSideWithARanksOnlyReplicaStays() {
    start(new int[] {2, 1}, 0, 1, 1, 0);
    complain(2, 0);
    passHalfAMinute();
    assertThat(job.killed).containsExactly(0);
  }

  @Test
  void twoLastReplicasThatCannotMeetEndTheJob() {
    start(new int[] {1, 1}, 0, 1);
    complain(0, 1);
    passHalfAMinute();
    assertThat(supervisor.outcome())
        .isEqualTo(
            Outcome.failure("rank 0 on a cannot reach rank 1 on b (no answer); the job ends"));
  }

  @Test
  void aSilentHostIsLeftToItsOwnDeadline() {
    start(new int[] {2}, 0, 1);
    job.onSilentHosts.add(1);
    complain(0, 1);
    passHalfAMinute();
    assertThat(job.killed).isEmpty();
    supervisor.onHostLost(new int[] {1}, "was silent");
    assertThat(supervisor.outcome()).isNull();
    assertThat(job.notices).singleElement().asString().contains("host b was silent");
  }

  @Test
  void aHostThatTakesALastReplicaEndsTheJobWithOneMessage() {
    start(new int[] {2, 1}, 1, 1, 0, 0);
    supervisor.onHostLost(new int[] {0, 1}, "was silent");
    assertThat(job.notices).isEmpty();
    assertThat(supervisor.outcome())
        .isEqualTo(Outcome.failure("rank 1 on b was lost: host b was silent; the job ends"));
  }

  @Test
  void outputThatNoReplicaDeliveredWholeIsAFailure() {
    start(new int[] {2}, 0, 1);
    for (int process : shape.processes()) {
      supervisor.onMessage(process, new Report(new long[2], new long[2]));
      supervisor.onExit(process, 0);
    }
    assertThat(supervisor.processes().checkOutput(process -> process == 0)).isNull();
    assertThat(supervisor.processes().checkOutput(_ -> false).report())
        .contains("last output was lost");
  }
}
