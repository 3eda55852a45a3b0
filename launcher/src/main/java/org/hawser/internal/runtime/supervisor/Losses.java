package org.hawser.internal.runtime.supervisor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.runtime.remote.ProcessLayout;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.runtime.stdio.OutputEnd;
import org.hawser.internal.wire.ControlMessage;

/**
 * Decides whether the job survives a lost replica, and tells the user. A loss that may be the start
 * of the job's end is kept back for a while, so that twins that fail alike, or a Ctrl-C, do not
 * read as a series of accidents.
 */
final class Losses {
  static final long FAULT_DELAY_MILLIS = 10_000;
  static final long INTERRUPT_DELAY_MILLIS = 1_000;

  static final String ENDING = "; the job ends";

  private static final String GOING_ON = "; the job goes on";

  private record DelayedLoss(Loss loss, long dueMillis, boolean endsRank) {}

  private final ProcessTable processes;
  private final ProcessLayout layout;
  private final JobShape shape;
  private final JobHost host;
  private final SupervisorOutput output;
  private final Consumer<Outcome> end;
  private final List<Loss> losses = new ArrayList<>();
  private final List<DelayedLoss> pending = new ArrayList<>();
  private final BiConsumer<SupervisedProcess, Loss> onSurvived;
  private final PoolWorkers pool;
  private int replaced;
  private boolean isAccident;
  private boolean isQuiet;

  Losses(
      ProcessTable processes,
      JobHost host,
      SupervisorOutput output,
      Consumer<Outcome> end,
      PoolWorkers pool,
      BiConsumer<SupervisedProcess, Loss> onSurvived) {
    this.pool = pool;
    this.onSurvived = onSurvived;
    this.processes = processes;
    this.layout = processes.layout;
    this.shape = processes.shape;
    this.host = host;
    this.output = output;
    this.end = end;
  }

  int count() {
    return losses.size() + replaced;
  }

  /** Whether a rank has lost its last replica through no fault of the program's. */
  boolean hasEndedByAccident() {
    return isAccident;
  }

  /** Its loss is then no cause of its rank's end. */
  void onReplaced(int process) {
    replaced += losses.removeIf(loss -> loss.process() == process) ? 1 : 0;
  }

  void lose(SupervisedProcess member, Loss loss) {
    assert member.state != SupervisedProcess.State.GONE : "lost twice: " + member.process;
    boolean hasJustEnded = !member.hasEnded();
    member.state = SupervisedProcess.State.GONE;
    member.loss = loss;
    losses.add(loss);
    output.onEvent(
        new JobEvent(JobEvent.Kind.PROCESS_LOST, member.process, loss.exitCode(), loss.headline()));
    boolean isRankLost = !member.isRankRunning();
    boolean isExpendable = shape.survivesRanks() || pool.canDoWithout(member, loss);
    if (isRankLost && !(isExpendable && mayGoOn(member))) {
      // A copy whose original has died is cut short.
      isAccident =
          loss.blame() != Loss.Blame.PROGRAM || (member.isReplacement && member.isRestoring);
      end.accept(fatal(loss));
      return;
    }
    if (hasJustEnded) {
      host.kill(member.process); // Its descendants must not work on beside its successor.
    }
    if (isRankLost) {
      output.end(member.process, OutputEnd.COMPLETE);
      pending.removeIf(
          delayed -> shape.rankOf(delayed.loss.process()) == shape.rankOf(member.process));
      pending.add(
          new DelayedLoss(
              loss,
              processes.nowMillis
                  + (loss.kind() == Loss.Kind.INTERRUPT ? INTERRUPT_DELAY_MILLIS : 0),
              true));
      announceDue(processes.nowMillis);
      return;
    }
    output.end(member.process, OutputEnd.SUPERSEDED);
    long delayMillis =
        switch (loss.kind()) {
          case FAULT -> FAULT_DELAY_MILLIS;
          case INTERRUPT -> INTERRUPT_DELAY_MILLIS;
          case KILL -> 0;
        };
    pending.add(new DelayedLoss(loss, processes.nowMillis + delayMillis, false));
    announceDue(processes.nowMillis);
    onSurvived.accept(member, loss);
  }

  /**
   * A job that survives ranks needs one to go on with, and can miss only those that have joined.
   */
  private boolean mayGoOn(SupervisedProcess member) {
    return member.twins.stream().anyMatch(twin -> twin.joined)
        && processes.all.stream().anyMatch(SupervisedProcess::runsRank);
  }

  void abortRanks(ControlMessage.AbortRanks order) {
    for (SupervisedProcess member : processes.all) {
      int rank = shape.rankOf(member.process);
      if (!member.hasEnded() && Arrays.stream(order.ranks()).anyMatch(named -> named == rank)) {
        member.giveUp(Loss.aborted(member.process, order.exitCode(), order.reason()), host);
      }
    }
  }

  void keepQuiet() {
    isQuiet = true;
  }

  void announceDue(long nowMillis) {
    if (isQuiet) {
      pending.clear();
    }
    for (Iterator<DelayedLoss> all = pending.iterator(); all.hasNext(); ) {
      DelayedLoss next = all.next();
      if (next.dueMillis() <= nowMillis) {
        all.remove();
        Loss loss = next.loss();
        output.notice(
            next.endsRank()
                ? "lost a rank: " + reportOfRank(loss, GOING_ON)
                : Outcome.LOST_REPLICA
                    + layout.describe(loss.process())
                    + " "
                    + loss.headline()
                    + GOING_ON);
      }
    }
  }

  /** The outcome when {@code last} takes its rank's last replica. */
  private Outcome fatal(Loss last) {
    pending.clear();
    return new Outcome(Outcome.Kind.FAILED, last.exitCode(), reportOfRank(last, ENDING));
  }

  /** With the first cause first. */
  private String reportOfRank(Loss last, String consequence) {
    int rank = shape.rankOf(last.process());
    List<String> causes = new ArrayList<>();
    String stackTrace = "";
    boolean alike = true;
    for (Loss loss : losses) {
      if (shape.rankOf(loss.process()) == rank) {
        causes.add("replica " + shape.replicaOf(loss.process()) + " " + loss.cause());
        alike &= loss.cause().equals(last.cause());
        stackTrace = stackTrace.isEmpty() ? loss.stackTrace() : stackTrace;
      }
    }
    String what;
    if (shape.replicas(rank) == 1) {
      what = layout.describe(last.process()) + " " + last.cause();
    } else if (alike && causes.size() == shape.replicas(rank)) {
      what = "every replica of rank " + rank + " " + last.cause();
    } else {
      what = "rank " + rank + " has no replica left: " + String.join(", then ", causes);
    }
    return what + consequence + (stackTrace.isEmpty() ? "" : "\n" + stackTrace);
  }
}
