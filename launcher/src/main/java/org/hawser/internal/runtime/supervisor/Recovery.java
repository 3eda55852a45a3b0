package org.hawser.internal.runtime.supervisor;

import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.job.Signal;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.wire.ControlMessage;
import org.jspecify.annotations.Nullable;

/**
 * A job's replacements and checkpoints, of which it may have either, both or none, and the order in
 * which they get their cuts.
 */
final class Recovery {
  private final ProcessTable processes;
  private final JobHost host;
  private final Cuts cuts;
  private final SignalAgreement signals;
  private @Nullable Replacements replacements;
  private @Nullable CheckpointPolicy checkpoints;
  private @Nullable Terminations terminations;

  Recovery(ProcessTable processes, JobHost host, Cuts cuts, SignalAgreement signals) {
    this.processes = processes;
    this.host = host;
    this.cuts = cuts;
    this.signals = signals;
  }

  void replaceWith(Replacements policy) {
    replacements = policy;
  }

  void checkpointWith(CheckpointPolicy policy) {
    checkpoints = policy;
    terminations = new Terminations(processes, host, policy, signals::onCaught);
  }

  /** That of the next view. */
  int undoEpoch() {
    return checkpoints == null ? 0 : checkpoints.undoEpoch();
  }

  /** A replacement comes before a checkpoint, unless the job is about to end. */
  void beginCutIfDue(boolean isInGrace) {
    if (cuts.isUnderWay() || signals.isUnderWay()) {
      return;
    }
    boolean isEnding = isInGrace || (checkpoints != null && checkpoints.isStopping());
    boolean isReplacing =
        replacements != null
            && !isEnding
            && replacements.isAnyOpen()
            && cuts.beginIfDue(replacements);
    if (!isReplacing && checkpoints != null) {
      var _ = cuts.beginIfDue(checkpoints);
    }
  }

  /** Lines of {@code hawser status}. */
  List<String> status() {
    List<String> lines = new ArrayList<>(replacements == null ? List.of() : replacements.status());
    if (checkpoints != null) {
      lines.add(checkpoints.status());
    }
    return lines;
  }

  void onTime() {
    if (replacements != null) {
      replacements.onTime();
    }
    if (terminations != null) {
      terminations.onTime();
    }
  }

  void onSurvivedLoss(SupervisedProcess member, Loss loss) {
    if (replacements != null) {
      replacements.onLoss(member, loss);
    }
  }

  void onConnecting() {
    if (replacements != null) {
      replacements.onConnecting();
    }
  }

  void onRejoined(SupervisedProcess member) {
    if (member.isRestoring && member.isReplacement && replacements != null) {
      replacements.onCaughtUp(member);
    }
    member.isRestoring = false;
  }

  void onCaught(SupervisedProcess member, ControlMessage.Caught caught) {
    if (terminations != null && caught.signal() == Signal.TERM.number()) {
      terminations.onCaught(member, caught);
    } else {
      signals.onCaught(member, caught);
    }
  }

  void onWritten(int process, ControlMessage.Written written) {
    if (checkpoints != null) {
      checkpoints.onWritten(process, written);
    }
  }

  void onEnd(int process) {
    if (checkpoints != null) {
      checkpoints.onEnd(process);
    }
  }
}
