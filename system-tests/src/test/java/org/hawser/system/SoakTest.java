package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.hawser.system.programs.Processes;
import org.hawser.system.programs.Workload;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Jobs of random shapes under random real kills and stops. Odd seeds use wildcards and polls.
 * {@code -Dsoak.runs=200} sets how many run, and {@code -Dsoak.seed=N} the first seed.
 */
@Isolated("with so short a time-out, load could cost a replica")
class SoakTest {
  private static final int ROUNDS = 150;

  private enum Blow {
    KILL,
    STOP,
    /** A stop that ends by itself, before or after the replica is given up. */
    PAUSE
  }

  /**
   * {@code round} is the progress to wait for. Below 0 the strike falls during start-up; at {@link
   * #ROUNDS} it races with the job's end, and only then may it miss.
   */
  private record Strike(int round, int delayMillis, Blow blow, int rank, int replica) {
    boolean explains(String notice) {
      String cause = blow == Blow.KILL ? "was killed by SIGKILL" : "was silent";
      return notice.matches(
          ".*rank " + rank + " replica " + replica + "( on \\w+)? " + cause + ".*");
    }

    boolean isCertainLoss() {
      return blow != Blow.PAUSE && round < ROUNDS;
    }
  }

  static LongStream seeds() {
    return SoakSeeds.orFirst(2);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyLineIsRight(long seed) throws Exception {
    soak(seed, Launch.run("--failure-timeout 1"));
  }

  /** The seeds take turns at the two builds of libfabric. */
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyLineIsRightOnTheShmProvider(long seed) throws Exception {
    soak(seed, onFabric(seed, "shm", Launch.run("--failure-timeout 1")));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyLineIsRightOnTheTcpProvider(long seed) throws Exception {
    try (ThreeHosts three = new ThreeHosts()) {
      soak(
          seed,
          onFabric(seed, "tcp", three.fromHead(ThreeHosts.TIMEOUT + "--host head:4,h1:4,h2:4")));
    }
  }

  private static Launch onFabric(long seed, String provider, Launch run) throws Exception {
    Libfabrics library = (seed + seed / 2) % 2 == 0 ? Libfabrics.SYSTEM : Libfabrics.CONDA_FORGE;
    return library.in(run.with("--link", "ofi").environment("FI_PROVIDER", provider));
  }

  private static void soak(long seed, Launch run) throws Exception {
    Random random = new Random(Workload.mix(seed, 0));
    int replicas = random.nextInt(4) == 0 ? 3 : 2;
    int ranks = 2 + random.nextInt(replicas == 3 ? 2 : 3);
    int replicated = random.nextInt(5) == 0 ? 1 + random.nextInt(ranks - 1) : ranks;
    List<Strike> strikes = plan(random, replicated, replicas);
    Launch launch =
        run.with("-np", ranks, "--replicas", replicas, "--replicate", "0-" + (replicated - 1))
            .programWithAssertions(Workload.class, ROUNDS, seed % 2 != 0, random.nextInt(2));
    try (RunningJob job = launch.start()) {
      for (Strike strike : strikes) {
        deliver(strike, job, ranks, random);
      }
      Result result = job.finish();
      WorkloadOutput.check(result, ranks, ROUNDS);
      List<String> notices = result.errorLines();
      assertThat(notices)
          .as("%s", result)
          .doesNotHaveDuplicates()
          .allMatch(notice -> strikes.stream().anyMatch(strike -> strike.explains(notice)));
      assertThat(strikes)
          .as("%s", result)
          .filteredOn(Strike::isCertainLoss)
          .allMatch(strike -> notices.stream().anyMatch(strike::explains));
    } catch (AssertionError e) {
      throw new AssertionError("seed " + seed + " with " + strikes, e);
    }
  }

  /** One to four strikes, which spare one replica of each rank. */
  private static List<Strike> plan(Random random, int replicatedRanks, int replicas) {
    List<Strike> possible = new ArrayList<>();
    for (int rank = 0; rank < replicatedRanks; rank++) {
      int spared = random.nextInt(replicas);
      for (int replica = 0; replica < replicas; replica++) {
        if (replica != spared) {
          // Half come hard on the heels of another, and so into its recovery.
          int round =
              !possible.isEmpty() && random.nextBoolean()
                  ? possible.getLast().round()
                  : Math.min(random.nextInt(-ROUNDS / 8, ROUNDS * 9 / 8), ROUNDS);
          Blow blow = List.of(Blow.KILL, Blow.KILL, Blow.STOP, Blow.PAUSE).get(random.nextInt(4));
          int delayMillis = random.nextInt(round < 0 ? 200 : 10);
          possible.add(new Strike(round, delayMillis, blow, rank, replica));
        }
      }
    }
    Collections.shuffle(possible, random);
    return possible.stream()
        .limit(1L + random.nextInt(4))
        .sorted(Comparator.comparingInt(Strike::round))
        .toList();
  }

  private static void deliver(Strike strike, RunningJob job, int ranks, Random random)
      throws Exception {
    Optional<ProcessHandle> victim =
        strike.round() < ROUNDS
            ? Optional.of(job.awaitProcessAnywhere(strike.rank(), strike.replica()))
            : Optional.empty();
    job.awaitLines(strike.round() * ranks);
    if (victim.isEmpty()) {
      victim = job.findAnywhere(strike.rank(), strike.replica());
      job.input().close();
    }
    Delay.millis(strike.delayMillis());
    if (victim.isEmpty() || !victim.get().isAlive()) {
      return;
    } else if (strike.blow() == Blow.KILL) {
      victim.get().destroyForcibly();
      return;
    }
    Processes.signal("STOP", victim.get().pid());
    if (strike.blow() == Blow.PAUSE) {
      Delay.millis(random.nextInt(1500));
      if (victim.get().isAlive()) {
        Processes.signal("CONT", victim.get().pid());
      }
    }
  }
}
