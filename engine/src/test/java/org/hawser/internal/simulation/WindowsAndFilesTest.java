package org.hawser.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hawser.internal.core.file.AccessMode.CREATE;
import static org.hawser.internal.core.file.AccessMode.DELETE_ON_CLOSE;
import static org.hawser.internal.core.file.AccessMode.EXCLUSIVE;
import static org.hawser.internal.core.file.AccessMode.READ_WRITE;
import static org.hawser.internal.datatype.PredefinedOp.SUM;
import static org.hawser.internal.error.Refusals.assertRefused;
import static org.hawser.internal.simulation.WindowPhase.cells;
import static org.hawser.internal.simulation.WindowPhase.longs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.file.AccessMode;
import org.hawser.internal.core.file.Direction;
import org.hawser.internal.core.file.FileName;
import org.hawser.internal.core.file.ParallelFile;
import org.hawser.internal.core.window.Flavor;
import org.hawser.internal.core.window.Window;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.datatype.Types;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.job.JobShape;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What replicas add to windows and files, beyond the generated programs. */
@Tag("slow")
class WindowsAndFilesTest {
  private static final int WRITES = 3;

  @TempDir Path directory;

  @Test
  void aRankInFinalizeStillServesAWindowThatWasNeverFreed() {
    for (long seed = 0; seed < 60; seed++) {
      boolean losesLeader = seed % 2 == 0;
      Simulation.run(
          seed,
          JobShape.uniform(2, 2),
          player -> {
            SharingGroup party = new SharingGroup(player.everyone(0));
            Window window = new Window(party, Flavor.CREATED, new long[1], 8, 8, false);
            for (int turn = 0; player.rank == 1 && turn < 5; turn++) {
              long[] old = {-1};
              window.lock(0, true, false);
              window.accessor().fetchAndOp(longs(1), longs(old), cells(0, 0, 1), SUM);
              window.unlock(0);
              assertThat(old).containsExactly(turn);
            }
            if (losesLeader && player.rank == 0 && player.replica == 0) {
              player.crashSoon();
            }
            player.end(true);
          });
    }
  }

  @Test
  void oneReplicatedRankRulesOutSharedWindowsOnAll() {
    Simulation.run(
        0,
        new JobShape(new int[] {1, 2}),
        player -> {
          SharingGroup party = new SharingGroup(player.everyone(0));
          assertRefused(
              ErrorClass.UNSUPPORTED_OPERATION,
              "do not work with replicas, and rank 1",
              () -> new Window(party, Flavor.SHARED, new long[1], 8, 8, false));
          player.end(true);
        });
  }

  @Test
  void anHeirRepeatsAnyFileActionWithoutHarm() {
    for (long seed = 0; seed < 60; seed++) {
      int fatalStep = (int) (seed % 10);
      Simulation.run(seed, JobShape.uniform(2, 2), player -> useFile(player, fatalStep));
      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void anHeirTakesTheFileThatItsLeaderCreatedAsNew() {
    AccessMode mode = new AccessMode(CREATE | EXCLUSIVE | READ_WRITE | DELETE_ON_CLOSE);
    Path path = directory.resolve("data");
    for (long seed = 0; seed < 20; seed++) {
      Simulation.run(
          seed,
          JobShape.uniform(1, 2),
          player -> {
            if (player.replica == 0) {
              player.crashWhen(() -> Files.exists(path));
            }
            new ParallelFile(
                    new SharingGroup(player.everyone(0)),
                    () -> FileName.of(path.toString()),
                    mode,
                    null)
                .close();
            player.end(true);
          });
      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void anHeirFinishesALongReadOfWhichItHasOnlyTheStart() throws IOException {
    byte[] content = new byte[(1 << 20) + 50_000];
    new SplittableRandom(1).nextBytes(content);
    content[0] = 1;
    FileName name = FileName.of(Files.write(directory.resolve("data"), content).toString());
    byte[][] readByReplica = new byte[2][content.length + 10];
    Simulation.run(
        0,
        JobShape.uniform(1, 2),
        player -> {
          if (player.replica == 0) {
            player.crashWhen(() -> readByReplica[1][0] == 1);
          }
          SharingGroup party = new SharingGroup(player.everyone(0));
          ParallelFile file = new ParallelFile(party, () -> name, new AccessMode(READ_WRITE), null);
          byte[] read = readByReplica[player.replica];
          assertThat(file.access(Direction.READ, TypedItems.of(read, read.length, Types.BYTE)))
              .isEqualTo(content.length);
          file.close();
          player.end(true);
        });

    assertThat(readByReplica[1]).isEqualTo(Arrays.copyOf(content, content.length + 10));
  }

  /** Both leaders die soon after the step numbered {@code fatalStep} begins. */
  private void useFile(Player player, int fatalStep) {
    int[] steps = {0};
    Runnable step =
        () -> {
          if (steps[0]++ == fatalStep && player.replica == 0) {
            player.crashSoon();
          }
        };
    FileName name = FileName.of(directory.resolve("data").toString());
    AccessMode mode = new AccessMode(CREATE | EXCLUSIVE | READ_WRITE);
    SharingGroup party = new SharingGroup(player.everyone(0));
    step.run();
    ParallelFile file = new ParallelFile(party, () -> name, mode, null);
    file.setView(0, Types.LONG, Types.LONG, "external32");
    for (int i = 0; i < WRITES; i++) {
      step.run();
      file.accessShared(Direction.WRITE, longs(player.rank * WRITES + i));
    }
    step.run();
    file.accessOrdered(Direction.WRITE, () -> longs(2 * WRITES + player.rank));
    party.barrier();
    step.run();
    long[] all = new long[2 * WRITES + 2];
    assertThat(file.accessAt(Direction.READ, 0, longs(all))).isEqualTo(file.size());
    player.observe(Arrays.hashCode(all));
    assertThat(LongStream.of(all).sorted().toArray())
        .isEqualTo(LongStream.range(0, all.length).toArray());
    step.run();
    assertRefused(
        ErrorClass.FILE_EXISTS,
        "exists",
        () -> new ParallelFile(new SharingGroup(player.everyone(1)), () -> name, mode, null));
    step.run();
    file.close();
    if (player.rank == 0) {
      step.run();
      ParallelFile.delete(player.engine, name);
      step.run();
      assertRefused(
          ErrorClass.NO_SUCH_FILE, "no such", () -> ParallelFile.delete(player.engine, name));
    }
    player.end(true);
  }
}
