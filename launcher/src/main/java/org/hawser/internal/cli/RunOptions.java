package org.hawser.internal.cli;

import static java.util.Objects.requireNonNullElse;
import static org.hawser.internal.runtime.pmi.PmiProtocol.CRAY;
import static org.hawser.internal.runtime.pmi.PmiProtocol.PMI1;
import static org.hawser.internal.runtime.pmi.PmiProtocol.PMIX;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.cli.RunArguments.Section;
import org.hawser.internal.cli.RunArguments.Use;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.MapBy;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.program.MpiLibrary;
import org.hawser.internal.runtime.program.ProgramRequest;
import org.hawser.internal.runtime.spec.HostChoice;
import org.hawser.internal.runtime.spec.JobSpecBuilder;
import org.hawser.internal.runtime.spec.JobSpecBuilder.ProgramChoice;
import org.hawser.internal.runtime.spec.McaParameter;
import org.hawser.internal.runtime.spec.NetworkSpec;
import org.hawser.internal.runtime.spec.PortRange;

/**
 * Turns the options of {@code hawser run} into the typed values of a {@link JobSpecBuilder}, which
 * knows what they mean together. Of several that set one thing, the last wins.
 */
final class RunOptions {
  private final JobSpecBuilder job;

  /** Open MPI's parameters give the start and the length of a range apart. */
  private int firstPort;

  private int portCount = PortRange.MAX_PORT;

  private RunOptions(JobSpecBuilder job) {
    this.job = job;
  }

  /** Programs that {@code job} has already are a group's templates. */
  static void read(RunArguments arguments, JobSpecBuilder job, MapOptions.LocalMachine machine)
      throws UsageException {
    boolean hasTemplates = !job.programs.isEmpty();
    if (hasTemplates && ProgramOptions.areIn(arguments)) {
      throw new UsageException(
          "a group has templates or else programs among its arguments, so beside templates these"
              + " can name no program, and no option of one such as -np, -x or -cp");
    }
    RunOptions options = new RunOptions(job);
    List<Section> sections = arguments.sections();
    MapBy order = job.hosts.order;
    List<Use> shared = new ArrayList<>();
    for (int i = 0; i < sections.size(); i++) {
      Section section = sections.get(i);
      HostChoice ownHosts = null;
      // Once a later program names hosts, those that name none share the first program's.
      if (i > 0 && section.uses().stream().anyMatch(HostOptions::namesHosts)) {

        List<Use> own = new ArrayList<>(shared);
        own.removeIf(HostOptions::namesHosts);
        own.addAll(section.uses());
        ownHosts = HostOptions.read(own, order, machine);
      } else {
        shared.addAll(section.uses());
      }
      if (!hasTemplates) {
        ProgramRequest request = ProgramOptions.read(arguments, i);
        Use count = section.last(Option.RANKS);
        job.programs.add(
            new ProgramChoice(request, count == null ? 0 : Values.count(count), ownHosts));
      }
      for (Use use : section.uses()) {
        options.apply(use);
      }
    }
    job.hosts = HostOptions.read(shared, order, machine);
    job.lastingOptions.addAll(LastingOptions.wordsOf(shared));
    job.countsProcesses = job.isRedundant && !hasTemplates;
  }

