package org.hawser.internal.runtime.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.hawser.internal.runtime.checkpoint.HostsShare;
import org.hawser.internal.runtime.host.HostServices;
import org.hawser.internal.runtime.host.LocalHost;
import org.hawser.internal.runtime.pmi.PmiJobLayout;
import org.hawser.internal.runtime.pmi.PmiProtocol;
import org.hawser.internal.runtime.remote.SharedLogins;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.runtime.stdio.GroupStreams;
import org.hawser.internal.runtime.stdio.JobStreams;
import org.hawser.internal.runtime.stdio.Pipes;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.hawser.internal.runtime.supervisor.Supervisor;
import org.jspecify.annotations.Nullable;

/** One run of a job: starts its processes, drives its supervisor, and leaves nothing behind. */
public final class Job {
  private static final long TICK_MILLIS = 50;

  /** A longer gap between ticks means that the launcher itself was suspended or starved. */
  private static final long MAX_TICK_MILLIS = 4 * TICK_MILLIS;

  /** More signals than this that wait to be sent are dropped. */
  public static final int MAX_SIGNALS = 1 << 16;

  /** For the launcher's share of a signal that has reached its processes first. */
  private static final long INTERRUPT_RACE_MILLIS = 250;

  /** How long a cancelled job waits for a reader that takes no output. */
  private static final Duration CANCELLED_OUTPUT_PATIENCE = Duration.ofSeconds(3);

  private static final long PROGRESS_MILLIS = 2_000;

  /** For {@link #signal}. */
  public static final int EVERY_RANK = -1;

  private final PreparedJob job;
  private final HostServices services;
  private final SharedLogins logins;
  private final GroupStreams groupStreams;
  private final long startNanos;
  private final JobHistory history;
  private final Offspring offspring;

  private final AtomicReference<@Nullable Outcome> streamFailure = new AtomicReference<>();
  private final JobSignals signals;
  private volatile Runnable wake = () -> {};
  private int[] exitCodes = {};
  private int[] onLostHosts = {};
  private Set<String> lostHosts = Set.of();
  private @Nullable Checkpointer checkpointer;
  private @Nullable JobSpawns spawns;
  private boolean rollsBack;
  private long progressDueMillis = PROGRESS_MILLIS;

  /** The job's time-out counts from {@code startNanos}. */
  public Job(
      PreparedJob job,
      HostServices services,
      SharedLogins logins,
      GroupStreams streams,
      JobHistory history,
      Offspring offspring,
      long startNanos) {
    this.offspring = offspring;
    this.history = history;
    this.job = job;
    this.services = services;
    this.logins = logins;
    this.groupStreams = streams;
    this.startNanos = startNanos;
    signals = new JobSignals(job.shape(), job.spec().grace());
  }

  /** Makes {@link #run} end the job. Any thread may call it, and again to end it another way. */
  public void interrupt(Escalation way) {
    signals.askToEnd(way);
    wake.run();
  }

  /** Sends a signal to a rank's processes, once they have started. Any thread may call it. */
  public void signal(int rank, String name) {
    signals.add(rank, name);
    wake.run();
  }

  /** Passes on a signal that the launcher has been sent. Any thread may call it. */
  public void passOn(String name) {
    signal(JobSignals.FROM_OUTSIDE, name);
  }

  /** Before {@link #interrupt}, if the launcher has been sent SIGTERM. Any thread may call it. */
  public void expectSigterm() {
    signals.expectSigterm();
  }

  /** After {@link #run}: whether the job is to be run again, from its latest checkpoint. */
  public boolean rollsBack() {
    return rollsBack;
  }

  /** By name, after {@link #run}. */
  public Set<String> lostHosts() {
    return lostHosts;
  }

  /** By rank, after {@link #run}. Empty if that has thrown. */
  public int[] exitCodes() {
    return exitCodes;
  }

  /** After {@link #run}. */
  public int[] processesOnLostHosts() {
    return onLostHosts;
  }

  /** Runs the job to its end, which it has also reported, unless it is a plain process. */
  public Outcome run() throws IOException, InterruptedException {
    Future<?> checking =
        isResumed()
            ? groupStreams.showProgress(
                "resuming: checking the images and the files", Duration.ofMillis(PROGRESS_MILLIS))
            : CompletableFuture.completedFuture(null);
    try {
      return run(() -> checking.cancel(true));
    } finally {
      checking.cancel(true);
    }
  }

