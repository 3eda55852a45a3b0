package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.hawser.system.programs.Chores;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Generated programs mix files, clocks, random numbers and messages under real kills, and must end
 * as {@link ChoreModel} says. Odd seeds are C. Of each ten, two run on hosts that share the folder,
 * and two on hosts that do not. {@code -Dsoak.runs} and {@code -Dsoak.seed} as in {@link SoakTest}.
 */
class SideEffectsSoakTest {
  private static final int ROUNDS = 60;

  private static ThreeHosts cluster;

  private enum Setting {
    ONE_HOST,
    SHARED_FOLDER,
    OWN_FOLDERS
  }

  private record Kill(int line, int rank, int replica) {}

  static LongStream seeds() {
    return SoakSeeds.orFirst(5);
  }

  @AfterAll
  static void stopHosts() throws Exception {
    if (cluster != null) {
      cluster.close();
      cluster = null;
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void outputAndFilesAreTheModels(long seed, @TempDir Path temporary) throws Exception {
    Random random = new Random(Chores.mix(seed, 0));
    Setting setting = Setting.values()[Math.max(0, (int) (seed % 10) / 2 - 2)];
    int replicas = setting != Setting.OWN_FOLDERS && random.nextInt(3) == 0 ? 3 : 2;
    int ranks = 2 + random.nextInt(4 - replicas);
    int replicated = setting != Setting.OWN_FOLDERS && random.nextInt(5) == 0 ? 1 : ranks;
    ChoreModel model = new ChoreModel(random, ranks, ROUNDS);
    Path program = Files.write(temporary.resolve("chores"), model.program());
    Path folder = Files.createDirectory(temporary.resolve("work"));
    // Where each host has its own files, only those of one can be whole after a loss.
    int spared = setting == Setting.OWN_FOLDERS ? random.nextInt(4) / 3 ^ 1 : -1;
    List<Kill> kills = plan(random, replicated, replicas, spared, model.program().size());

    Launch launch =
        launch(setting, folder, seed)
            .with("-np", ranks, "--replicas", replicas, "--replicate", "0-" + (replicated - 1))
            .with("-wdir", folder);
    launch =
        seed % 2 == 0
            ? launch.programWithAssertions(Chores.class, program)
            : launch.with(CPrograms.own("chores"), program);
    try (RunningJob job = launch.start()) {
      List<ProcessHandle> victims = new ArrayList<>();
      for (Kill kill : kills) {
        victims.add(job.awaitProcessAnywhere(kill.rank(), kill.replica()));
      }
      for (int i = 0; i < kills.size(); i++) {
        job.awaitLines(kills.get(i).line());
        Delay.of(Duration.ofNanos(random.nextInt(3_000_000)));
        victims.get(i).destroyForcibly();
      }
      Result result = job.finish().exited(0);
      assertThat(result.errorLines())
          .allMatch(line ->
              line.contains("was killed by SIGKILL")
                  || (spared >= 0
                      && line.matches(
                          ".* replica "
                              + (1 - spared)
                              + " .*(left behind|its own copy|different file systems).*")));
      model.checkOutput(result.lines());
      model.checkFiles(spared == 1 ? seenFromSecondHost(folder) : folder);
    } catch (AssertionError e) {
      throw new AssertionError("seed " + seed + ", " + setting + ", " + kills, e);
    }
  }

  private static Launch launch(Setting setting, Path folder, long seed) throws Exception {
    if (setting == Setting.ONE_HOST) {
      return Launch.command(Launch.HAWSER, "run");
    }
    if (seed % 100 == 6) {
      stopHosts(); // They would not last a long soak.
    }
    cluster = cluster == null ? new ThreeHosts() : cluster;
    if (setting == Setting.OWN_FOLDERS) {
      cluster.hosts.hide("h2", folder);
    }
    return Launch.command(cluster.hosts.on("head").toArray())
        .with(Launch.HAWSER, "run", "--launch-agent", cluster.hosts.launchAgent())
        .with("--host", setting == Setting.OWN_FOLDERS ? "h1:3,h2:3" : "h1,h2,head");
  }

  private static Path seenFromSecondHost(Path folder) throws Exception {
    Path copy = folder.resolveSibling("copy");
    cluster.hosts.run("h2", "cp -R " + folder + " " + copy);
    return copy;
  }

  /** Spares one replica of each rank, and leaders less often than others. */
  private static List<Kill> plan(Random random, int ranks, int replicas, int spared, int lines) {
    List<Kill> kills = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      int survivor = spared >= 0 ? spared : Math.min(random.nextInt(2 * replicas), replicas - 1);
      for (int replica = 0; replica < replicas; replica++) {
        // The first and the last tenth lie mostly before Init and after Finalize.
        int line = random.nextInt(random.nextInt(3) == 0 ? lines / 10 : lines);
        line = random.nextBoolean() ? line : lines - line;
        if (replica != survivor) {
          kills.add(new Kill(line, rank, replica));
        }
      }
    }
    Collections.shuffle(kills, random);
    return kills.stream()
        .limit(1L + random.nextInt(4))
        .sorted(Comparator.comparingInt(Kill::line))
        .toList();
  }
}
