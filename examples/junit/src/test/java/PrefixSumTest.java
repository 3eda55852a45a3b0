import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import org.hawser.HawserRuntime;
import org.hawser.ProcessGroup;
import org.hawser.ProcessTemplate;
import org.hawser.mpi.Reduction;
import org.hawser.mpi.World;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests MPI code from JUnit: each test runs a job of real processes on the test's class path. */
class PrefixSumTest {
  /** The code under test. Each rank prints the sum of the arguments up to its own. */
  public static final class PrefixSum {
    public static void main(String[] args) {
      try (World world = World.join()) {
        System.out.print(world.scan(Integer.parseInt(args[world.rank()]), Reduction.SUM));
      }
    }

    private PrefixSum() {}
  }

  @AutoClose private static HawserRuntime runtime;

  @BeforeAll
  static void open() throws IOException {
    runtime = HawserRuntime.local(3);
  }

  /** With a wall time, a job that hangs fails its test. */
  private static ProcessGroup start(String... numbers) {
    return runtime
        .mpiGroup()
        .add(numbers.length, ProcessTemplate.of(PrefixSum.class, numbers))
        .wallTime(Duration.ofMinutes(2))
        .start();
  }

  @Test
  void eachRankHasTheSumSoFar() throws Exception {
    try (ProcessGroup job = start("5", "7", "30")) {
      assertEquals(0, job.join(), job::report);
      assertEquals("5", job.outputText(0));
      assertEquals("12", job.outputText(1));
      assertEquals("42", job.outputText(2));
    }
  }

  @Test
  void aBadNumberFailsTheJob() throws Exception {
    try (ProcessGroup job = start("5", "seven")) {
      assertEquals(1, job.join());
      assertTrue(job.report().contains("NumberFormatException"), job::report);
    }
  }
}
