package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.hawser.system.programs.Chores;
import org.hawser.system.programs.Workload;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills at random moments, also in the midst of copies, checkpoints and rollbacks. Seeds take turns
 * at {@link Workload} and at chores in Java and C; one in four has replicas alone. {@code
 * -Dsoak.runs} and {@code -Dsoak.seed} as in {@link SoakTest}. One in five runs on libfabric, or
 * all with {@code -Dsoak.ofi=true}.
 */
class RecoverySoakTest {
  private static final int ROUNDS = 150;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private Random random;
  private int ranks;
  private int replicas;
  private JobEvents events;
  private final StringBuilder notices = new StringBuilder();

  static LongStream seeds() {
    return SoakSeeds.orFirst(3);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void outputAndFilesAreRight(long seed) throws Exception {
    try {
      soak(seed);
    } catch (AssertionError e) {
      throw new AssertionError("seed " + seed + ", after these notices:\n" + notices, e);
    }
  }

  private void soak(long seed) throws Exception {
    random = new Random(Workload.mix(seed, 0));
    boolean hasCheckpoints = seed % 4 != 0;
    replicas = hasCheckpoints ? 1 + random.nextInt(2) : 2 + random.nextInt(2);
    ranks = 2 + random.nextInt(replicas == 3 ? 1 : 2);
    events = new JobEvents(folder);
    Path work = Files.createDirectory(folder.resolve("work"));
    Path saved = folder.resolve("saved");
    Launch launch = hawser("run").with("-np", ranks).in(work);
    if (random.nextInt(3) == 0) {
      launch.with("--link", "tcp");
    }
    if (seed % 5 == 2 || Boolean.getBoolean("soak.ofi")) {
      Libfabrics.SYSTEM.in(launch.with("--link", "ofi"));
    }
    if (hasCheckpoints) {
      launch.with("--checkpoint", saved, "--checkpoint-every", 0.1 + random.nextInt(5) / 10.0);
    }
    ChoreModel model = new ChoreModel(random, ranks, ROUNDS);
    Path chores = Files.write(folder.resolve("chores"), model.program());
    boolean isWorkload = seed % 3 == 0;
    if (isWorkload) {
      launch.programWithAssertions(Workload.class, ROUNDS, true, 2);
    } else if (seed % 3 == 1) {
      launch.programWithAssertions(Chores.class, chores);
    } else {
      launch.with(CPrograms.own("chores"), chores);
    }

    List<String> lines = new ArrayList<>();
    boolean endsAll = hasCheckpoints && random.nextBoolean();
    try (RunningJob job = launch.start()) {
      strike(job, hasCheckpoints);
      if (endsAll) {
        job.await("a checkpoint", () -> !events.of("checkpoint").isEmpty() || !job.isAlive());
        Delay.millis(random.nextInt(200));
      }
      Result result = endsAll ? job.killAll() : job.finish().exited(0);
      notices.append(result.err());
      result.out().substring(0, result.out().lastIndexOf('\n') + 1).lines().forEach(lines::add);
    }
    if (endsAll && Files.exists(saved.resolve("run"))) {
      replicas = 1 + random.nextInt(2);
      events = new JobEvents(folder);
      try (RunningJob job = hawser("resume").with(saved).start()) {
        strike(job, true);
        Result result = job.finish().exited(0);
        notices.append(result.err());
        lines.addAll(result.lines());
      }
    }

    Files.write(folder.resolve("output"), lines);
    List<String> lasting = lastOfEach(lines, isWorkload ? 1 : 2);
    if (!hasCheckpoints) {
      assertThat(lines).hasSameSizeAs(lasting);
    }
    if (isWorkload) {
      WorkloadOutput.check(new Result(List.of(), 0, String.join("\n", lasting), ""), ranks, ROUNDS);
    } else {
      model.checkOutput(lasting);
      model.checkFiles(work);
    }
  }

  private Launch hawser(String command) {
    return Launch.command(Launch.HAWSER, command, "--replicas", replicas, "--events", events.file);
  }

  /** Fewer times than a job rolls back. Without checkpoints a twin that has caught up is spared. */
  private void strike(RunningJob job, boolean sparesNone) throws Exception {
    job.await("a line", () -> !job.out().isEmpty() || !job.isAlive());
    for (int left = 1 + random.nextInt(sparesNone ? 4 : 8); left > 0 && job.isAlive(); left--) {
      Delay.millis(random.nextInt(random.nextBoolean() ? 60 : 600));
      int rank = random.nextInt(ranks);
      int replica = random.nextInt(replicas);
      if (sparesNone || events.holder(rank, (replica + 1) % replicas).isPresent()) {
        job.find(rank, replica).ifPresent(events::kill);
      }
    }
  }

  /** What a rank prints again after going back replaces what it printed before. */
  private static List<String> lastOfEach(List<String> lines, int counterAt) {
    Map<String, String> latest = new LinkedHashMap<>();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      latest.put(words[0] + " " + words[counterAt], line);
    }
    return List.copyOf(latest.values());
  }
}
