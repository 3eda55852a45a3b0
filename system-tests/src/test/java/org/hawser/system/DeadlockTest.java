package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hawser.system.cluster.TestHosts;
import org.hawser.system.programs.Stuck;
import org.hawser.system.programs.Stuck.Kind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The jobs of a test run at once, since they spend their time waiting. */
class DeadlockTest {
  private static final String RING =
      """
      ranks 0-2: waiting in recv at Stuck.java:N, to receive from its rank + 1 with tag 7 on MPI_COMM_WORLD
      cycle: 0 -> 1 -> 2 -> 0, each waiting for the next
      """;

  private final List<RunningJob> jobs = new ArrayList<>();

  @AfterEach
  void endJobs() throws Exception {
    for (RunningJob job : jobs) {
      job.close();
    }
  }

  @Test
  void eachKindIsExplained() throws Exception {
    RunningJob receives = start("-np 3", Kind.RECEIVES);
    RunningJob sends = start("-np 2", Kind.LARGE_SENDS);
    RunningJob collectives = start("-np 2", Kind.COLLECTIVES);
    RunningJob finalized = start("-np 3", Kind.FINALIZED);
    RunningJob wrongTag = start("-np 2", Kind.WRONG_TAG);
    RunningJob threads = start("-np 1", Kind.THREADS);

    assertThat(explanation(receives)).isEqualTo(RING);
    assertThat(explanation(sends))
        .isEqualTo(
            """
            ranks 0-1: waiting in send at Stuck.java:N, to send to ranks 1, 0 respectively with tag 7 on MPI_COMM_WORLD
            cycle: 0 -> 1 -> 0, each waiting for the next
            a send waits for its receive if it is large, or if many are unreceived; post the receive first, or send and receive in one call
            """);
    assertThat(explanation(collectives))
        .isEqualTo(
            """
            rank 0: waiting in gather at Stuck.java:N, for rank 1 on solver
            rank 1: waiting in bcast at Stuck.java:N, for rank 0 on solver
            cycle: 0 -> 1 -> 0, each waiting for the next
            unlike collectives on solver: gather on rank 0; bcast on rank 1
            """);
    assertThat(explanation(finalized))
        .isEqualTo(
            """
            rank 0: waiting in Finalize at Stuck.java:N
            ranks 1-2: waiting in probe at Stuck.java:N, to receive from rank 0 with any tag on MPI_COMM_WORLD
            rank 0 has finalized, and will never answer
            """);
    assertThat(explanation(wrongTag))
        .contains(
            "ranks 0-1: waiting in waitAll at",
            "near miss: rank 0 has a message from rank 1 with tag 8 on MPI_COMM_WORLD, but waits for another tag; likewise rank 1");
    assertThat(explanation(threads)).contains("from rank 0 with tag 1", "from rank 0 with tag 2");
  }

  @Test
  void soIsOneWithReplicasAcrossHostsAfterAKill() throws Exception {
    try (TestHosts hosts = TestHosts.start("h1", "h2");
        RunningJob job =
            Launch.command(hosts.on("h1").toArray())
                .with(Launch.HAWSER, "run", "--launch-agent", hosts.launchAgent())
                .with("--host", "h1:2,h2:2", "-np", 3, "--replicas", 2)
                .program(Stuck.class, Kind.RECEIVES)
                .start()) {
      job.awaitProcess(1, 0).destroyForcibly();
      assertThat(explanation(job)).isEqualTo(RING);
    }
  }

  @Test
  void soIsOneUnderPlainJava() throws Exception {
    jobs.add(Launch.plainJava(List.of(), Stuck.class, Kind.RECEIVES).start());
    assertThat(explanation(jobs.getFirst())).contains("rank 0: waiting in recv at Stuck.java:N");
  }

  @Test
  void soIsOneInCButNotWhileAThreadHasYetToCall() throws Exception {
    Path program = CPrograms.own("stuck");
    jobs.add(Launch.run("-np 2").with(program).start());
    jobs.add(Launch.run("-np 2").with(program, "late").start());
    assertThat(explanation(jobs.getFirst()))
        .isEqualTo(
            "ranks 0-1: waiting in MPI_Recv, to receive from any rank with tag 7 on MPI_COMM_WORLD\n");
    jobs.getLast().finish().clean();
  }

  @Test
  void whateverMayStillSendIsRunning() throws Exception {
    for (Kind kind :
        List.of(
            Kind.SLEEP,
            Kind.THREAD,
            Kind.VIRTUAL_THREAD,
            Kind.SCHEDULED_TASK,
            Kind.DELAYED_FUTURE,
            Kind.TIMER,
            Kind.CHILD_PROCESS,
            Kind.CHANNEL,
            Kind.SIGNAL)) {
      start("-np 2", kind);
    }
    for (RunningJob job : jobs) {
      job.finish().clean();
    }
  }

  private RunningJob start(String options, Kind kind) throws Exception {
    jobs.add(Launch.run(options).program(Stuck.class, kind).start());
    return jobs.getLast();
  }

  private static String explanation(RunningJob job) throws Exception {
    String heading = "hawser: deadlock: no rank can ever proceed\n";
    String err = job.finish().exited(1).err();
    assertThat(err).contains(heading);
    return err.substring(err.indexOf(heading) + heading.length())
        .replaceAll("(?m)^  ", "")
        .replaceAll("java:\\d+", "java:N");
  }
}
