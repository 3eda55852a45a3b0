package org.hawser.internal.runtime.group;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.hawser.internal.runtime.UsageException;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.hawser.internal.runtime.host.JobSettings;
import org.hawser.internal.runtime.job.Escalation;
import org.hawser.internal.runtime.job.Job;
import org.hawser.internal.runtime.job.JobHistory;
import org.hawser.internal.runtime.job.PreparedJob;
import org.hawser.internal.runtime.placement.SlotRequest;
import org.hawser.internal.runtime.placement.ThisMachine;
import org.hawser.internal.runtime.pmi.PmiJobLayout;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.program.Installation;
import org.hawser.internal.runtime.program.Program;
import org.hawser.internal.runtime.remote.HostAccess;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.spec.JobAffinity;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The part of a group that runs as one job: all of an MPI group, or one process of a plain one. It
 * has a thread while it has slots. Its group's lock guards what changes.
 */
final class GroupJob {
  /** Each further restart waits this much longer, up to ten times as long. */
  private static final long RESTART_DELAY_MILLIS = 100;

  final int firstRank;
  final List<Program> programsByRank;

  Slots.@Nullable Ticket ticket;
  @Nullable HeldSlots held;
  @Nullable Job running;
  @Nullable Escalation stop;
  boolean isRemoved;
  boolean hasEnded;
  int restarts;
  int[] exitCodes = {};
  final JobHistory history = new JobHistory();

  private final RunningGroup group;
  private final PreparedGroup plan;
  private final int program;
  private final List<Consumer<Job>> earlySignals = new ArrayList<>();
  private volatile boolean isStarting;
  private int[] lostProcesses = {};
  private final Set<String> lostHosts = new HashSet<>();
  private boolean rollsBack;

  /** {@code program} is that of the plan whose hosts it may move to. */
  GroupJob(
      RunningGroup group,
      PreparedGroup plan,
      int firstRank,
      List<Program> programsByRank,
      int program) {
    this.group = group;
    this.plan = plan;
    this.firstRank = firstRank;
    this.programsByRank = programsByRank;
    this.program = program;
  }

  /** Says whether it has slots, and so processes that run or are about to. */
  boolean signal(int rank, String name) {
    if (running != null) {
      running.signal(rank, name);
    } else if (isStarting && earlySignals.size() < Job.MAX_SIGNALS) {
      earlySignals.add(first -> first.signal(rank, name));
    }
    return running != null || isStarting;
  }

  /** Takes no lock. */
  void startOn(HeldSlots granted) {
    isStarting = true;
    group.hasHadSlots = true;
    group.runtime.services.workers().execute(() -> serve(granted));
  }

  private void serve(HeldSlots granted) {
    Outcome outcome;
    boolean hasLostHost;
    do {
      outcome = attempt(granted);
      isStarting = false;
      hasLostHost = blameHosts(granted);
      if (!rollsBack && !mayRestart(outcome)) {
        group.runtime.slots.release(granted);
        group.onEnd(this, outcome);
        return;
      }
    } while (!hasLostHost);
    group.move(this, granted);
  }

  /** After it has lost a host. */
  SlotRequest nextRequest() throws UsageException {
    return rollsBack ? plan.slots().without(lostHosts) : plan.slots().more(1, program);
  }

