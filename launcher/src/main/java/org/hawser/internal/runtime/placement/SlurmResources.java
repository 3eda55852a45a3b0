package org.hawser.internal.runtime.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hawser.internal.runtime.UsageException;

/**
 * Asks Slurm how many GPUs a job has on each node. A step that names none inherits the job's
 * request, which either does not fit one node or gives it the share of one task.
 */
final class SlurmResources {
  /** With any of these, a step on one node cannot go by the job's request. */
  private static final List<String> SIGNS =
      List.of(
          "SLURM_GPUS",
          "SLURM_GPUS_PER_TASK",
          "SLURM_GPUS_PER_SOCKET",
          "SLURM_NTASKS_PER_GPU",
          "SLURM_NTASKS_PER_TRES");

  private static final Pattern JOB = Pattern.compile("^JobId=(\\d+)");
  private static final Pattern NODES = Pattern.compile("^\\s+Nodes=(\\S+) .*\\bGRES=(\\S*)");
  private static final long PATIENCE_SECONDS = 60;
  private static final int MAX_ANSWER_BYTES = 16 << 20;

  private SlurmResources() {}

  /** As {@code --gres} takes them. {@code suffix} ends the variables of the job's component. */
  static Map<String, String> byNode(Map<String, String> environment, String suffix)
      throws UsageException {
    if (SIGNS.stream().noneMatch(name -> environment.containsKey(name + suffix))
        && !environment.getOrDefault("SLURM_TRES_PER_TASK" + suffix, "").contains("gres")) {
      return Map.of();
    }
    String job = environment.getOrDefault("SLURM_JOB_ID" + suffix, "");
    return parse(ask(job), job);
  }

  private static String ask(String job) throws UsageException {
    String failure = "cannot learn from scontrol which GPUs job " + job + " has: ";
    try {
      Process scontrol =
          new ProcessBuilder("scontrol", "--details", "show", "job", job)
              .redirectErrorStream(true)
              .start();
      var _ =
          scontrol
              .onExit()
              .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
              .exceptionally(_ -> scontrol.destroyForcibly());
      String answer = new String(scontrol.getInputStream().readNBytes(MAX_ANSWER_BYTES), UTF_8);
      if (scontrol.onExit().join().exitValue() != 0) {
        throw new UsageException(failure + answer.lines().findFirst().orElse("no answer"));
      }
      return answer;
    } catch (IOException e) {
      throw new UsageException(failure + e.getMessage(), e);
    }
  }

  /** The answer for the first component of a heterogeneous job also shows the others. */
  static Map<String, String> parse(String answer, String job) throws UsageException {
    Map<String, String> byNode = new HashMap<>();
    Map<String, String> ofLatest = new HashMap<>();
    for (String line : answer.lines().toList()) {
      Matcher heading = JOB.matcher(line);
      Matcher nodes = NODES.matcher(line);
      if (heading.find()) {
        ofLatest = heading.group(1).equals(job) ? byNode : new HashMap<>();
      } else if (nodes.find()) {
        String resources = nodes.group(2).replaceAll("\\([^)]*\\)", "");
        for (HostEntry node : new HostList().addList("scontrol", nodes.group(1)).machines()) {
          ofLatest.put(node.name(), resources.isEmpty() ? "none" : resources);
        }
      }
    }
    return byNode;
  }
}
