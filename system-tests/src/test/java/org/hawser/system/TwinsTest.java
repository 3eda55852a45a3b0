package org.hawser.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.hawser.system.programs.Twins;
import org.hawser.system.programs.Twins.Case;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TwinsTest {
  @TempDir Path folder;

  private Result run(String options, Case chosen) throws Exception {
    return Launch.run("-np 2 " + options).program(Twins.class, chosen).in(folder).finish();
  }

  @ParameterizedTest
  @CsvSource({"TAG, --replicas 2", "LENGTH, --replicate 1", "PAYLOAD, --replicas 2"})
  void twinsThatDivergeEndTheJob(Case difference, String options) throws Exception {
    assertThat(run(options, difference).exited(1).err()).contains("rank 1 diverged");
  }

  @Test
  void payloadsNeedNotBeCompared() throws Exception {
    run("--replicas 2 --no-check-twins", Case.PAYLOAD).clean();
  }

  @Test
  void onceRunsOnTheLeaderAlone() throws Exception {
    Result result = run("--replicas 3", Case.ONCE).clean();
    assertThat(folder.resolve("rank1")).hasContent(result.out());
    assertThat(folder.resolve("rank0")).hasContent("step 0 by 0\nstep 1 by 0\nstep 2 by 0");
    assertThat(folder.resolve("rank1")).hasSameTextualContentAs(folder.resolve("rank0"));
  }

  @Test
  void theNextLeaderRunsWhatTheLostOneDidNotFinish() throws Exception {
    Result result = run("--replicas 2", Case.ONCE_WITH_LOSS);
    assertThat(result.complaint(0)).contains("rank 1 replica 0");
    assertThat(folder.resolve("rank1")).hasContent(result.out());
    assertThat(folder.resolve("rank1")).hasContent("step 0 by 0\nstep 1 by 1\nstep 2 by 1");
  }

  @Test
  void twinsShareASeedThatIsNewInEachJob() throws Exception {
    run("--replicas 2", Case.SEED).clean();
    String first = Files.readString(folder.resolve("1.0"));
    assertThat(folder.resolve("1.1")).hasContent(first);
    assertThat(folder.resolve("0.1")).hasSameTextualContentAs(folder.resolve("0.0"));
    run("--replicas 1", Case.SEED).clean();
    assertThat(folder.resolve("1.0")).content().isNotEqualTo(first);
  }
}
