package org.hawser.internal.launcher.group;

import static java.util.Objects.requireNonNullElse;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.hawser.internal.job.UserKey;
import org.hawser.internal.launcher.host.LocalHost;
import org.hawser.internal.launcher.program.Installation;
import org.hawser.internal.launcher.stdio.JobStreams;
import org.hawser.internal.launcher.stdio.OutputEnd;
import org.hawser.internal.launcher.stdio.Pipes;
import org.hawser.internal.launcher.stdio.StreamOptions;
import org.jspecify.annotations.Nullable;

/** One run of a job: starts its processes, drives its supervisor, and leaves nothing behind. */
public final class Job {
  private static final long TICK_MILLIS = 50;

  /** A longer gap between ticks means that the launcher itself was suspended or starved. */
  private static final long MAX_TICK_MILLIS = 4 * TICK_MILLIS;

  /** Between SIGTERM and SIGKILL, when the job is cancelled. */
  private static final Duration TERMINATION_GRACE = Duration.ofSeconds(1);

  /** For the launcher's share of a signal that has reached its processes first. */
  private static final long INTERRUPT_RACE_MILLIS = 250;

  /** How long a cancelled job waits for a reader that takes no output. */
  private static final Duration CANCELLED_OUTPUT_PATIENCE = Duration.ofSeconds(3);

  private final JobSpec spec;
  private final Installation installation;
  private final StreamOptions streamOptions;
  private final boolean printsStatistics;
  private final long startNanos = System.nanoTime();
  private final CountDownLatch interrupted = new CountDownLatch(1);
  private final AtomicReference<@Nullable Outcome> streamFailure = new AtomicReference<>();

  public Job(
      JobSpec spec,
      Installation installation,
      StreamOptions streamOptions,
      boolean printsStatistics) {
    this.spec = spec;
    this.installation = installation;
    this.streamOptions = streamOptions;
    this.printsStatistics = printsStatistics;
  }

  /** Makes {@link #run} end the job soon. Any thread may call it. */
  public void interrupt() {
    interrupted.countDown();
  }

  /** Runs the job to its end, which it has also reported on standard error when it returns. */
  public Outcome run() throws IOException, InterruptedException {
    String jobId;
    long seed;
    byte[] secret = new byte[UserKey.BYTES];
    // SecureRandom reads the same device, after loading its providers.
    try (DataInputStream random = new DataInputStream(new FileInputStream("/dev/urandom"))) {
      jobId = Long.toHexString(random.readLong() | Long.MIN_VALUE);
      seed = random.readLong();
      random.readFully(secret);
    }
    try (Cluster host = new Cluster(jobId, secret, spec);
        JobStreams streams =
            new JobStreams(
                spec.shape(),
                streamOptions,
                spec.layout().siteOf(0).isLocal(),
                host.privateDirectory(),
                new StreamFailures())) {
      Supervisor supervisor = new Supervisor(spec, seed, host, new SupervisorOutput(streams));
      startAgents(host, supervisor);
      startProcesses(host, streams, supervisor);
      Outcome outcome = stop(host, streams, supervise(host, supervisor));
      if (outcome.kind() == Outcome.Kind.FINISHED && !spec.layout().isAllLocal()) {
        outcome = requireNonNullElse(supervisor.checkOutput(host::hasWholeOutput), outcome);
      }
      if (!outcome.report().isEmpty()) {
        streams.notice(outcome.report());
      }
      if (printsStatistics) {
        supervisor.statistics().forEach(streams::notice);
      }
      while (!streams.awaitNotices(CANCELLED_OUTPUT_PATIENCE)) {
        if (cancellation() != null) {
          break;
        }
      }
      return outcome;
    }
  }

  /** No process starts before every host is ready. */
  private void startAgents(Cluster host, Supervisor supervisor) throws IOException {
    host.startAgents(installation);
    while (!host.isReady() && supervisor.outcome() == null && cancellation() == null) {
      String failure = host.awaitAgents(TICK_MILLIS, supervisor);
      if (failure != null) {
        supervisor.end(Outcome.failure(failure));
      }
    }
  }

  private void startProcesses(Cluster host, JobStreams streams, Supervisor supervisor)
      throws IOException {
    for (int process : spec.shape().processes()) {
      if (supervisor.outcome() != null || cancellation() != null) {
        return;
      } else if (supervisor.hasEnded(process)) {
        streams.attach(process, Pipes.none()); // Its host was lost meanwhile.
        continue;
      }
      try {
        streams.attach(process, host.start(process, streams.inputOf(process)));
        supervisor.onStart(process);
      } catch (IOException e) {
        String name = spec.layout().describe(process);
        supervisor.end(Outcome.failure("cannot start " + name + ": " + e.getMessage()));
      }
      host.poll(0, supervisor);
    }
  }

  private Outcome supervise(Cluster host, Supervisor supervisor) throws IOException {
    long lastTickNanos = System.nanoTime();
    Outcome outcome = supervisor.outcome();
    while (outcome == null) {
      host.poll(TICK_MILLIS, supervisor);
      long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastTickNanos);
      Outcome outside = cancellation();
      outside = outside == null ? streamFailure.get() : outside;
      if (outside != null) {
        supervisor.end(outside);
      } else if (elapsedMillis >= TICK_MILLIS && supervisor.outcome() == null) {
        lastTickNanos += TimeUnit.MILLISECONDS.toNanos(elapsedMillis);
        supervisor.onTime(Math.min(elapsedMillis, MAX_TICK_MILLIS));
      }
      outcome = supervisor.outcome();
    }
    return outcome;
  }

  private @Nullable Outcome cancellation() {
    Duration timeout = spec.timeout();
    if (interrupted.getCount() == 0) {
      return Outcome.INTERRUPTED;
    } else if (timeout != null && System.nanoTime() - startNanos >= timeout.toNanos()) {
      return Outcome.timedOut(timeout);
    }
    return null;
  }

  /** Ends every process and delivers the rest of the output, which may change the outcome. */
  private Outcome stop(Cluster host, JobStreams streams, Outcome first)
      throws InterruptedException {
    boolean mayBeInterrupt = Loss.isInterrupt(first.exitCode());
    Outcome outcome =
        interrupted.await(mayBeInterrupt ? INTERRUPT_RACE_MILLIS : 0, TimeUnit.MILLISECONDS)
            ? Outcome.INTERRUPTED
            : first;
    host.stopAll(outcome.kind() == Outcome.Kind.CANCELLED ? TERMINATION_GRACE : Duration.ZERO);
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

  private record SupervisorOutput(JobStreams streams) implements Supervisor.Output {
    @Override
    public void notice(String text) {
      streams.notice(text);
    }

    @Override
    public void end(int process, OutputEnd how) {
      streams.end(process, how);
    }
  }
}