  private Outcome run(Runnable onChecked) throws IOException, InterruptedException {
    PmiJobLayout pmi = job.settings().pmi();
    try (JobHosts host = new JobHosts(services.newSecret(), job, services);
        JobStreams streams =
            new JobStreams(
                job.shape(),
                groupStreams,
                pmi.firstRank(),
                job.layout().hostOf(0).isLocal(),
                host.privateDirectory(),
                services.workers(),
                history.streams(),
                services.randomLong(),
                new StreamFailures());
        JobSockets sockets = new JobSockets(host.privateDirectory());
        offspring) {
      wake = host::wake;
      JobOutput output = new JobOutput(job, host, streams, history, groupStreams::notice);
      Supervisor supervisor =
          new Supervisor(job.spec(), job.layout(), pmi, services.randomLong(), host, output);
      startAgents(host, supervisor);
      if (job.spec().cpus().isReported() && host.isReady()) {
        for (int process : job.shape().processes()) {
          streams.notice(job.layout().describe(process) + " " + host.binding(process));
        }
      }
      if (job.spec().replaces() && job.shape().isReplicated()) {
        supervisor.replaceWith(new JobCopies(job.shape(), host, streams));
      }
      if (job.spec().replaces()) {
        supervisor.restartWith(process ->
            streams.attachAnew(process, host.restart(process, streams.inputOf(process))));
      }
      if (job.shape().isReplicated()) {
        spawns =
            new JobSpawns(
                offspring, job.layout(), supervisor.processes(), host, streams, services.workers());
        supervisor.spawnWith(spawns::onOrder);
      }
      CheckpointFolder folder = history.folder();
      if (folder != null && supervisor.outcome() == null && cancellation() == null) {
        takeUp(folder, host, streams, supervisor, output, sockets);
      }
      onChecked.run();
      supervisor.begin(
          checkpointer == null || folder == null ? List.of() : folder.latest().ranks());
      startProcesses(host, streams, supervisor);
      Outcome outcome =
          stop(host, streams, supervisor, output, supervise(host, streams, supervisor, sockets));
      lostHosts = host.lostHosts();
      exitCodes = supervisor.processes().exitCodes();
      onLostHosts = host.processesOnLostHosts();
      if (outcome.kind() == Outcome.Kind.FINISHED && !job.layout().isAllLocal()) {
        outcome =
            requireNonNullElse(supervisor.processes().checkOutput(host::hasWholeOutput), outcome);
      }
      if (checkpointer != null && folder != null) {
        checkpointer.awaitWork();
        rollsBack =
            supervisor.hasEndedByAccident()
                && outcome.kind() == Outcome.Kind.FAILED
                && cancellation() == null
                && history.rollBack(outcome.report());
        leave(folder, outcome, supervisor);
      }
      if (rollsBack && folder != null) {
        int number = folder.latest().number();
        streams.notice(
            outcome.reportWith(number == 0 ? "begins again" : "goes back to checkpoint " + number));
      } else {
        report(outcome, streams, supervisor, output);
      }
      while (!streams.awaitNotices(CANCELLED_OUTPUT_PATIENCE)) {
        if (cancellation() != null) {
          break;
        }
      }
      return outcome;
    }
  }

  /** Once every host has checked its share: puts the files back, and begins to take checkpoints. */
  private void takeUp(
      CheckpointFolder folder,
      JobHosts host,
      JobStreams streams,
      Supervisor supervisor,
      JobOutput output,
      JobSockets sockets)
      throws IOException {
    int number = folder.latest().number();
    if (number > 0 && history.lastLoss().isEmpty()) {
      streams.notice("going on from checkpoint " + number + " in " + folder.path());
    }
    if (number > 0 || !history.lastLoss().isEmpty()) {
      output.onEvent(
          new JobEvent(
              JobEvent.Kind.RESUME,
              JobEvent.WHOLE_JOB,
              null,
              history.lastLoss().replaceFirst(";[^;]*$", ""),
              (long) number));
    }
    folder.putBack();
    checkpointer =
        new Checkpointer(
            job, history, streams, output, services.workers(), host::wake, supervisor::end);
    supervisor.checkpointWith(checkpointer);
    serveCheckpoints(checkpointer, sockets);
    sockets.announce(folder.path());
  }

  private static void serveCheckpoints(Checkpointer taker, JobSockets sockets) {
    sockets.serve(JobSockets.CHECKPOINT, answer -> taker.request(false, answer));
    sockets.serve(JobSockets.STOP, answer -> taker.request(true, answer));
  }

