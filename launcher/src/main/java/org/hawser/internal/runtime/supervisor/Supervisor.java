package org.hawser.internal.runtime.supervisor;

import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.membership.Coordinator;
import org.hawser.internal.runtime.checkpoint.Checkpoint;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.host.JournalUpdate;
import org.hawser.internal.runtime.pmi.PmiEvent;
import org.hawser.internal.runtime.pmi.PmiJobLayout;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.remote.RemoteHost;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.runtime.spec.JobSpec;
import org.hawser.internal.runtime.spec.NetworkSpec;
import org.hawser.internal.runtime.stdio.OutputEnd;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Abort;
import org.hawser.internal.wire.ControlMessage.Caught;
import org.hawser.internal.wire.ControlMessage.Clock;
import org.hawser.internal.wire.ControlMessage.Crash;
import org.hawser.internal.wire.ControlMessage.Diverged;
import org.hawser.internal.wire.ControlMessage.Exiting;
import org.hawser.internal.wire.ControlMessage.Finished;
import org.hawser.internal.wire.ControlMessage.Holding;
import org.hawser.internal.wire.ControlMessage.Inspected;
import org.hawser.internal.wire.ControlMessage.Position;
import org.hawser.internal.wire.ControlMessage.Recorded;
import org.hawser.internal.wire.ControlMessage.Report;
import org.hawser.internal.wire.ControlMessage.Traffic;
import org.hawser.internal.wire.ControlMessage.Unreachable;
import org.hawser.internal.wire.ControlMessage.Welcome;
import org.hawser.internal.wire.ImageReport;
import org.hawser.internal.wire.Wiring;
import org.jspecify.annotations.Nullable;

/**
 * A job's state as a function of what its processes do and of the time that passes. It hands each
 * event to the policies that it concerns. One thread drives it.
 */
public final class Supervisor implements RemoteHost.Listener {
  private static final int MAX_WARNINGS = 16;

  private final JobSpec spec;
  private final ProcessLayout layout;
  private final JobShape shape;
  private final long seed;

  private final Wiring firstWiring;
  private final JobHost host;
  private final SupervisorOutput output;
  private final ProcessTable processes;
  private final Coordinator coordinator;
  private final InitWatch inits;
  private final SilenceWatch silence;
  private final LagWatch lags;
  private final PartitionWatch partitions;
  private final Losses losses;
  private final PoolWorkers pool;
  private final EarlyExits earlyExits;
  private final Retirement retirement;
  private final Inspection inspection;
  private final FrameTotals frames;
  private final HostTraffic hostTraffic;
  private final Set<String> warnings = new HashSet<>();
  private final PmiHub pmi;
  private final JournalHub journals;
  private final SignalAgreement signals;
  private final Cuts cuts;
  private final Recovery recovery;
  private BiConsumer<Integer, ControlMessage.Spawn> spawns = (_, _) -> {};
  private int unended;
  private boolean isOutOfTime;
  private boolean isInGrace;

  private @Nullable Outcome outcome;

  public Supervisor(
      JobSpec spec,
      ProcessLayout layout,
      PmiJobLayout pmiLayout,
      long seed,
      JobHost host,
      SupervisorOutput output) {
    this.spec = spec;
    this.layout = layout;
    this.shape = layout.shape();
    this.seed = seed;
    this.host = host;
    this.output = output;
    Duration timeout = spec.failureTimeout();
    Consumer<Outcome> end = this::end;
    processes = new ProcessTable(layout);
    coordinator = new Coordinator(shape, new CoordinatorEffects());
    inits = new InitWatch(processes, output, end);
    silence = new SilenceWatch(processes, timeout, host);
    lags = new LagWatch(processes, timeout, host, silence);
    partitions = new PartitionWatch(processes, timeout, host, end);
    pool = new PoolWorkers(processes, output);
    losses = new Losses(processes, host, output, end, pool, this::onSurvivedLoss);
    earlyExits = new EarlyExits(timeout, host, output, losses);
    retirement = new Retirement(shape, output);
    inspection = new Inspection(processes, host);
    frames = new FrameTotals(shape);
    hostTraffic = new HostTraffic(layout);
    pmi = new PmiHub(layout, pmiLayout, host, end);
    journals = new JournalHub(processes, host, lags);
    firstWiring = wiringOf(0);
    cuts = new Cuts(processes, coordinator, silence, host, this::rejoinOf);
    signals = new SignalAgreement(processes, host, cuts::isHoldingUp);
    recovery = new Recovery(processes, host, cuts, signals);
    unended = processes.all.size();
  }

