package org.hawser.internal.runtime.job;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.host.SignalWitness;
import org.hawser.internal.runtime.supervisor.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The signals that a job's processes are to get, and the request to end it. Any thread may ask, and
 * the job's own sends them.
 */
final class JobSignals {
  /** In place of a rank: the signal was sent to the launcher. */
  static final int FROM_OUTSIDE = -2;

  private record Signal(int rank, String name) {}

  private final JobShape shape;
  private final Escalation grace;
  private final Queue<Signal> waiting = new LinkedBlockingQueue<>(Job.MAX_SIGNALS);
  private final SignalEchoes echoes = new SignalEchoes();
  private volatile @Nullable Escalation asked;
  private volatile boolean isTerminated;
  private @Nullable Outcome hostsRequest;
  private @Nullable Escalation begun;
  private long begunNanos;
  private int sent;

  JobSignals(JobShape shape, @Nullable Duration grace) {
    this.shape = shape;
    this.grace = Escalation.grace(grace);
  }

  void add(int rank, String name) {
    var _ = waiting.offer(new Signal(rank, name));
  }

  void askToEnd(Escalation way) {
    asked = way;
  }

  /** The request that follows stands for a SIGTERM. */
  void expectSigterm() {
    isTerminated = true;
  }

  boolean isTerminated() {
    return isTerminated || hostsRequest != null;
  }

  /** Null unless somebody has asked to end the job. */
  @Nullable Outcome interruption() {
    return asked != null ? Outcome.INTERRUPTED : hostsRequest;
  }

  /** Null likewise. */
  @Nullable Escalation escalation() {
    Escalation way = asked;
    return way == null && hostsRequest != null ? grace : way;
  }

  /** Sends what is due. */
  void serve(JobHosts host) {
    long nowMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    host.takeSignals((name, source) -> {
      if (!name.equals("TERM")) {
        echoes.add(name, source, nowMillis);
      } else if (hostsRequest == null) {
        hostsRequest = Outcome.terminated(source);
      }
    });
    for (Signal signal = waiting.poll(); signal != null; signal = waiting.poll()) {
      if (signal.rank() == FROM_OUTSIDE) {
        echoes.add(signal.name(), SignalEchoes.LAUNCHER, nowMillis);
      }
      for (int process : shape.processes()) {
        if (signal.rank() == Job.EVERY_RANK || signal.rank() == shape.rankOf(process)) {
          host.signal(process, signal.name());
        }
      }
    }
    echoes.passOnDue(nowMillis, host.agentCount(), host::signalAll);
  }

  /**
   * Takes the next step of that {@code way} if it is due, and returns whether the processes still
   * have time to end by themselves. Another way starts anew.
   */
  boolean escalate(Escalation way) {
    if (!way.equals(begun)) {
      begun = way;
      begunNanos = System.nanoTime();
      sent = 0;
    }
    Duration spent = Duration.ofNanos(System.nanoTime() - begunNanos);
    spent = way.isGrace() ? spent.minusMillis(SignalWitness.DELAY_MILLIS) : spent;
    if (sent == 0 || spent.compareTo(way.patience().multipliedBy(sent)) >= 0) {
      if (sent == way.signals().size()) {
        return false;
      }
      add(way.isGrace() ? FROM_OUTSIDE : Job.EVERY_RANK, way.signals().get(sent++));
    }
    return true;
  }
}