  /** A job that has finished, or has failed by itself with no checkpoint, is not to be resumed. */
  private void leave(CheckpointFolder folder, Outcome outcome, Supervisor supervisor) {
    boolean isOwnFailure =
        outcome.kind() == Outcome.Kind.FAILED && !supervisor.hasEndedByAccident();
    if (outcome.kind() == Outcome.Kind.FINISHED
        || (isOwnFailure && folder.latest().number() == 0)) {
      folder.clear();
    } else if (lostHosts.isEmpty()) {
      folder.markEnded();
    }
  }

  private void report(Outcome outcome, JobStreams streams, Supervisor supervisor, JobOutput output)
      throws InterruptedException {
    if (!outcome.report().isEmpty() && job.settings().pmi().protocol() != PmiProtocol.NONE) {
      streams.notice(outcome.report());
    }
    output.finish(outcome);
    if (job.spec().streams().statistics()) {
      supervisor.statistics().forEach(streams::notice);
      output.statistics().forEach(streams::notice);
    }
  }

  /** No process starts before every host is ready. */
  private void startAgents(JobHosts host, Supervisor supervisor) throws IOException {
    host.startAgents(services.installation(), logins);
    while (!host.isReady() && supervisor.outcome() == null && cancellation() == null) {
      String failure = host.awaitAgents(TICK_MILLIS, supervisor);
      if (failure != null) {
        supervisor.end(Outcome.failure(failure));
      }
    }
  }

  /** Two at a time, since a start is mostly a wait for the new process. */
  private void startProcesses(JobHosts host, JobStreams streams, Supervisor supervisor)
      throws IOException {
    int[] processes = job.shape().processes();
    for (int i = 0;
        i < processes.length && supervisor.outcome() == null && cancellation() == null;
        i += 2) {
      boolean isPair = i + 1 < processes.length;
      if (isPair) {
        host.startAhead(processes[i + 1], streams.inputOf(processes[i + 1]));
      }
      start(processes[i], host, streams, supervisor);
      if (isPair) {
        start(processes[i + 1], host, streams, supervisor);
      }
      host.poll(0, supervisor);
    }
  }

  private void start(int process, JobHosts host, JobStreams streams, Supervisor supervisor) {
    if (supervisor.processes().hasEnded(process)) {
      streams.attach(process, Pipes.none()); // Its host was lost meanwhile.
      return;
    }
    try {
      streams.attach(process, host.start(process, streams.inputOf(process)));
      supervisor.onStart(process);
    } catch (IOException e) {
      String name = job.layout().describe(process);
      supervisor.end(Outcome.failure("cannot start " + name + ": " + e.getMessage()));
    }
  }

