package org.hawser.internal.runtime.placement;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.hawser.internal.runtime.ShellText;
import org.hawser.internal.runtime.TextFile;
import org.hawser.internal.runtime.UsageException;

/** The allocations of PBS, LSF and Grid Engine, and their commands that start a task on a host. */
final class OtherSchedulers {
  private OtherSchedulers() {}

  static Allocation find(Map<String, String> environment) throws UsageException {
    if (hasAll(environment, "PBS_JOBID", "PBS_NODEFILE")) {
      return ofPbs(environment);
    } else if (hasAll(environment, "LSB_JOBID", "LSB_MCPU_HOSTS")) {
      return ofLsf(environment);
    }
    return hasAll(environment, "JOB_ID", "PE_HOSTFILE")
        ? ofGridEngine(environment)
        : Allocation.NONE;
  }

  private static boolean hasAll(Map<String, String> environment, String... names) {
    return Arrays.stream(names).noneMatch(name -> environment.getOrDefault(name, "").isBlank());
  }

  /** Its file has a line for each rank. Both commands leave a task's streams to the job. */
  private static Allocation ofPbs(Map<String, String> environment) throws UsageException {
    String file = environment.getOrDefault("PBS_NODEFILE", "");
    HostList hosts =
        new HostList()
            .addLines(file, TextFile.read(Path.of(file), "PBS_NODEFILE"))
            .requireMoreThan(0, "the PBS_NODEFILE " + file);
    String starter = command(environment, "", "pbs_tmrsh", "");
    // Only Torque lacks the first, and only its pbsdsh takes a host's name.
    starter = starter.isEmpty() ? command(environment, "", "pbsdsh", " -h") : starter;
    return new Allocation(
        "tm", hosts.pool(MapBy.MENTION), starter, starter.isEmpty(), Map.of(), null);
  }

  private static Allocation ofLsf(Map<String, String> environment) throws UsageException {
    String[] words = environment.getOrDefault("LSB_MCPU_HOSTS", "").strip().split("\\s+", -1);
    HostList hosts = new HostList();
    for (int i = 0; i < words.length; i += 2) {
      add(hosts, Arrays.copyOfRange(words, i, Math.min(i + 2, words.length)), "LSB_MCPU_HOSTS");
    }
    String folder = environment.getOrDefault("LSF_BINDIR", "");
    return Allocation.startedBy(
        "lsf", command(environment, folder, "blaunch", ""), hosts.pool(MapBy.MENTION));
  }

  /** Each line has a host, its slots, a queue and its cores. */
  private static Allocation ofGridEngine(Map<String, String> environment) throws UsageException {
    String file = environment.getOrDefault("PE_HOSTFILE", "");
    HostList hosts = new HostList();
    for (String line : TextFile.read(Path.of(file), "PE_HOSTFILE").lines().toList()) {
      if (!line.isBlank()) {
        add(hosts, line.strip().split("\\s+", -1), file);
      }
    }
    hosts.requireMoreThan(0, "the PE_HOSTFILE " + file);
    String folder = environment.get("SGE_ROOT") + "/bin/" + environment.get("ARC");
    return Allocation.startedBy(
        "gridengine", command(environment, folder, "qrsh", " -inherit -V"), hosts.pool(MapBy.SLOT));
  }

  private static void add(HostList hosts, String[] words, String origin) throws UsageException {
    if (words.length < 2) {
      throw new BadEntry(BadEntry.quote(words[0]) + " has no number of slots after it").at(origin);
    }
    hosts.addList(origin, words[0] + " slots=" + words[1]);
  }

  /** A line for the shell. Empty unless the program is on the search path, or in {@code folder}. */
  private static String command(
      Map<String, String> environment, String folder, String program, String options) {
    for (String place : (environment.getOrDefault("PATH", "") + ":" + folder).split(":", -1)) {
      File file = new File(place, program);
      if (place.startsWith("/") && file.isFile() && file.canExecute()) {
        return ShellText.quoted(file) + options;
      }
    }
    return "";
  }
}
