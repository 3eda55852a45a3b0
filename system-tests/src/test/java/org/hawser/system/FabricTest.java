package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hawser.system.api.Checks;
import org.hawser.system.programs.LongMessages;
import org.hawser.system.programs.WinCalls;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on libfabric: on its own providers, and on one that demands what hardware does. */
class FabricTest {
  private static final String NO_FILE = "/nonexistent/libfabric.so.1";

  private static ThreeHosts three;

  @TempDir Path folder;

  @AfterAll
  static void stopHosts() throws Exception {
    if (three != null) {
      three.close();
    }
  }

  @ParameterizedTest(name = "{0}, {1}")
  @CsvSource({"SYSTEM, shm", "SYSTEM, tcp", "CONDA_FORGE, shm", "CONDA_FORGE, tcp"})
  void messagesCollectivesAndWindowsKeepTheirContracts(Libfabrics library, String provider)
      throws Exception {
    Result checks =
        library
            .in(on(provider, "-np 3 --stats"))
            .with("-cp", Launch.withAssertJ(), Checks.class.getName())
            .finish();
    assertAllChecksPass(checks);
    assertThat(checks.err()).contains("(libfabric, provider " + provider);

    Result windows =
        library.in(on(provider, "-np 2")).programWithAssertions(WinCalls.class, "apart").finish();
    assertThat(windows.clean().lines()).containsExactly("passed", "passed");
  }

  @Test
  void theContractsHoldWithinTheRulesOfHardware() throws Exception {
    assertAllChecksPass(
        strict("-np 3 --link ofi")
            .environment("STRICT_ENDPOINT", 1)
            .with("-cp", Launch.withAssertJ(), Checks.class.getName())
            .finish());
  }

  @Test
  void aNativeProgramLeavesItsOwnLibraryForTheFabric() throws Exception {
    Launch launch = Libfabrics.SYSTEM.in(Launch.run("--link ofi --stats -np 2"));
    Result result = launch.with(NativePrograms.job("mpich"), "sum", "word").finish().exited(0);
    assertThat(result.err()).contains("(libfabric, provider shm)");
  }

  @Test
  void hostsWithHardwareUseItUnasked() throws Exception {
    Launch launch = acrossHosts("-np 2 --stats");
    Path sockets = Files.createTempDirectory(three.hosts.folder(), "");
    Result result = wholeAtOnce(Libfabrics.withStrictProvider(launch, sockets));
    assertThat(result.err()).contains("h1 -> h2 (libfabric, provider strict): ");
    assertThat(bytesRead(result)).isPositive();
  }

  @ParameterizedTest
  @CsvSource({"silent, --replicas 1", "broken, --replicas 1", "silent, --replicas 2 --no-replace"})
  void tcpCarriesOnWhileTheFabricHasFailed(String fault, String options) throws Exception {
    Path end = folder.resolve("end");
    Launch launch = strict("-np 2 --link ofi --stats " + options);
    try (RunningJob job = launch.programWithAssertions(LongMessages.class, "until", end).start()) {
      job.awaitLines(3);
      List<Path> before = sockets();
      Files.createFile(folder.resolve(fault));
      job.awaitLines((int) job.out().lines().count() + 4);
      Files.delete(folder.resolve(fault));
      job.await("a new endpoint", () -> !before.containsAll(sockets()));
      Files.createFile(end);
      Result result = job.finish().exited(0);
      assertThat(result.lines()).containsOnly("whole");
      assertThat(result.err()).containsPattern("\\(direct\\): \\d{8,} bytes").contains("0 lost");
    }
  }

  @Test
  void aBufferThatIsReusedAfterAnAnswerReachesEveryReplicaAsItWas() throws Exception {
    Launch launch = Libfabrics.SYSTEM.in(Launch.run("--link ofi -np 2 --replicas 2 --replicate 1"));
    Result result = launch.programWithAssertions(LongMessages.class, "reused").finish();
    assertThat(result.clean().lines()).containsExactly("whole", "whole");
  }

  @Test
  void aReplicaWhoseProviderIsSlowToOpenIsNotGivenUp() throws Exception {
    Result result =
        strict("-np 1 --replicas 2 --failure-timeout 2 --link ofi " + ThreeHosts.HEAT)
            .environment("STRICT_SLOW_SECONDS", 3)
            .finish();
    assertThat(result.clean().lines()).containsExactly(ThreeHosts.HEAT_RESULT);
  }