  /** Each view has its own id, so that no process of an earlier one can connect. */
  private Wiring wiringOf(int view) {
    NetworkSpec network = spec.network();
    return new Wiring(
        ~seed + view,
        layout.hostByProcess().clone(),
        layout.clusterByProcess(),
        layout.privateProcesses(),
        network.link(),
        network.interfaces(),
        network.ports().first(),
        network.ports().last(),
        (int) Math.min(spec.failureTimeout().toMillis(), Integer.MAX_VALUE),
        network.compression());
  }

  private ControlMessage.Rejoin rejoinOf(JobView view) {
    return new ControlMessage.Rejoin(view, wiringOf(view.number()), "", recovery.undoEpoch());
  }

  /** Before any process starts. */
  public void replaceWith(CopyStarter starter) {
    recovery.replaceWith(new Replacements(processes, starter, new Newcomers(), host, output));
  }

  /** Before any process starts. */
  public void checkpointWith(CheckpointPolicy policy) {
    recovery.checkpointWith(policy);
  }

  /** Before any process starts. */
  public void restartWith(PoolWorkers.Starter starter) {
    pool.restartWith(starter);
  }

  /** Before any process starts: who hears that one asks for a new job. */
  public void spawnWith(BiConsumer<Integer, ControlMessage.Spawn> starter) {
    spawns = starter;
  }

  /** Whether a rank has lost its last replica through no fault of the program's. */
  public boolean hasEndedByAccident() {
    return losses.hasEndedByAccident();
  }

  /** After each batch of events: takes a cut further, or begins one that is due. */
  public void advanceCuts() {
    if (outcome != null || !shape.isProtected()) {
      return;
    }
    cuts.advance();
    signals.advance();
    if (outcome == null) {
      recovery.beginCutIfDue(isInGrace);
    }
  }

  private void onSurvivedLoss(SupervisedProcess member, Loss loss) {
    recovery.onSurvivedLoss(member, loss);
  }

  /** The job's own time. */
  public long nowMillis() {
    return processes.nowMillis;
  }

  public ProcessTable processes() {
    return processes;
  }

  /** Null while the job goes on. */
  public @Nullable Outcome outcome() {
    return outcome;
  }

  /** Ends the job, unless something else came first, as a divergence whose report is due. */
  public void end(Outcome ending) {
    if (!coordinator.hasDivergence() || ending.kind() == Outcome.Kind.CANCELLED) {
      conclude(ending);
    }
  }

  private void conclude(Outcome ending) {
    if (outcome == null) {
      assert ending.kind() != Outcome.Kind.FINISHED || unended == 0 : "a process still runs";
      outcome = ending;
      earlyExits.endProbation(processes.all);
      if (!ending.isInterruption()) {
        losses.announceDue(Long.MAX_VALUE);
      }
    }
  }

  /** The processes have been told to end, so it is no news when they do. */
  public void onGrace() {
    isInGrace = true;
    losses.keepQuiet();
  }

  /** Ends the job once its ranks have said what they are doing. */
  public void onOutOfTime(Outcome ending) {
    if (!isOutOfTime) {
      isOutOfTime = true;
      inspect(lines -> end(inits.hasAnyJoined() ? ending.withDetails(lines) : ending));
    }
  }

  public void inspect(Consumer<List<String>> reader) {
    inspection.request(
        lines -> reader.accept(Stream.concat(lines.stream(), recovery.status().stream()).toList()));
  }

  /** The lines of {@code --stats}. */
  public List<String> statistics() {
    return Stream.of(
            List.of(processes.summary(losses.count())), frames.lines(), hostTraffic.lines())
        .flatMap(List::stream)
        .toList();
  }

  /** Before any process starts. {@code images} has one for each rank, if the job is resumed. */
  public void begin(List<Checkpoint.RankImage> images) {
    journals.open(spec, images);
    if (!images.isEmpty()) {
      processes.all.forEach(member -> member.isRestoring = true);
      int[] imaged = images.stream().mapToInt(Checkpoint.RankImage::process).toArray();
      coordinator.beginNextView(rejoinOf(JobView.resumed(shape, imaged)));
    }
  }

  public void onStart(int process) {
    SupervisedProcess member = processes.get(process);
    assert member.state == SupervisedProcess.State.UNSTARTED : "started twice: " + process;
    member.state = SupervisedProcess.State.RUNNING;
    member.positions.move(ReplicaPositions.BEFORE_INIT, processes.nowMillis);
  }

  @Override
  public void onStarted(int process, long pid) {
    SupervisedProcess member = processes.get(process);
    member.pid = pid;
    if (!member.isReplacement && !member.isRestarting) {
      output.onEvent(JobEvent.numbered(JobEvent.Kind.PROCESS_START, process, pid));
    }
  }

