package org.hawser.internal.runtime.spec;

import static java.util.Objects.requireNonNullElse;
import static org.hawser.internal.wire.ControlMessage.REPRESENTATION_VARIABLE;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hawser.internal.job.Compression;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.LinkChoice;
import org.hawser.internal.runtime.NumberLists;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.placement.HostPool;
import org.hawser.internal.runtime.placement.RuntimeHosts;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.program.MpiLibrary;
import org.hawser.internal.runtime.program.ProgramRequest;
import org.hawser.internal.runtime.spec.JobSpec.ProgramSpec;
import org.jspecify.annotations.Nullable;

/**
 * Collects the options of a job, in any order. Its fields start with the defaults and mean what the
 * components of {@link JobSpec} do. Whoever sets one has checked that value by itself, and {@link
 * #build} checks what the values mean together.
 */
public final class JobSpecBuilder implements Cloneable {
  /**
   * A program as it was asked for.
   *
   * @param count its ranks; 0 to choose by the hosts
   * @param hosts null for those that the job's programs share
   */
  public record ProgramChoice(ProgramRequest request, int count, @Nullable HostChoice hosts) {}

  /** Hydra's variables, and the one that ranks read under other launchers. */
  private static final List<String> PORT_VARIABLES =
      List.of("MPICH_PORT_RANGE", "MPIR_CVAR_CH3_PORT_RANGE", "HAWSER_PORTS");

  private static final String CONTROL_PORTS_VARIABLE = "HAWSER_CONTROL_PORTS";

  /** Below those that Linux gives to outgoing connections. */
  private static final PortRange CONTROL_PORTS = new PortRange(24_000, 27_999);

  public boolean isPlain;
  public int restarts;
  public @Nullable Duration timeout;
  public @Nullable Duration grace;

  /** For each replicated rank; 0 if not given. */
  public int replicas;

  /** Empty for all. */
  public BitSet replicatedRanks = new BitSet();

  public boolean isRedundant;
  public boolean survivesRanks;

  /** Whether a program's count is of processes, two for each rank, as under {@code --redundant}. */
  public boolean countsProcesses;

  public boolean checksTwins = true;
  public boolean replaces = true;
  public @Nullable Path checkpointFolder;
  public @Nullable Duration checkpointInterval;
  public boolean mustResume;

  /** Those of {@link CheckpointSpec#options} that no other field gives. */
  public List<String> lastingOptions = new ArrayList<>();

  public Duration failureTimeout = Duration.ofSeconds(10);

  /** Names those of the runtime's hosts that stand in for all of them; empty for all. */
  public List<String> onlyHosts = List.of();

  public HostChoice hosts = new HostChoice();
  public @Nullable String launchAgent;

  /** An option that goes with no other host than this machine. */
  public @Nullable String localOnlyOption;

  public BitSet cpus = new BitSet();
  public boolean isPinned;
  public boolean reportsBindings;

  public LinkChoice link = LinkChoice.AUTO;
  public @Nullable String interfaces;
  public @Nullable PortRange ports;
  public Compression compression = Compression.AUTO;

  public @Nullable MpiLibrary library;
  public @Nullable PmiProtocol pmi;
  public @Nullable DebugSpec debug;

  public boolean inheritsStreams;
  public boolean pipesInput;
  public boolean tagsOutput;
  public boolean printsStatistics;
  public @Nullable Path outputDirectory;
  public @Nullable Path eventsFile;
  public @Nullable Path traceFile;

  public List<ProgramChoice> programs = new ArrayList<>();
  public List<String> passedOver = new ArrayList<>();
  public List<McaParameter> parameters = new ArrayList<>();

  private final RuntimeHosts runtime;

  /** For a job that is to run on {@code runtime}. */
  public JobSpecBuilder(RuntimeHosts runtime) {
    this.runtime = runtime;
    launchAgent = runtime.launchAgent();
  }

