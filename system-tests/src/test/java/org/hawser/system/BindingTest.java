package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.hawser.system.time.Await;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The CPUs and the variables that real processes get, on this host and on another. */
class BindingTest {
  private static final String CPUS = "echo $HAWSER_RANK $(taskset -cp $$ | sed 's/.* //')";

  @AutoClose private static ThreeHosts cluster;

  @BeforeAll
  static void startHosts() throws Exception {
    assumeTrue(
        Launch.shell("taskset -c 0 true && taskset -c 1 true").finish().exitCode() == 0,
        "needs the CPUs 0 and 1");
    cluster = new ThreeHosts();
  }

  /** With the CPUs 0 and 1, of which the other host may use those in {@code remoteCpus}. */
  private static Launch run(String remoteCpus, String options) {
    return Launch.command(cluster.hosts.on("h1").toArray())
        .with("taskset", "-c", "0,1", Launch.HAWSER, "run")
        .with("--launch-agent", "taskset -c " + remoteCpus + " " + cluster.hosts.launchAgent())
        .with((Object[]) options.split(" "));
  }

  @Test
  void eachHostBindsWithinWhatItMayUseAndReportsIt() throws Exception {
    Result result =
        run("1", "-H h1:2,h2:2 --bind-to hwthread --report-bindings").script(CPUS).finish();
    assertThat(result.exited(0).lines()).containsExactlyInAnyOrder("0 0", "1 1", "2 1", "3 1");
    assertThat(result.errorLines())
        .hasSize(4)
        .startsWith("hawser: rank 0 on h1 is bound to CPU 0 (core 0, socket 0)")
        .endsWith("hawser: rank 3 on h2 is bound to CPU 1 (core 0, socket 0)");
  }

  @Test
  void aHostThatDoesNotFitStopsTheJobBeforeItStarts(@TempDir Path folder) throws Exception {
    assertThat(run("1", "-H h1,h2 --map-by ppr:1:hwthread").script(CPUS).finish().complaint(1))
        .contains("host h2: it has 1 hwthread for the job", "counted for the launcher's 2");
    Path ranks =
        Files.writeString(folder.resolve("ranks"), "rank 0=h1 slot=0\nrank 1=h2 slot=0-3\n");
    Result result = run("1", "--rankfile " + ranks).script(CPUS).finish();
    assertThat(result.complaint(1))
        .contains("host h2: there is no core 3, since the host has 1 core");
    assertThat(result.out()).isEmpty();
  }

  @Test
  void everyProcessHasTheVariablesOfBothLaunchersAndASeatOfItsOwn(@TempDir Path folder)
      throws Exception {
    String script =
        "echo $OMPI_COMM_WORLD_RANK $PMI_RANK $OMPI_COMM_WORLD_SIZE $PMI_SIZE $(cat /proc/sys/kernel/hostname)"
            + " $OMPI_COMM_WORLD_LOCAL_RANK $MPI_LOCALRANKID $OMPI_COMM_WORLD_LOCAL_SIZE $MPI_LOCALNRANKS"
            + " >/proc/self/root"
            + folder
            + "/$HAWSER_RANK.$HAWSER_REPLICA";
    run("0,1", "-H h1:2,h2 --replicate 0,2").script(script).finish().clean();
    Map<String, String> expected =
        Map.of(
            "0.0", "0 0 3 3 h1 0 0 3 3",
            "1.0", "1 1 3 3 h1 1 1 3 3",
            "2.0", "2 2 3 3 h2 0 0 2 2",
            "0.1", "0 0 3 3 h2 1 1 2 2",
            "2.1", "2 2 3 3 h1 2 2 3 3");
    expected.forEach((name, line) -> assertThat(folder.resolve(name)).hasContent(line));

    Path source =
        Files.writeString(
            folder.resolve("Seat.java"),
            "void main() { IO.println(System.getenv(\"MPI_LOCALRANKID\")); }");
    assertThat(Launch.run("-np 2").with(source).finish().clean().lines())
        .containsExactlyInAnyOrder("0", "1");
  }

  @Test
  void jobsOfABatchThatRunSideBySideShareNoCpu(@TempDir Path folder) throws Exception {
    String line =
        "-np 1 --bind-to hwthread sh -c '%s >>cpus; %s'\n"
            .formatted("taskset -cp $$", Await.inShell("test $(wc -l <cpus) = 2"));
    Files.writeString(folder.resolve("jobs"), line.repeat(2));
    Launch.command("taskset", "-c", "0,1", Launch.HAWSER, "batch", "jobs")
        .in(folder)
        .finish()
        .clean();
    assertThat(Files.readAllLines(folder.resolve("cpus")))
        .map(each -> each.replaceAll(".* ", ""))
        .containsExactlyInAnyOrder("0", "1");
  }
}