  /** It will not run again. */
  void close(Outcome outcome) {
    try (history) {
      history.endEvents(outcome);
    } catch (IOException e) {
      group.streams.notice("cannot close the folder of checkpoints: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Outcome attempt(HeldSlots granted) {
    Outcome outcome;
    boolean isReported = false;
    rollsBack = false;
    try {
      outcome = run(granted);
      isReported = !plan.spec().isPlain();
    } catch (UsageException | IOException | InterruptedException | RuntimeException | Error e) {
      outcome = Outcome.of(e);
    }
    if (!isReported && outcome.kind() == Outcome.Kind.FAILED && !outcome.report().isEmpty()) {
      group.streams.notice(outcome.reportOf(firstRank));
    }
    return outcome;
  }

  private Outcome run(HeldSlots granted) throws IOException, UsageException, InterruptedException {
    JobSpec spec = plan.spec();
    ProcessLayout layout =
        ProcessLayout.of(granted.placement(), group.runtime.hosts, spec.launchAgent());
    PmiProtocol protocol = plan.mpi().protocol();
    if (protocol == PmiProtocol.CRAY && spec.launchAgent() == null) {
      layout = layout.inOneStep(group.runtime.hosts.allocation());
    }
    List<String> hosts = new ArrayList<>();
    for (HostAccess host : layout.hosts()) {
      boolean needsOwnName = protocol == PmiProtocol.CRAY && host.name().equals(ThisMachine.NAME);
      hosts.add(needsOwnName ? ThisMachine.hostName() : host.name());
    }
    int[] hostByRank = Arrays.copyOf(layout.hostByProcess(), layout.shape().ranks());
    try (CrayResources.Claim claim =
        protocol == PmiProtocol.CRAY ? claim(hosts, hostByRank) : null) {
      PmiJobLayout pmi =
          new PmiJobLayout(
              group.id(),
              firstRank,
              protocol,
              plan.mpi().isCertain(),
              hosts,
              hostByRank,
              layout.programByRank(),
              claim == null ? 0 : claim.port,
              claim == null ? new int[0] : claim.firstPidByHost);
      boolean countsSlots = !group.runtime.hosts.oversubscribes();
      int[] neighbours = new int[hosts.size()];
      for (int process : countsSlots ? layout.shape().processes() : new int[0]) {
        neighbours[layout.hostByProcess()[process]] =
            granted.placement().machineOf(process).slots();
      }
      // With slots as seats, jobs that run side by side share no CPU.
      int[] seats = countsSlots || spec.isPlain() ? granted.slotByProcess() : new int[0];
      Installation installation = group.runtime.services.installation();
      CheckpointFolder folder =
          spec.checkpoints() == null
              ? null
              : history.open(
                  spec, programsByRank, !layout.isAllLocal(), installation, group.streams::notice);
      JobSettings settings =
          new JobSettings(
              pmi,
              JobAffinity.of(spec, granted.placement(), firstRank, seats),
              neighbours,
              folder == null ? null : folder.beginRun());
      boolean isResumed = folder != null && folder.latest().number() > 0;
      List<Program> programs =
          isResumed ? PreparedGroup.standIns(spec, installation) : programsByRank;
      return run(
          new PreparedJob(
              spec,
              layout,
              programs,
              settings,
              folder == null ? Program.titleOf(programs) : folder.title()),
          granted);
    }
  }

  private CrayResources.Claim claim(List<String> hosts, int[] hostByRank) throws IOException {
    int[] ranksByHost = new int[hosts.size()];
    for (int host : hostByRank) {
      ranksByHost[host]++;
    }
    return CrayResources.claim(
        group.runtime.services.installation().cache().resolve("cray-ledger"),
        plan.spec().controlPorts().first(),
        plan.spec().controlPorts().last(),
        hosts,
        ranksByHost);
  }

  private Outcome run(PreparedJob prepared, HeldSlots granted)
      throws IOException, InterruptedException {
    Job own;
    synchronized (group) {
      if (stop != null) {
        return Outcome.INTERRUPTED;
      }
      own =
          new Job(
              prepared,
              group.runtime.services,
              group.runtime.logins,
              group.streams,
              history,
              new SpawnedJobs(prepared, granted.placement().machines(), group.runtime.hosts),
              group.onStart());
      running = own;
      earlySignals.forEach(signal -> signal.accept(own));
      earlySignals.clear();
      held = granted;
    }
    try {
      return own.run();
    } finally {
      synchronized (group) {
        running = null;
        exitCodes = own.exitCodes();
        lostProcesses = own.processesOnLostHosts();
        lostHosts.addAll(own.lostHosts());
        rollsBack = own.rollsBack() && stop == null;
      }
    }
  }

  private boolean blameHosts(HeldSlots granted) {
    int[] lost = lostProcesses;
    lostProcesses = new int[0];
    for (int process : lost) {
      group.runtime.slots.suspect(granted, process);
    }
    return lost.length > 0
        || (rollsBack
            && Arrays.stream(plan.spec().shape().processes())
                .anyMatch(
                    process -> lostHosts.contains(granted.placement().machineOf(process).name())));
  }

  /** Waits a moment first, which a stop cuts short. */
  private boolean mayRestart(Outcome outcome) {
    synchronized (group) {
      if (outcome.kind() != Outcome.Kind.FAILED
          || restarts >= plan.spec().restarts()
          || stop != null) {
        return false;
      }
      long delayNanos =
          TimeUnit.MILLISECONDS.toNanos(RESTART_DELAY_MILLIS * Math.min(restarts, 10));
      long dueNanos = System.nanoTime() + delayNanos;
      try {
        while (stop == null && dueNanos - System.nanoTime() > 0) {
          TimeUnit.NANOSECONDS.timedWait(group, dueNanos - System.nanoTime());
        }
      } catch (InterruptedException e) {
        return false;
      }
      restarts += stop == null ? 1 : 0;
      return true;
    }
  }
}
