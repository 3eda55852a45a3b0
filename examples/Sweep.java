import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hawser.HawserRuntime;
import org.hawser.ProcessGroup;
import org.hawser.ProcessTemplate;

/**
 * A parameter sweep: runs {@code Heat} as an MPI job for each of several numbers of steps, as many
 * at once as there are slots.
 *
 * <pre>
 * java -cp "$(./hawser classpath)" examples/Sweep.java [STEPS...]
 * ./hawser run -np 1 examples/Sweep.java [STEPS...]      # if java is older than 25
 * </pre>
 */
public final class Sweep {
  private static final String[] DEFAULT_STEPS = {"10", "30", "100", "300", "1000"};

  private Sweep() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    boolean allSucceeded = true;
    try (HawserRuntime runtime = HawserRuntime.open()) {
      Map<String, ProcessGroup> jobs = new LinkedHashMap<>();
      for (String steps : args.length > 0 ? args : DEFAULT_STEPS) {
        ProcessTemplate heat = ProcessTemplate.of("examples/Heat.java", "10", steps);
        int ranks = Math.min(2, runtime.slots());
        jobs.put(
            steps, runtime.mpiGroup().add(ranks, heat).wallTime(Duration.ofMinutes(5)).start());
      }
      for (Map.Entry<String, ProcessGroup> entry : jobs.entrySet()) {
        try (ProcessGroup job = entry.getValue()) {
          if (job.join() == 0) {
            System.out.print(job.outputText(0));
          } else {
            System.err.print(entry.getKey() + " steps: " + job + "\n" + job.errorText(0));
            allSucceeded = false;
          }
        }
      }
    }
    System.exit(allSucceeded ? 0 : 1);
  }
}
