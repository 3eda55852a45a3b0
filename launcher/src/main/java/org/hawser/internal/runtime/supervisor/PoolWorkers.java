package org.hawser.internal.runtime.supervisor;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.hawser.internal.runtime.report.JobEvent;
import org.hawser.internal.wire.ControlMessage.Pooled;
import org.jspecify.annotations.Nullable;

/** Decides whether a job can do without a worker of a {@code RankPool}, and starts it again. */
public final class PoolWorkers {
  /** Runs a process from its program's beginning, on the host where it was. */
  public interface Starter {
    void restart(int process) throws IOException;
  }

  /** A worker that is lost so often before it reaches the pool is not started again. */
  private static final int MOST_FAILED_STARTS = 32;

  /** The program's own failure will repeat itself, and so counts as many. */
  private static final int STARTS_PER_FAULT = 16;

  private final ProcessTable processes;
  private final SupervisorOutput output;
  private final Map<Integer, Integer> failedStarts = new HashMap<>();
  private @Nullable Starter starter;
  private boolean isWholeProgram;

  PoolWorkers(ProcessTable processes, SupervisorOutput output) {
    this.processes = processes;
    this.output = output;
  }

  void restartWith(Starter given) {
    starter = given;
  }

  void onPooled(SupervisedProcess member, Pooled news) {
    member.isInPool = news.isInside();
    isWholeProgram |= news.isWholeProgram();
    if (member.isRestarting) {
      member.isRestarting = false;
      failedStarts.remove(member.process);
      output.onEvent(JobEvent.numbered(JobEvent.Kind.PROCESS_REPLACED, member.process, member.pid));
    }
  }

  /** Outside the pool, a worker's own failure is the program's, as in any job. */
  boolean canDoWithout(SupervisedProcess member, Loss loss) {
    boolean isFault = loss.blame() == Loss.Blame.PROGRAM;
    return processes.shape.rankOf(member.process) != 0
        && (member.isInPool || member.isRestarting || (isWholeProgram && !isFault));
  }

  /** Returns the new process, or null if there is to be none. */
  @Nullable SupervisedProcess restart(SupervisedProcess lost) {
    if (starter == null) {
      return null;
    }
    int weight =
        lost.loss != null && lost.loss.blame() == Loss.Blame.PROGRAM ? STARTS_PER_FAULT : 1;
    if (lost.isRestarting
        && failedStarts.merge(lost.process, weight, Integer::sum) >= MOST_FAILED_STARTS) {
      return refuse(lost, "its replacements end before they reach the pool");
    }
    try {
      starter.restart(lost.process);
    } catch (IOException e) {
      return refuse(lost, String.valueOf(e.getMessage()));
    }
    SupervisedProcess fresh = processes.renew(lost.process);
    fresh.isRestarting = true;
    fresh.joined = true;
    return fresh;
  }

  private @Nullable SupervisedProcess refuse(SupervisedProcess lost, String reason) {
    output.notice(processes.layout.describe(lost.process) + " is not replaced: " + reason);
    return null;
  }
}
