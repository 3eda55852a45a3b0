package org.hawser.internal.runtime.report;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.recording.Totals;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ControlMessage.Clock;
import org.hawser.internal.wire.ControlMessage.Recorded;

/** Collects what a job's processes record. One thread drives it. */
public final class JobRecord {
  /** The bound on a trace. Each process gets an equal share. */
  public static final int MAX_EVENTS = 4_000_000;

  /** A host is asked for the time this often in a row, and from then on with each report. */
  private static final int FIRST_QUESTIONS = 32;

  /**
   * What is recorded.
   *
   * @param isRemote whether a process is on another host than the launcher, with another clock
   * @param command for the reader of a trace
   */
  public record Job(
      JobShape shape, IntFunction<String> hostOf, IntPredicate isRemote, String command) {}

  final Job job;
  final Instant started = Instant.now();
  final List<List<ProcessRecord>> byRank = new ArrayList<>();

  // Known at the end.
  long durationNanos;
  int exitCode;
  String ending = "";

  /** When each checkpoint was whole. */
  final List<Long> checkpointsAt = new ArrayList<>();

  /** The checkpoint that the job has gone on from, or -1. */
  long resumed = -1;

  private final Map<Integer, ProcessRecord> latest = new HashMap<>();
  private final boolean isTraced;
  private final LongSupplier clock;
  private final long startNanos;
  private final BiConsumer<Integer, ControlMessage> processes;

  public JobRecord(
      Job job,
      boolean isTraced,
      LongSupplier clock,
      BiConsumer<Integer, ControlMessage> processes) {
    this.job = job;
    this.isTraced = isTraced;
    this.clock = clock;
    this.startNanos = clock.getAsLong();
    this.processes = processes;
    Map<String, HostClock> clocks = new HashMap<>();
    for (int rank = 0; rank < job.shape().ranks(); rank++) {
      List<ProcessRecord> twins = new ArrayList<>();
      for (int replica = 0; replica < job.shape().replicas(rank); replica++) {
        int process = job.shape().process(rank, replica);
        String host = job.hostOf().apply(process);
        HostClock ofHost = clocks.computeIfAbsent(host, _ -> new HostClock());
        twins.add(new ProcessRecord(process, rank, replica, host, ofHost));
        twins.getLast().hasOwnClock = job.isRemote().test(process);
        latest.put(process, twins.getLast());
      }
      byRank.add(twins);
    }
  }

  /** For each process. */
  public int maxEvents() {
    return isTraced ? MAX_EVENTS / job.shape().processLimit() : 0;
  }

  public void add(JobEvent event) {
    long now = clock.getAsLong() - startNanos;
    switch (event.kind()) {
      case PROCESS_START -> of(event.process()).startedAt = now;
      case PROCESS_END, PROCESS_LOST -> {
        of(event.process()).endedAt = now;
        of(event.process()).loss = event.cause();
      }
      case COPY_START -> {
        ProcessRecord lost = of(event.process());
        byRank.get(lost.rank).add(renew(lost));
        of(event.process()).startedAt = now;
      }
      case PROCESS_REPLACED -> of(event.process()).replacedAt = now;
      case CHECKPOINT -> checkpointsAt.add(now);
      case RESUME -> {
        resumed = requireNonNull(event.number());
        byRank.forEach(twins -> twins.replaceAll(this::renew));
      }
      case JOB_START, INIT -> {}
      case JOB_END -> {
        durationNanos = now;
        exitCode = event.exitCode() == null ? 0 : event.exitCode();
        ending = event.cause();
      }
    }
  }

  private ProcessRecord renew(ProcessRecord before) {
    ProcessRecord copy =
        new ProcessRecord(
            before.process,
            before.rank,
            before.replica,
            job.hostOf().apply(before.process),
            new HostClock());
    copy.hasOwnClock = true;
    latest.put(copy.process, copy);
    return copy;
  }

  public void add(int process, Recorded message) throws ProtocolException {
    ProcessRecord record = of(process);
    record.add(message, isTraced);
    if (record.reports == 1 && record.totals != null && record.clock.answers() == 0) {
      // In case no answer ever comes: this was sent after the process was started.
      record.clock.add(startNanos + record.startedAt, record.totals.end(), clock.getAsLong());
    }
    askForTime(process);
  }

  public void add(int process, Clock answer) {
    HostClock ofHost = of(process).clock;
    ofHost.add(answer.launcherNanos(), answer.processNanos(), clock.getAsLong());
    if (ofHost.answers() < FIRST_QUESTIONS) {
      askForTime(process);
    }
  }

  private void askForTime(int process) {
    if (isTraced && of(process).hasOwnClock) {
      processes.accept(process, new Clock(clock.getAsLong(), 0));
    }
  }

  /** How often the process has sent its totals. */
  public long reports(int process) {
    return of(process).reports;
  }

  /** The lines of {@code --stats}. */
  public List<String> statistics() {
    List<String> lines = new ArrayList<>(Failovers.lines(this));
    if (resumed >= 0) {
      lines.add(resumed == 0 ? "began again after a loss" : "resumed from checkpoint " + resumed);
    }
    if (job.shape().isResumable()) {
      lines.add("checkpoints: " + checkpointsAt.size());
    }
    lines.addAll(RankTable.lines(this));
    return lines;
  }

  private ProcessRecord of(int process) {
    return requireNonNull(latest.get(process));
  }

  List<ProcessRecord> all() {
    return byRank.stream().flatMap(List::stream).toList();
  }

  /** The replica that speaks for a rank: the first of those that got furthest. */
  ProcessRecord speakerOf(int rank) {
    return Collections.max(
        byRank.get(rank),
        Comparator.comparing((ProcessRecord each) -> !each.isLost())
            .thenComparingLong(JobRecord::progressOf));
  }

  private static long progressOf(ProcessRecord record) {
    Totals totals = record.totals;
    return totals == null ? -1 : totals.sent().messages() + totals.received().messages();
  }

  /** Takes a time on the process's clock to nanoseconds since the job's start. */
  LongUnaryOperator timeOf(ProcessRecord record) {
    LongUnaryOperator toLauncher =
        hasOtherClock(record) ? record.clock.toLauncher() : LongUnaryOperator.identity();
    return nanos -> toLauncher.applyAsLong(nanos) - startNanos;
  }

  /** By how much {@link #timeOf} may be wrong. */
  long clockErrorOf(ProcessRecord record) {
    return hasOtherClock(record) ? record.clock.errorNanos() : 0;
  }

  private boolean hasOtherClock(ProcessRecord record) {
    return record.hasOwnClock && record.clock.answers() > 0;
  }
}
