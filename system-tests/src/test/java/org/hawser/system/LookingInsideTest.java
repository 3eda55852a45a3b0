package org.hawser.system;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hawser.system.programs.Stuck;
import org.hawser.system.programs.Stuck.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code hawser status}, {@code --timeout}, {@code --events} and {@code --debug}. */
class LookingInsideTest {
  @TempDir Path folder;

  @Test
  void statusAndEventsShowALiveJobAndItsLosses() throws Exception {
    Path events = folder.resolve("events");
    try (RunningJob job =
        Launch.run("-np 3 --replicas 2 --no-replace --events " + events)
            .program(Stuck.class, Kind.UNTIL_INPUT_ENDS)
            .start()) {
      job.await("every Init", () -> Files.exists(events) && count(events, "\"init\"") == 6);
      job.awaitProcess(1, 0).destroyForcibly();
      job.await("the loss", () -> count(events, "process-lost") == 1);
      job.await(
          "a settled status",
          () ->
              status(job).contains("rank 2: waiting in Finalize")
                  && status(job).contains("rank 1: waiting"));
      assertThat(status(job).replaceAll("java:\\d+", "java:N").lines().skip(1).map(String::strip))
          .containsExactly(
              "rank 0: running at Stuck.java:N",
              "rank 1: waiting in recv at Stuck.java:N, to receive from rank 0 with tag 0 on MPI_COMM_WORLD",
              "rank 2: waiting in Finalize at Stuck.java:N",
              "ranks 0,2, replica 0: live",
              "rank 1, replica 0: lost",
              "ranks 0-2, replica 1: live");
      job.finish().exited(0);
      assertThat(status(job)).isEmpty();
    }
    List<String> lines =
        Files.readAllLines(events).stream()
            .map(line -> line.replaceFirst("^\\{\"time\":\"[-:.\\dT]+Z\",", "{"))
            .map(line -> line.replaceFirst("\"pid\":\\d+", "PID"))
            .map(line -> line.replaceFirst("\"host\":\"[^\"]+\"", "HOST").replace('"', '\''))
            .toList();
    assertThat(lines)
        .hasSize(2 + 3 * 6)
        .startsWith("{'event':'job-start','format':1,'ranks':3,'processes':6}")
        .contains(
            "{'event':'process-start','rank':2,'replica':1,HOST,PID}",
            "{'event':'process-lost','rank':1,'replica':0,HOST,'exitCode':137,'cause':'was killed by SIGKILL'}",
            "{'event':'process-end','rank':1,'replica':1,HOST,'exitCode':0}")
        .endsWith("{'event':'job-end','exitCode':0}");
  }

  @Test
  void theTimeOutSaysWhatTheRanksWereDoing() throws Exception {
    Result result =
        Launch.timedOutAfterLines(
            1,
            seconds ->
                Launch.run("-np 2 --timeout " + seconds)
                    .program(Stuck.class, Kind.UNTIL_INPUT_ENDS));
    assertThat(result.err())
        .containsPattern("ran out of time after \\d+ s\n  rank 0: running at")
        .contains("\n  rank 1: waiting in recv at");
  }

  @Test
  void aPipeThatNobodyReadsHoldsUpNothing() throws Exception {
    Result result =
        Launch.shell("mkfifo pipe && $HAWSER run -np 1 --events pipe true").in(folder).finish();
    assertThat(result.complaint(0)).contains("nobody reads");
  }

  @Test
  void oneRankWaitsForADebugger() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    try (RunningJob job =
        Launch.run("-np 2 --debug 0:" + port).program(Stuck.class, Kind.UNTIL_INPUT_ENDS).start()) {
      job.await("the debugger's port", () -> greets(port));
      assertThat(job.finish().complaint(0))
          .contains("rank 0 waits for a debugger", "localhost:" + port);
    }
  }

  @Test
  void wrongUsesAreRefused() throws Exception {
    assertThat(Launch.run("-np 2 --debug 2 true").finish().complaint(2)).contains("a rank below 2");
    assertThat(Launch.run("-np 2 --debug 1 true").finish().complaint(2)).contains("is for Java");
    assertThat(Launch.run("--events /no/such/file true").finish().complaint(2))
        .contains("cannot write");
  }

  /** A debugger that hangs up lets the program go on. */
  private static boolean greets(int port) {
    byte[] greeting = "JDWP-Handshake".getBytes(US_ASCII);
    try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), port)) {
      debugger.getOutputStream().write(greeting);
      assertThat(debugger.getInputStream().readNBytes(greeting.length)).isEqualTo(greeting);
      return debugger.getInputStream().read() >= 0;
    } catch (IOException notYet) {
      return false;
    }
  }

  private static long count(Path file, String text) throws IOException {
    return Files.readAllLines(file).stream().filter(line -> line.contains(text)).count();
  }

  /** The part that is about one job, since others may run on this machine. */
  private static String status(RunningJob job) throws Exception {
    Launch status = Launch.shell("TMPDIR=" + job.temporaryFiles() + " $HAWSER status");
    for (String report : status.finish().clean().out().split("(?=job of launcher )", -1)) {
      if (report.startsWith(
          "job of launcher " + job.pid() + ": " + Stuck.class.getName() + ", 3 ranks")) {
        return report;
      }
    }
    return "";
  }
}
