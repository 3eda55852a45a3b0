package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.hawser.system.programs.Traced;
import org.hawser.system.programs.Traced.Kind;
import org.hawser.system.time.Await;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --trace FILE.html}, as Chromium shows it. */
class TracePageTest {
  private static final String HOSTILE =
      "</script><!--<img src=x onerror=alert(1)>\"'\\${alert(2)}&lt;";

  @TempDir static Path folder;
  private static Browser browser;

  @BeforeAll
  static void startBrowser() throws Exception {
    browser = new Browser(folder);
  }

  @AfterAll
  static void closeBrowser() throws IOException {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void itShowsAKillWithWhatCameBeforeAndNamesStayText() throws Exception {
    Path page = folder.resolve("kill.html");
    Path go = folder.resolve("go");
    try (RunningJob job =
        Launch.run("-np 2 --replicate 1 --stats --trace " + page)
            .program(Traced.class, Kind.UNTIL_FILE, go, HOSTILE)
            .start()) {
      job.awaitLines(200);
      job.awaitProcess(1, 0).destroyForcibly();
      job.await("the loss", () -> job.err().contains("lost a replica"));
      job.awaitLines((int) job.out().lines().count() + 20);
      Files.createFile(go);
      assertThat(job.finish().exited(0).err())
          .contains("failovers: 1", "rank 1 went on without replica 0, which was killed");
    }
    open(page);
    assertThat(browser.text("h1")).endsWith(HOSTILE);
    assertThat(browser.evaluate("document.scripts.length + document.images.length")).isEqualTo("3");
    assertThat(browser.text("#losses"))
        .endsWith("rank 1 replica 0 was killed by SIGKILL; replica 1 went on");
    assertThat(browser.evaluate("readTrace().then(trace => trace.processes[1].arrows.size > 0)"))
        .as("the victim's messages")
        .isEqualTo("true");

    String whole = browser.text("#status");
    browser.mouse("mousePressed", "#losses button", 0.5, 9, ",'button':'left','clickCount':1");
    browser.mouse("mouseReleased", "#losses button", 0.5, 9, ",'button':'left','clickCount':1");
    assertThat(browser.text("#status")).isNotEqualTo(whole);
    assertThat(pixelsOf("217,43,43")).as("the cross").isPositive();
    browser.evaluate("document.getElementById('arrows').click()");
    assertThat(tipAt("#rows", 0.99, 87)).contains("rank 1 replica 0 was killed by SIGKILL");
    browser.evaluate("document.getElementById('arrows').click()");
    assertThat(tipAt("#matrix", 0.6, 60)).contains("rank 0 to rank 1", "messages");

    // From the start of the first message to its end, so that it crosses the middle.
    browser.evaluate(
        "readTrace().then(({processes: [, {arrows}]}) =>"
            + " location.hash = `${arrows.sent[0] / 1e9}-${arrows.received[0] / 1e9}`)");
    List<String> tips = new ArrayList<>();
    for (int down = 56; down < 76; down += 3) {
      tips.add(tipAt("#rows", 0.55, down));
    }
    assertThat(tips).anyMatch(tip -> tip.contains("tag 7 on " + HOSTILE));
    assertThat(browser.incidents()).isEmpty();
  }

  @Test
  void itShowsACopyFromItsOwnStartAndTheCheckpoints(@TempDir Path work) throws Exception {
    Path page = work.resolve("copy.html");
    JobEvents events = new JobEvents(work);
    Ledger ledger = new Ledger(work);
    Launch launch =
        Launch.run("--replicas 2 --checkpoint saved --checkpoint-every 0.5")
            .with("--events", events.file, "--trace", page);
    try (RunningJob job = ledger.in(launch).start()) {
      events.await(job, "checkpoint", 1);
      assertThat(events.killTwinsInTurn(job, 0, 1)).isOne();
      ledger.finish(job);
    }
    open(page);

    assertThat(browser.text("#losses")).endsWith("replica 1 went on");
    assertThat(browser.text("#recoveries"))
        .contains("rank 0 replica 0 was replaced", "◆ " + events.of("checkpoint").size());
    assertThat(
            browser.evaluate(
                "readTrace().then(({processes: [lost, , copy]}) => copy.from > lost.ended)"))
        .isEqualTo("true");
    assertThat(browser.incidents()).isEmpty();
  }

  @Test
  void aMillionEventsAreAllThereAndZoomDownToSingleCalls() throws Exception {
    Path page = folder.resolve("million.html");
    Launch.run("-np 2 --trace " + page)
        .program(Traced.class, Kind.PING_PONG, 125_000)
        .finish()
        .clean();
    assertThat(Files.size(page)).isLessThan(5 << 20);
    open(page);
    assertThat(browser.text("#status"))
        .contains("500,002 calls, 250,000 messages", "Zoom in for arrows");
    assertThat(browser.text("#calls")).contains("send\t250,000", "recv\t250,000");
    assertThat(pixelsOf("127,178,232")).as("receives").isPositive();

    browser.mouse("mouseWheel", "#rows", 0.5, 40, ",'deltaX':0,'deltaY':-6000");
    awaitStatus("200 ns in view");
    assertThat(browser.text("#status")).containsPattern(": \\d calls?,").doesNotContain("Zoom in");
    browser.evaluate("document.getElementById('all').click()");
    assertThat(browser.text("#status")).contains("500,002 calls");
    assertThat(browser.incidents()).isEmpty();
  }

  @Test
  void theTraceForPerfettoIsJsonWhateverTheNames() throws Exception {
    Path file = folder.resolve("trace.json");
    Launch.run("-np 2 --trace " + file)
        .program(Traced.class, Kind.UNTIL_FILE, folder, HOSTILE)
        .finish()
        .clean();
    String json =
        "JSON.parse(atob('" + Base64.getEncoder().encodeToString(Files.readAllBytes(file)) + "'))";
    assertThat(browser.evaluate(json + ".traceEvents.find(each => each.flow_in).args.communicator"))
        .isEqualTo(HOSTILE);
  }

  private static void open(Path page) throws Exception {
    browser.open(page);
    awaitStatus("in view");
  }

  private static void awaitStatus(String part) throws Exception {
    Await.until(
        "the status " + part,
        () -> {
          assertThat(browser.text("h1")).doesNotContain("cannot be read");
          assertThat(browser.incidents()).isEmpty();
          return browser.text("#status").contains(part);
        });
  }

  private static String tipAt(String selector, double across, int down) throws IOException {
    browser.mouse("mouseMoved", selector, across, down, "");
    return browser.text("#tip");
  }

  /** To the right of the names. */
  private static int pixelsOf(String color) throws IOException {
    return Integer.parseInt(
        browser.evaluate(
            """
            {const rows = document.getElementById('rows');
             const {data} = rows.getContext('2d').getImageData(140, 0, rows.width, rows.height);
             const [red, green, blue] = [%s];
             data.filter((each, i) => each == red && data[i + 1] == green && data[i + 2] == blue).length}
            """
                .formatted(color)));
  }
}