  @Test
  void aRegistrationEndsWithItsArena() throws Exception {
    Result result = strict("-np 2 --link ofi").program(LongMessages.class, "closed").finish();
    assertThat(result.exited(1).out()).isEmpty();
    assertThat(result.err()).containsIgnoringCase("closed").doesNotContain("breach");
  }

  @Test
  void buffersThatCannotBeRegisteredAreCopied() throws Exception {
    Result result =
        wholeAtOnce(strict("-np 2 --link ofi").environment("STRICT_LOCKED_BYTES", 6 << 20));
    assertThat(result.complaint(0)).contains("ulimit -l", "some long messages are copied");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatIsMissingIsNamedInOneLine(boolean isForced) throws Exception {
    assertMissing(isForced, Libfabrics.VARIABLE, NO_FILE, "cannot load libfabric: " + NO_FILE);
    assertMissing(isForced, "FI_PROVIDER", "nothing", "provider", "FI_PROVIDER=nothing");
    assertMissing(isForced, "STRICT_LOCKED_BYTES", "65536", "limit on locked memory (ulimit -l)");
  }

  @Test
  void aJobThatDoesNotUseItDoesNotLoadIt() throws Exception {
    Launch launch = Libfabrics.withStrictProvider(Launch.run("-np 2 " + ThreeHosts.HEAT), folder);
    Result result = launch.environment(Libfabrics.VARIABLE, NO_FILE).finish();
    assertThat(result.clean().lines()).containsExactly(ThreeHosts.HEAT_RESULT);
  }

  @Test
  void infoSaysWhatThisHostOffers() throws Exception {
    Launch info = Libfabrics.withStrictProvider(Launch.command(Launch.HAWSER, "info"), folder);
    assertThat(info.finish().clean().out())
        .containsPattern("(?m)^JDK: +" + Runtime.version().feature())
        .containsPattern("(?m)^C compiler: +cc ")
        .containsPattern("(?m)^Links: +shared memory, tcp, ofi$")
        .containsPattern("(?m)^Hardware providers: +strict$")
        .containsPattern("(?m)^Software providers: .*shm")
        .containsPattern("(?m)^Copying processes: +yes");
    info.environment(Libfabrics.VARIABLE, NO_FILE).environment("HAWSER_CC", "/nonexistent/cc");
    assertThat(info.finish().clean().out())
        .containsPattern("(?m)^C compiler: +none: .*/nonexistent/cc")
        .containsPattern("(?m)^Links: +shared memory, tcp$")
        .containsPattern("(?m)^libfabric: +none: .*" + NO_FILE);
  }

  private void assertMissing(boolean isForced, String variable, String value, String... words)
      throws Exception {
    Launch launch = isForced ? Launch.run("--link ofi -np 2") : acrossHosts("-np 2");
    Result result =
        Libfabrics.withStrictProvider(launch, folder)
            .environment(variable, value)
            .with((Object[]) ThreeHosts.HEAT.split(" "))
            .finish();
    assertThat(result.complaint(isForced ? 1 : 0))
        .contains(words)
        .contains(isForced ? "--link ofi" : "using TCP");
    assertThat(result.lines()).isEqualTo(isForced ? List.of() : List.of(ThreeHosts.HEAT_RESULT));
  }

  private static void assertAllChecksPass(Result result) {
    assertThat(result.exited(0).lines())
        .isEqualTo(Checks.Catalog.all().stream().map(Method::getName).toList());
  }

  private Result wholeAtOnce(Launch launch) throws Exception {
    Result result = launch.programWithAssertions(LongMessages.class, "until", "/").finish();
    assertThat(result.exited(0).lines()).hasSize(8).containsOnly("whole");
    return result;
  }

  private static long bytesRead(Result result) {
    Matcher read = Pattern.compile("(\\d+) of them by remote reads").matcher(result.err());
    return read.results().mapToLong(each -> Long.parseLong(each.group(1))).sum();
  }

  private List<Path> sockets() throws Exception {
    try (var files = Files.list(folder)) {
      return files.filter(file -> !Files.isRegularFile(file)).toList();
    }
  }

  private Launch strict(String options) throws Exception {
    return Libfabrics.withStrictProvider(Launch.run(options), folder);
  }

  /** The shm provider on this host, or the tcp provider between test hosts. */
  private static Launch on(String provider, String options) throws Exception {
    String forced = "--link ofi " + options;
    return (provider.equals("shm") ? Launch.run(forced) : acrossHosts(forced))
        .environment("FI_PROVIDER", provider);
  }

  private static Launch acrossHosts(String options) throws Exception {
    three = three == null ? new ThreeHosts() : three;
    return three.fromHead("--host h1:2,h2:2 --map-by node " + options);
  }
}