  @Override
  public JobSpecBuilder clone() {
    try {
      JobSpecBuilder copy = (JobSpecBuilder) super.clone();
      copy.replicatedRanks = (BitSet) replicatedRanks.clone();
      copy.programs = new ArrayList<>(programs);
      copy.passedOver = new ArrayList<>(passedOver);
      copy.lastingOptions = new ArrayList<>(lastingOptions);
      copy.parameters = new ArrayList<>(parameters);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** It reads no file and contacts no host, so a program may yet turn out to be missing. */
  public JobSpec build() throws UsageException {
    List<ProgramSpec> counted = countedPrograms();
    JobShape shape = shape(counted);
    check(shape);
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.putAll(counted.getFirst().request().environment());
    String controlPorts = variables.get(CONTROL_PORTS_VARIABLE);
    return new JobSpec(
        shape,
        counted,
        isPlain,
        restarts,
        isRedundant,
        checksTwins,
        replaces && !isRedundant,
        checkpoints(shape),
        failureTimeout,
        timeout == null ? timeoutIn(variables) : timeout,
        grace,
        launchAgent,
        new CpuSpec(cpus, isPinned, reportsBindings),
        network(variables),
        library,
        pmi,
        controlPorts == null
            ? CONTROL_PORTS
            : PortRange.parse(controlPorts, CONTROL_PORTS_VARIABLE),
        debug,
        streams(),
        passedOver,
        parameters);
  }

  private @Nullable CheckpointSpec checkpoints(JobShape shape) {
    if (checkpointFolder == null) {
      return null;
    }
    List<String> options = new ArrayList<>(lastingOptions);
    int most = shape.processLimit() / shape.ranks();
    options.addAll(List.of("--replicas", Integer.toString(most)));
    if (shape.processes().length < shape.processLimit()) {
      options.addAll(List.of("--replicate", NumberLists.format(replicatedRanks)));
    }
    if (checkpointInterval != null) {
      options.addAll(
          List.of(
              "--checkpoint-every",
              BigDecimal.valueOf(checkpointInterval.toMillis(), 3).toPlainString()));
    }
    return new CheckpointSpec(
        checkpointFolder.toAbsolutePath(), checkpointInterval, mustResume, options);
  }

  /** Also of a job that cannot be built, whose refusal must go somewhere. */
  public StreamSpec streams() {
    return new StreamSpec(
        inheritsStreams,
        outputDirectory,
        pipesInput,
        tagsOutput,
        printsStatistics,
        eventsFile,
        traceFile);
  }

  /** Hydra and Open MPI read this too, and take a number below 1 for no limit. */
  private static @Nullable Duration timeoutIn(Map<String, String> variables) throws UsageException {
    String given = variables.getOrDefault("MPIEXEC_TIMEOUT", "").strip();
    if (!given.matches("(-?\\d{1,9})?")) {
      throw new UsageException(
          "MPIEXEC_TIMEOUT needs a whole number of seconds, not '" + given + "'");
    }
    return given.isEmpty() || Long.parseLong(given) < 1
        ? null
        : Duration.ofSeconds(Long.parseLong(given));
  }

  private void check(JobShape shape) throws UsageException {
    if (checkpointFolder == null && checkpointInterval != null) {
      throw new UsageException("--checkpoint-every needs --checkpoint DIR");
    } else if (checkpointFolder != null
        && (isPlain || isRedundant || pmi != null || debug != null)) {
      throw new UsageException(
          "--checkpoint cannot go with "
              + (isPlain
                  ? "a plain group"
                  : isRedundant ? "--redundant" : pmi != null ? "--pmi" : "--debug"));
    } else if (survivesRanks && (checkpointFolder != null || isPlain || pmi != null)) {
      throw new UsageException(
          "--with-ft cannot go with "
              + (isPlain ? "a plain group" : pmi != null ? "--pmi" : "--checkpoint"));
    } else if (isPlain && (shape.isReplicated() || pmi != null)) {
      throw new UsageException("a plain group is no MPI job, and has neither replicas nor a PMI");
    } else if (isPlain && (eventsFile != null || traceFile != null)) {
      String flag = eventsFile != null ? "--events" : "--trace";
      throw new UsageException(flag + " is for MPI jobs, and not for a plain group");
    } else if (pmi != null && shape.isReplicated()) {
      throw new UsageException("--pmi starts ranks on their own MPI, which cannot have replicas");
    } else if (library == MpiLibrary.HAWSER && (isPlain || pmi != null)) {
      throw new UsageException("--mpi hawser goes neither with --pmi nor with a plain group");
    } else if (debug != null) {
      debug.check(shape);
    }
  }

  private List<ProgramSpec> countedPrograms() throws UsageException {
    if (programs.isEmpty()) {
      throw new UsageException("no program to run; see hawser run --help");
    }
    RuntimeHosts available = runtime.only(onlyHosts);
    boolean hasOwnHosts = programs.stream().anyMatch(program -> program.hosts() != null);
    boolean areUnlike =
        programs.stream()
            .anyMatch(
                program -> program.request().environment().containsKey(REPRESENTATION_VARIABLE));
    List<ProgramSpec> counted = new ArrayList<>();
    for (ProgramChoice program : programs) {
      HostChoice choice = requireNonNullElse(program.hosts(), hosts);
      if (choice.rankfile != null && hasOwnHosts) {
        throw new UsageException("a rankfile places all ranks, so no later program can name hosts");
      }
      HostPool pool = choice.pool(available);
      if (pool.slots() == 0) {
        throw new UsageException(
            "none of the hosts has a slot"
                + (choice.avoidsLauncher ? " but the launcher's own" : ""));
      }
      // Hosts that several programs share say nothing of the ranks of one.
      boolean fillsSlots =
          programs.size() == 1
              ? hosts.givesCount(available)
              : program.hosts() != null
                  || (hasOwnHosts && counted.isEmpty() && hosts.named != null);
      if (localOnlyOption != null
          && !pool.machines().stream().allMatch(host -> runtime.isThisMachine(host.name()))) {
        throw new UsageException(
            localOnlyOption + " cannot start ranks on other hosts; leave it out");
      }
      ProgramRequest request = program.request();
      if (areUnlike && !request.environment().containsKey(REPRESENTATION_VARIABLE)) {
        request = request.withVariable(REPRESENTATION_VARIABLE, ""); // Not all ranks are alike.
      }
      counted.add(new ProgramSpec(request, ranksOf(program, pool, fillsSlots), pool, choice));
      checkSlots(counted);
    }
    return counted;
  }

  /** The last of the {@code programs} may share its hosts with earlier ones. */
  private static void checkSlots(List<ProgramSpec> programs) throws UsageException {
    ProgramSpec last = programs.getLast();
    if (last.choice().staysInSlots) {
      long ranks =
          programs.stream()
              .filter(program -> program.hosts().equals(last.hosts()))
              .mapToLong(ProgramSpec::ranks)
              .sum();
      if (ranks > last.hosts().slots()) {
        throw new UsageException(
            "%s ranks would oversubscribe the %s slots".formatted(ranks, last.hosts().slots()));
      }
    }
  }

  private int ranksOf(ProgramChoice program, HostPool pool, boolean fillsSlots)
      throws UsageException {
    int count;
    if (program.count() > 0) {
      count = program.count();
    } else if (fillsSlots) {
      count = pool.slots();
    } else if (programs.size() > 1) {
      count = 1;
    } else if (countsProcesses) {
      throw new UsageException("--redundant needs -np, the number of processes");
    } else {
      count = pool.slots();
    }
    if (countsProcesses && count % 2 != 0) {
      throw new UsageException(
          "with --redundant, -np counts two processes for each rank, so it must be even, not "
              + count);
    }
    return countsProcesses ? count / 2 : count;
  }

  private JobShape shape(List<ProgramSpec> counted) throws UsageException {
    long total = counted.stream().mapToLong(ProgramSpec::ranks).sum();
    int ranks = (int) Math.min(total, JobShape.MAX_PROCESSES + 1);
    boolean isPartial = !replicatedRanks.isEmpty();
    if (isRedundant && (replicas > 0 || isPartial)) {
      throw new UsageException(
          "--redundant gives every rank two replicas, so it cannot go with "
              + (replicas > 0 ? "--replicas" : "--replicate"));
    } else if (replicatedRanks.length() > ranks) {
      throw new UsageException(
          "--replicate names rank %s, but the ranks are 0 to %s"
              .formatted(replicatedRanks.length() - 1, ranks - 1));
    }
    int each = replicas > 0 ? replicas : isRedundant || isPartial ? 2 : 1;
    int[] replicasByRank = new int[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      replicasByRank[rank] = !isPartial || replicatedRanks.get(rank) ? each : 1;
    }
    try {
      return new JobShape(replicasByRank, checkpointFolder != null, survivesRanks);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Any option wins over {@code variables}. */
  private NetworkSpec network(Map<String, String> variables) throws UsageException {
    String variable = NetworkSpec.INTERFACES_VARIABLE;
    String usual = NetworkSpec.checkInterfaces(variables.getOrDefault(variable, ""), variable);
    PortRange range = PortRange.ANY;
    for (String name : PORT_VARIABLES) {
      String text = variables.getOrDefault(name, "");
      if (!text.isEmpty() && !text.equals("0:0")) {
        range = PortRange.parse(text, name);
      }
    }
    return new NetworkSpec(
        link, requireNonNullElse(interfaces, usual), requireNonNullElse(ports, range), compression);
  }
}