  /** Lets time pass. The caller leaves out time in which it could not listen. */
  public void onTime(long elapsedMillis) {
    assert elapsedMillis >= 0;
    processes.nowMillis += elapsedMillis;
    losses.announceDue(processes.nowMillis);
    if (shape.isReplicated() && !coordinator.hasDivergence()) {
      silence.onTime(elapsedMillis);
      lags.onTime(output.isBackedUp() || cuts.isHoldingUp());
    }
    recovery.onTime();
    coordinator.onTime(elapsedMillis);
    partitions.onTime(elapsedMillis);
    inspection.onTime(elapsedMillis);
    inits.onTime(elapsedMillis);
  }

  @Override
  public boolean onHello(int process) {
    SupervisedProcess member = processes.get(process);
    if (member.state != SupervisedProcess.State.RUNNING) {
      return false;
    }
    member.connected = true;
    silence.hear(member);
    member.positions.move(
        member.isReplacement ? member.place() : ReplicaPositions.AFTER_INIT, processes.nowMillis);
    pmi.onHello(process);
    member.joined |= member.isReplacement;
    inits.onInit(member);
    host.send(
        process,
        new Welcome(
            shape,
            firstWiring,
            layout.programByRank()[shape.rankOf(process)],
            host.sharedMemory(process),
            seed,
            shape.isProtected() ? silence.heartbeatMillis() : 0,
            spec.isRedundant(),
            spec.checksTwins(),
            output.maxEvents()));
    coordinator.join(process);
    see(member, member.place());
    return true;
  }

  @Override
  public void onPmi(int process, PmiEvent event) {
    if (event instanceof PmiEvent.Joined) {
      inits.onInit(processes.get(process));
    } else if (event instanceof PmiEvent.Aborted(int code)) {
      abort(process, code, layout.describe(process) + " called MPI_Abort with code " + code);
    }
    pmi.onEvent(process, event);
  }

  @Override
  public void onJournal(int process, JournalUpdate update) {
    journals.onUpdate(processes.get(process), update);
  }

  @Override
  public void onMessage(int process, ControlMessage message) {
    SupervisedProcess member = processes.get(process);
    silence.hear(member);
    switch (message) {
      // It has no say any more, and waits for this.
      case Abort _, ControlMessage.AbortRanks _, Diverged _ when !coordinator.isLive(process) ->
          host.kill(process);
      case Abort abort -> abort(process, abort.exitCode(), abort.reason());
      case Crash crash -> member.pendingLoss = Loss.crash(process, crash.stackTrace());
      case ControlMessage.AbortRanks order -> losses.abortRanks(order);
      case ControlMessage.Withdrawal(String reason) ->
          member.giveUp(Loss.withdrawal(process, reason), host);
      case Position position -> {
        lags.onPosition(member, position.isWaitingForTwin());
        see(member, position.place());
      }
      case Finished _ -> {
        see(member, ReplicaPositions.IN_FINALIZE);
        coordinator.onMessage(process, message);
      }
      case Exiting exiting -> {
        member.exiting = exiting;
        see(member, exiting.place());
        coordinator.onMessage(process, message);
      }
      case Report report -> {
        member.reported = true;
        member.positions.move(ReplicaPositions.AFTER_FINALIZE, processes.nowMillis);
        frames.add(process, report);
      }
      case ControlMessage.Rejoined _ -> recovery.onRejoined(member);
      case ControlMessage.Written written -> recovery.onWritten(process, written);
      case Caught caught -> recovery.onCaught(member, caught);
      case Holding holding -> signals.onHolding(member, holding.call());
      case ControlMessage.Connecting _ -> {
        recovery.onConnecting();
        coordinator.onMessage(process, message);
      }
      case ControlMessage.Spawn order -> spawns.accept(process, order);
      case ControlMessage.Pooled news -> {
        coordinator.surviveRanks();
        pool.onPooled(member, news);
      }
      case ControlMessage.Restart order -> restart(process, order);
      case Traffic traffic -> hostTraffic.add(process, traffic);
      case ControlMessage.Warning(String text) -> warn(text);
      case Inspected answer when answer.round() < 0 -> inspection.onAnswer(process, answer);
      case Recorded _, Clock _ -> onRecord(process, message);
      case Unreachable report when shape.exists(report.process()) ->
          partitions.onUnreachable(member, processes.get(report.process()), report.cause());
      default -> coordinator.onMessage(process, message);
    }
  }

  private void warn(String text) {
    if (warnings.size() < MAX_WARNINGS && warnings.add(text)) {
      output.notice(text);
    }
  }

  private void restart(int asker, ControlMessage.Restart order) {
    int worker = order.process();
    if (asker != 0 || shape.isProtected() || !shape.exists(worker) || coordinator.isLive(worker)) {
      onProtocolError(asker, "asked for a restart of process " + worker + ", which is not due");
    } else if (outcome != null || isInGrace || pool.restart(processes.get(worker)) == null) {
      host.send(asker, order);
    } else {
      unended++;
      losses.onReplaced(worker);
      coordinator.restart(worker);
      onStart(worker);
    }
  }

