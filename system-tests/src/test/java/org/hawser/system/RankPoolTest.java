package org.hawser.system;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.hawser.system.programs.PoolScenes;
import org.hawser.system.programs.PoolScenes.Scene;
import org.hawser.system.time.Delay;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankPoolTest {
  @TempDir Path folder;

  private Launch launch(String options, Scene scene) throws Exception {
    return Launch.run(options)
        .with(
            "-ea",
            "-cp",
            Launch.withAssertJ(),
            PoolScenes.class.getName(),
            scene,
            folder.resolve("file"));
  }

  @Tag("quick")
  @ParameterizedTest
  @ValueSource(strings = {"-np 1", "-np 3", "-np 3 --replicas 2 -Dhas.twins=true"})
  void itIsAnExecutor(String options) throws Exception {
    assertThat(launch(options, Scene.CALLS).finish().clean().lines()).containsExactly("passed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-np 4", "-np 4 --link tcp"})
  void tenThousandTasksSurviveTwentyKills(String options) throws Exception {
    Path gate = Files.createFile(folder.resolve("file"));
    JobEvents events = new JobEvents(folder);
    Random random = new Random(options.hashCode());
    try (RunningJob job = launch(options + " --events " + events.file, Scene.SOAK).start()) {
      for (int kill = 1; kill <= 20; kill++) {
        job.awaitLines(kill);
        int rank = 1 + random.nextInt(3);
        job.await("a worker of rank " + rank, () -> events.holder(rank, 0).isPresent());
        Files.writeString(gate, "x", APPEND);
        Delay.millis(random.nextInt(40));
        events.kill(events.holder(rank, 0).orElseThrow());
      }
      Result result = job.finish().exited(0);
      assertThat(result.lines()).last().isEqualTo("10000 results from 3 workers");
      assertThat(result.errorLines())
          .hasSize(20)
          .allMatch(line ->
              line.matches("hawser: lost a rank: rank \\d was killed by SIGKILL; the job goes on"));
    }
  }

  @Test
  void aTaskThatKillsThreeWorkersFailsAlone() throws Exception {
    assertThat(launch("-np 3", Scene.KILLER).finish().exited(0).lines()).containsExactly("1000000");
  }

  @Test
  void aReplacementFindsThePoolThatIsRunning() throws Exception {
    assertThat(launch("-np 2", Scene.SEVERAL).finish().exited(0).lines())
        .containsExactly("1000000", "1000000", "1000000");
  }

  @Test
  void aWorkerWhoseStateCameByMpiIsNotStartedAgain() throws Exception {
    assertThat(launch("-np 3", Scene.AFTER_WORLD).finish().exited(0).lines())
        .containsExactly("3 1");
  }

  @Test
  void aMasterWithATwinOutlivesAWorker() throws Exception {
    assertThat(launch("-np 3 --replicate 0", Scene.SEVERAL).finish().exited(0).lines())
        .containsExactly("1000000", "1000000", "1000000");
  }

  @Test
  void tasksFailWhenNoWorkerIsLeft() throws Exception {
    assertThat(launch("-np 2 --no-replace", Scene.SEVERAL).finish().exited(1).err())
        .contains("the pool has no worker left");
  }

  @Test
  void theProgramsOwnExceptionsEndTheJob() throws Exception {
    assertThat(launch("-np 2", Scene.BODY_THROWS).finish().exited(1).err())
        .contains("from the body");
    assertThat(launch("-np 2", Scene.THROWS_AFTER).finish().exited(1).err())
        .contains("thrown afterwards");
  }
}
