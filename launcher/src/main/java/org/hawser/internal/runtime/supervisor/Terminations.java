package org.hawser.internal.runtime.supervisor;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.hawser.internal.job.Signal;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.wire.ControlMessage;

/**
 * In a job with checkpoints, the ranks hold SIGTERM back. One that a rank cannot do without, or
 * that the whole job gets, ends the job with a last checkpoint. Any other ends only its replica.
 */
final class Terminations {
  /** For the others' word of the same signal, which comes with their heartbeats. */
  private static final long GATHERING_MILLIS = 1_500;

  private final ProcessTable processes;
  private final JobHost host;
  private final CheckpointPolicy checkpoints;
  private final BiConsumer<SupervisedProcess, ControlMessage.Caught> handlers;
  private final Map<SupervisedProcess, ControlMessage.Caught> held = new HashMap<>();

  /** The program's {@code handlers} get the signal if no checkpoint can be taken. */
  Terminations(
      ProcessTable processes,
      JobHost host,
      CheckpointPolicy checkpoints,
      BiConsumer<SupervisedProcess, ControlMessage.Caught> handlers) {
    this.processes = processes;
    this.host = host;
    this.checkpoints = checkpoints;
    this.handlers = handlers;
  }

  void onCaught(SupervisedProcess member, ControlMessage.Caught caught) {
    member.terminatedMillis = processes.nowMillis;
    held.put(member, caught);
    onTime();
  }

  void onTime() {
    held.keySet().removeIf(SupervisedProcess::hasEnded);
    boolean isRankAtStake =
        held.keySet().stream().anyMatch(member -> held.keySet().containsAll(member.healthyTwins()));
    if (isRankAtStake && !checkpoints.stopForSigterm()) {
      held.forEach(handlers);
      held.clear();
    }
    for (SupervisedProcess member : held.keySet()) {
      if (!checkpoints.isStopping()
          && member.pendingLoss == null
          && processes.nowMillis - member.terminatedMillis > GATHERING_MILLIS) {
        member.giveUp(Loss.exit(member.process, Signal.TERM.exitCode()), host);
      }
    }
  }
}
