package org.hawser.internal.inspect;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.hawser.internal.inspect.Snapshot.Standstill;
import org.hawser.internal.job.JobShape;
import org.jspecify.annotations.Nullable;

/**
 * Finds out that no rank can ever proceed. Whenever every live process has said that it is in a
 * long wait, it takes a round of snapshots. If all are at the same standstill in two rounds, there
 * was a moment in between when they all were. If the frames sent also equal those received, and
 * every verdict is applied, nothing was on its way then.
 */
public final class DeadlockWatch {
  /** What the watch needs from its job. */
  public interface Job extends SnapshotRound.Asker {
    /** The live processes; none while one has yet to join, or any is on its way out. */
    BitSet processesAtWork();

    void onDeadlock(String explanation);
  }

  private final JobShape shape;
  private final Job job;
  private final int processes;
  private final BitSet stalled = new BitSet();
  private int processesLeft;
  private int rounds;
  private @Nullable SnapshotRound current;
  private List<Standstill> lastRound = List.of();

  /** Its rounds are numbered upwards from 1. */
  public DeadlockWatch(JobShape shape, Job job) {
    this.shape = shape;
    this.job = job;
    this.processes = shape.processes().length;
  }

  /** A live process says this every second while its wait lasts. */
  public void onLongWait(int process) {
    stalled.set(process);
    if (current == null && stalled.cardinality() == processes - processesLeft) {
      if (stalled.equals(job.processesAtWork())) {
        current = new SnapshotRound(++rounds, stalled, job);
      }
      stalled.clear();
    }
  }

  public void onSnapshot(int process, int round, Snapshot snapshot) {
    SnapshotRound taken = current;
    if (taken != null) {
      taken.onSnapshot(process, round, snapshot);
      if (taken.isComplete()) {
        current = null;
        stalled.clear();
        judge(taken);
      }
    }
  }

  /** Call once for each process that leaves the job. */
  public void onProcessLeft() {
    startOver(processesLeft + 1);
  }

  /** What was seen so far no longer counts. {@code absent} processes are not in the job. */
  public void startOver(int absent) {
    processesLeft = absent;
    stalled.clear();
    current = null;
    lastRound = List.of();
  }

  private void judge(SnapshotRound taken) {
    List<Standstill> standstills = new ArrayList<>();
    long framesUnderWay = 0;
    for (Snapshot snapshot : taken.byProcess().values()) {
      Standstill standstill = snapshot.standstill();
      if (standstill == null || standstill.processesLeft() != processesLeft) {
        lastRound = List.of();
        return;
      }
      standstills.add(standstill);
      framesUnderWay += standstill.framesSent() - standstill.framesReceived();
    }
    if (framesUnderWay == 0 && standstills.equals(lastRound) && !job.processesAtWork().isEmpty()) {
      job.onDeadlock(DeadlockReport.explain(shape, taken.byProcess()));
    }
    lastRound = standstills;
  }
}