  private void see(SupervisedProcess member, long place) {
    member.positions.see(place, processes.nowMillis);
    earlyExits.onMoved(member);
    member.forgetWhereNoTwinIs();
  }

  private void abort(int process, int code, String reason) {
    Outcome ending = Outcome.aborted(code, reason);
    processes.get(process).exitCode = ending.exitCode();
    output.end(process, OutputEnd.COMPLETE); // Its last words are the job's.
    if (isInGrace) {
      // It may only have missed a rank that has saved its work and left, as others are about to.
      host.kill(process);
    }
    end(ending);
  }

  private void onRecord(int process, ControlMessage message) {
    try {
      output.onRecord(process, message);
    } catch (ProtocolException e) {
      onProtocolError(process, "sent " + e.getMessage());
    }
  }

  @Override
  public void onProtocolError(int process, String problem) {
    end(Outcome.failure(layout.describe(process) + " " + problem));
  }

  @Override
  public void onDisconnect(int process) {
    processes.get(process).connected = false;
    signals.onGone(processes.get(process));
  }

  @Override
  public void onExit(int process, int exitCode) {
    SupervisedProcess member = processes.get(process);
    member.exitCode = member.exitCode == Outcome.NO_CODE ? exitCode : member.exitCode;
    if (exitCode == 0) {
      pmi.onCleanExit(process);
    }
    onDisconnect(process);
    if (outcome != null) {
      return;
    }
    assert !member.hasEnded() : "ended twice: " + process;
    member.endMillis = processes.nowMillis;
    judge(member, exitCode);
    assert member.hasEnded();
    if (member.liveTwins().isEmpty()) {
      earlyExits.endProbation(member.twins);
      inits.onRankEnd(shape.rankOf(process));
    }
    if (outcome == null) {
      assert member.isRankRunning() || coordinator.survivesRanks() || coordinator.hasDivergence()
          : "the job goes on without the rank of " + process;
      journals.onEnd(member);
      coordinator.remove(process);
    }
    recovery.onEnd(process);
    if (--unended == 0) {
      end(Outcome.SUCCESS);
    }
  }

  /** Decides whether a process that has just exited has finished its rank, or is lost. */
  private void judge(SupervisedProcess member, int exitCode) {
    if (member.retired && exitCode == 0) {
      retirement.onCleanExit(member);
    } else if (member.pendingLoss != null) {
      losses.lose(member, member.pendingLoss);
    } else if (exitCode != 0) {
      losses.lose(member, Loss.exit(member.process, exitCode));
    } else if (!member.reported) {
      earlyExits.onExitWithoutFinalize(member);
    } else {
      member.state = SupervisedProcess.State.FINISHED;
      member.positions.move(ReplicaPositions.FINISHED, processes.nowMillis);
      output.end(member.process, OutputEnd.COMPLETE);
      output.onEvent(new JobEvent(JobEvent.Kind.PROCESS_END, member.process, 0, ""));
    }
  }

  @Override
  public void onHostLost(int[] onHost, String cause) {
    List<SupervisedProcess> victims = new ArrayList<>();
    for (int process : onHost) {
      SupervisedProcess member = processes.get(process);
      if (!member.hasEnded()) {
        if (member.pendingLoss == null) {
          member.pendingLoss = Loss.withHost(process, layout.hostOf(process).name(), cause);
        }
        // A loss that ends the job comes first, so that no line says that it goes on.
        victims.add(member.healthyTwins().isEmpty() ? 0 : victims.size(), member);
      }
    }
    victims.forEach(member -> onExit(member.process, 1));
  }

  private final class Newcomers implements Replacements.Roster {
    @Override
    public SupervisedProcess admit(int process, ImageReport image) {
      SupervisedProcess copy = processes.renew(process);
      copy.isRestoring = true;
      unended++;
      losses.onReplaced(process);
      journals.admit(spec, copy, image);
      onStart(process);
      copy.positions.move(copy.liveTwins().getFirst().place(), processes.nowMillis);
      return copy;
    }

    @Override
    public boolean hasSplitFiles() {
      return journals.hasSplitFiles();
    }
  }

  private final class CoordinatorEffects implements Coordinator.Effects {
    @Override
    public void send(int process, ControlMessage message) {
      host.send(process, message);
    }

    @Override
    public void retired(int process) {
      retirement.onRetired(processes.get(process));
    }

    @Override
    public void diverged() {
      journals.freeLeaders();
    }

    @Override
    public void fail(String reason) {
      conclude(Outcome.failure(reason));
    }
  }
}