  private void apply(Use use) throws UsageException {
    switch (use.option()) {
      case REPLICAS -> job.replicas = Values.count(use);
      case REPLICATE -> job.replicatedRanks.or(Values.numbers(use, use.value(), "ranks"));
      case REDUNDANT -> job.isRedundant = true;
      case WITH_FT ->
          job.survivesRanks =
              Values.constant(use, "needs ulfm or no", List.of(Tolerance.values())) != Tolerance.NO;
      case CHECK_TWINS -> job.checksTwins = true;
      case NO_CHECK_TWINS -> job.checksTwins = false;
      case NO_REPLACE -> job.replaces = false;
      case CHECKPOINT -> job.checkpointFolder = Values.path(use);
      case CHECKPOINT_EVERY -> job.checkpointInterval = Values.seconds(use);
      case FAILURE_TIMEOUT -> job.failureTimeout = Values.seconds(use);
      case TIMEOUT -> job.timeout = Values.seconds(use);
      case TAG_OUTPUT -> job.tagsOutput = true;
      case OUTPUT_DIRECTORY -> job.outputDirectory = Values.path(use);
      case EVENTS -> job.eventsFile = Values.path(use);
      case TRACE -> job.traceFile = Values.path(use);
      case STATS -> job.printsStatistics = true;
      case DEBUG -> job.debug = Values.debug(use);
      case LAUNCH_AGENT -> setLaunchAgent(use);
      case LINK ->
          job.link = Values.constant(use, "needs auto, tcp or ofi", List.of(LinkChoice.values()));
      case COMPRESS ->
          job.compression =
              Values.constant(use, "needs auto, on or off", List.of(Compression.values()));
      case INTERFACES -> job.interfaces = NetworkSpec.checkInterfaces(use.value(), use.flag());
      case PORTS -> job.ports = PortRange.parse(use.value(), use.flag());
      case MPI ->
          job.library = Values.constant(use, "is hawser or native", List.of(MpiLibrary.values()));
      case PMI ->
          job.pmi = Values.constant(use, "needs pmi1, pmix or cray", List.of(PMI1, PMIX, CRAY));
      case MCA -> applyParameter(use);
      case GRACE -> job.grace = use.value().equals("0") ? Duration.ZERO : Values.seconds(use);
      case REPORT_BINDINGS -> job.reportsBindings = true;
      case LAUNCHER -> setLauncher(use);
      case MEMORY_KINDS -> {
        // It changes nothing.
      }
      case MEANINGLESS, MEANINGLESS_WITH_VALUE -> passOverUnless(false, use);
      case HOSTS, HOSTFILE, DEFAULT_HOSTFILE, NO_LOCAL, NO_OVERSUBSCRIBE, RESOURCE_MANAGER -> {
        // HostOptions reads these.
      }
      case MAP_BY,
          RANK_BY,
          BIND_TO,
          RANKFILE,
          RANKS_PER_HOST,
          CPUS_PER_RANK,
          CPU_SET,
          COUNT_HWTHREADS -> {
        // MapOptions reads these.
      }
      case PROGRAM_FILE, SHORTHAND, SHORTHAND_WITH_VALUE -> {
        // RunArguments has put others in their place.
      }
      case RANKS,
          CLASS_PATH,
          DIRECTORY,
          REPRESENTATION,
          EXPORT,
          GLOBAL_VARIABLE,
          PROGRAM_VARIABLE -> {
        // These belong to programs; see ProgramOptions.
      }
      case DRY_RUN, HELP, VERSION, IMPLIED, UNSUPPORTED -> {
        // These say nothing of the job.
      }
    }
  }

  /** Open MPI's {@code --mca NAME VALUE}. */
  private void applyParameter(Use use) throws UsageException {
    String name = use.value();
    String value = use.values().getLast();
    boolean isHonoured = true;
    switch (name) {
      case "plm_rsh_agent", "orte_rsh_agent", "plm_ssh_agent" -> setLaunchAgent(use);
      case "btl_tcp_if_include" -> job.interfaces = NetworkSpec.checkInterfaces(value, name);
      case "btl_tcp_if_exclude" -> job.interfaces = NetworkSpec.checkInterfaces("^" + value, name);
      case "btl_tcp_port_min_v4" -> setPorts(PortRange.port(value, name), portCount);
      case "btl_tcp_port_range_v4" -> setPorts(firstPort, Values.count(value, name));
      case "btl" -> {
        isHonoured = value.equals("tcp,self") || value.equals("self,tcp");
        job.link = isHonoured ? LinkChoice.TCP : job.link;
      }
      default -> isHonoured = false;
    }
    // The others are for Open MPI's own launcher.
    if (name.matches("(?!(plm|orte|prte|oob|routed|ess|ras|rmaps|hwloc)(_|$))\\w+")
        && !use.flag().endsWith("prtemca")) {
      String prefix = use.flag().endsWith("pmixmca") ? "PMIX_MCA_" : "OMPI_MCA_";
      job.parameters.add(new McaParameter(use.toString(), prefix + name, value, isHonoured));
    } else {
      passOverUnless(isHonoured, use);
    }
  }

  private void setLaunchAgent(Use use) throws UsageException {
    job.launchAgent = RuntimeHosts.checkLaunchAgent(use.values().getLast(), use.flag());
  }

  /** Hydra's. With {@code fork} it starts every rank here, whatever host it names. */
  private void setLauncher(Use use) {
    switch (use.value()) {
      case "fork", "manual" -> job.localOnlyOption = use.toString();
      case "ssh" -> job.launchAgent = requireNonNullElse(job.launchAgent, RuntimeHosts.SSH);
      default -> passOverUnless(false, use);
    }
  }

  private void setPorts(int first, int count) {
    firstPort = first;
    portCount = count;
    if (first > 0) {
      job.ports = new PortRange(first, Math.min(first + count - 1, PortRange.MAX_PORT));
    }
  }

  private void passOverUnless(boolean isHonoured, Use use) {
    if (!isHonoured) {
      job.passedOver.add(use.toString());
    }
  }

  /** Open MPI's words, of which the first two mean the same. */
  private enum Tolerance {
    ULFM,
    MPI,
    NO
  }
}
