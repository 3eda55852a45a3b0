package org.hawser.internal.runtime.supervisor;

import org.hawser.internal.wire.ControlMessage;

/** What a supervisor asks and tells whoever takes its job's checkpoints. */
public interface CheckpointPolicy extends CutPurpose {
  /** That of the next view. */
  int undoEpoch();

  void onWritten(int process, ControlMessage.Written written);

  void onEnd(int process);

  /** Takes a last checkpoint and ends the job. Returns false if it has tried that in vain. */
  boolean stopForSigterm();

  /** Whether the job is to end with its next checkpoint. */
  boolean isStopping();

  /** A line of {@code hawser status}. */
  String status();
}