  private Outcome supervise(
      JobHosts host, JobStreams streams, Supervisor supervisor, JobSockets sockets)
      throws IOException {
    long lastTickNanos = System.nanoTime();
    Outcome outcome = supervisor.outcome();
    while (outcome == null) {
      poll(host, supervisor);
      long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastTickNanos);
      Outcome outside = cancellation();
      Escalation way = escalation();
      if (outside != null
          && !outside.isTimeOut()
          && way.isGrace()
          && signals.isTerminated()
          && checkpointer != null
          && checkpointer.stopForSigterm()) {
        outside = null;
      } else if (outside != null
          && way.isGrace()
          && !outside.isTimeOut()
          && signals.escalate(way)) {
        supervisor.onGrace();
        outside = null;
      }
      outside = outside == null ? streamFailure.get() : outside;
      if (outside != null && outside.isTimeOut()) {
        supervisor.onOutOfTime(outside);
      } else if (outside != null) {
        supervisor.end(outside);
      }
      if (elapsedMillis >= TICK_MILLIS && supervisor.outcome() == null) {
        sockets.serve(
            JobSockets.STATUS,
            answer -> supervisor.inspect(lines -> answer.accept(statusOf(lines))));
        if (checkpointer != null) {
          serveCheckpoints(checkpointer, sockets);
          watchResumption(streams, supervisor);
        }
        lastTickNanos += TimeUnit.MILLISECONDS.toNanos(elapsedMillis);
        supervisor.onTime(Math.min(elapsedMillis, MAX_TICK_MILLIS));
      }
      if (checkpointer != null && supervisor.outcome() == null) {
        checkpointer.advance(supervisor.nowMillis());
      }
      supervisor.advanceCuts();
      outcome = supervisor.outcome();
    }
    return outcome;
  }

  private String statusOf(List<String> lines) {
    String heading =
        "job of launcher %d: %s, %d ranks, for %d s"
            .formatted(
                ProcessHandle.current().pid(),
                isResumed() ? job.title() : job.programsByRank().getFirst().title(),
                job.shape().ranks(),
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos));
    return heading + "\n  " + String.join("\n  ", lines) + "\n";
  }

  private boolean isResumed() {
    HostsShare checkpoints = job.settings().checkpoints();
    return checkpoints != null && checkpoints.resumed() > 0;
  }

  private void watchResumption(JobStreams streams, Supervisor supervisor) {
    long left = supervisor.processes().countUnready();
    if (progressDueMillis != Long.MAX_VALUE && left == 0) {
      progressDueMillis = Long.MAX_VALUE;
      services.workers().execute(requireNonNull(history.folder())::onStarted);
    } else if (isResumed() && supervisor.nowMillis() >= progressDueMillis) {
      progressDueMillis += PROGRESS_MILLIS;
      int all = job.shape().processes().length;
      streams.progress(
          "resuming: " + (all - left) + " of " + all + " processes have read their images");
    }
  }

  private void poll(JobHosts host, Supervisor supervisor) throws IOException {
    signals.serve(host);
    host.poll(TICK_MILLIS, supervisor);
    if (spawns != null) {
      spawns.tellEndings();
    }
  }

  /** A time-out gives a grace period only to those who have asked for one. */
  private Escalation escalation() {
    Escalation asked = requireNonNullElse(signals.escalation(), Escalation.PROMPT);
    if (!isOutOfTime() || asked.equals(Escalation.AT_ONCE)) {
      return asked;
    }
    return job.spec().grace() == null ? Escalation.PROMPT : Escalation.grace(job.spec().grace());
  }

  private boolean isOutOfTime() {
    Duration timeout = job.spec().timeout();
    return timeout != null && System.nanoTime() - startNanos >= timeout.toNanos();
  }

  private @Nullable Outcome cancellation() {
    Duration timeout = job.spec().timeout();
    if (signals.interruption() != null) {
      return signals.interruption();
    } else if (timeout != null && isOutOfTime()) {
      return Outcome.timedOut(timeout);
    }
    return null;
  }

  /** Ends every process and delivers the rest of the output, which may change the outcome. */
  private Outcome stop(
      JobHosts host, JobStreams streams, Supervisor supervisor, JobOutput output, Outcome first)
      throws IOException, InterruptedException {
    long dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(INTERRUPT_RACE_MILLIS);
    while (first.mayBeInterruption()
        && signals.interruption() == null
        && dueNanos - System.nanoTime() > 0) {
      poll(host, supervisor);
    }
    boolean hasStopped = checkpointer != null && checkpointer.hasStopped();
    Outcome outcome = hasStopped ? first : requireNonNullElse(signals.interruption(), first);
    // Even ranks that seem to be in a deadlock may be saving their work, in a handler.
    if (outcome.kind() == Outcome.Kind.CANCELLED && !hasStopped) {
      while (supervisor.processes().isAnyRunning() && signals.escalate(escalation())) {
        poll(host, supervisor);
      }
    }
    output.collectLast(supervisor);
    offspring.close(); // First, or they would report the loss of their parents.
    host.stopAll();
    streams.endAll();
    Outcome undelivered = null;
    if (!streams.awaitOutput(LocalHost.DESCENDANT_GRACE)) {
      host.killDescendants();
      undelivered = awaitSlowReader(streams);
    }
    undelivered = undelivered == null ? streamFailure.get() : undelivered;
    return undelivered != null && outcome.kind() == Outcome.Kind.FINISHED ? undelivered : outcome;
  }

  /** Returns null once all output is out, or the cancellation that cut it short. */
  private @Nullable Outcome awaitSlowReader(JobStreams streams) throws InterruptedException {
    long endNanos = System.nanoTime();
    while (!streams.awaitOutput(Duration.ofMillis(TICK_MILLIS))) {
      streams.abandonStrayPipes(endNanos);
      Outcome cancellation = cancellation();
      if (cancellation != null
          && System.nanoTime() - endNanos > CANCELLED_OUTPUT_PATIENCE.toNanos()) {
        return cancellation;
      }
    }
    return null;
  }

  private final class StreamFailures implements JobStreams.Listener {
    @Override
    public void onReaderGone() {
      streamFailure.compareAndSet(null, Outcome.READER_GONE);
    }

    @Override
    public void onStreamFailure(String reason) {
      streamFailure.compareAndSet(null, Outcome.failure(reason));
    }
  }
}
