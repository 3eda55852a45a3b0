package org.hawser.internal.runtime.supervisor;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.hawser.internal.job.JobView;
import org.hawser.internal.membership.Coordinator;
import org.hawser.internal.membership.CutRound;
import org.hawser.internal.runtime.host.JobHost;
import org.hawser.internal.wire.ControlMessage;
import org.hawser.internal.wire.ImageOrder;
import org.hawser.internal.wire.ImageReport;
import org.jspecify.annotations.Nullable;

/** Takes a job through one cut at a time, for whichever purpose is due. */
final class Cuts {
  /** The whole job may wait this long for a process that does not stop. It doubles each time. */
  private static final long FIRST_PATIENCE_MILLIS = 1_000;

  private static final long LONGEST_PATIENCE_MILLIS = 32_000;

  /** A process sends no heartbeat while its image is taken. */
  private static final long IMAGE_PATIENCE_MILLIS = 60_000;

  private final ProcessTable processes;
  private final Coordinator coordinator;
  private final SilenceWatch silence;
  private final JobHost host;
  private final Function<JobView, ControlMessage.Rejoin> rejoinOf;
  private final BitSet originals = new BitSet();
  private @Nullable CutRound round;
  private @Nullable CutPurpose purpose;
  private long begunMillis;
  private long patienceMillis = FIRST_PATIENCE_MILLIS;

  Cuts(
      ProcessTable processes,
      Coordinator coordinator,
      SilenceWatch silence,
      JobHost host,
      Function<JobView, ControlMessage.Rejoin> rejoinOf) {
    this.processes = processes;
    this.coordinator = coordinator;
    this.silence = silence;
    this.host = host;
    this.rejoinOf = rejoinOf;
  }

  /** Whether processes may be waiting for a cut, or for a copy. */
  boolean isHoldingUp() {
    return round != null
        || processes.all.stream().anyMatch(member -> member.isRestoring && !member.hasEnded());
  }

  boolean isUnderWay() {
    return round != null;
  }

  /** Only if none {@link #isUnderWay}. Returns whether one has begun. */
  boolean beginIfDue(CutPurpose wanted) {
    if (!coordinator.mayCut()
        || processes.all.stream()
            .anyMatch(member ->
                !member.hasEnded()
                    && (!member.connected || member.pendingLoss != null || member.isRestoring))) {
      return false;
    }
    originals.clear();
    wanted.ranksDue(processes.nowMillis).stream()
        .map(coordinator::leaderOf)
        .forEach(originals::set);
    if (!originals.isEmpty()) {
      purpose = wanted;
      begunMillis = processes.nowMillis;
      round = coordinator.beginCut(originals);
    }
    return round != null;
  }

  void advance() {
    if (round == null || purpose == null) {
      return;
    }
    long waitedMillis = processes.nowMillis - begunMillis;
    switch (round.stage()) {
      case HALTING, DRAINING -> {
        if (waitedMillis > patienceMillis) {
          int late = round.awaited().nextSetBit(0);
          patienceMillis = Math.min(2 * patienceMillis, LONGEST_PATIENCE_MILLIS);
          coordinator.callOffCut();
          round = null;
          purpose.onCalledOff(
              late < 0
                  ? "messages were still under way"
                  : processes.layout.describe(late) + " did not stop in time",
              processes.nowMillis);
        }
      }
      case CALLED_OFF -> {
        round = null;
        purpose.onCalledOff("", processes.nowMillis);
      }
      case DRAINED -> {
        Map<Integer, ImageOrder> orders = new HashMap<>();
        for (int original : originals.stream().toArray()) {
          orders.put(original, purpose.orderFor(original));
        }
        patienceMillis = FIRST_PATIENCE_MILLIS;
        round.unplug(orders);
      }
      case UNPLUGGING ->
          originals.stream()
              .filter(original -> waitedMillis < IMAGE_PATIENCE_MILLIS && !host.isStopped(original))
              .forEach(original -> silence.hear(processes.get(original)));
      case UNPLUGGED -> conclude(round, purpose);
    }
  }

  private void conclude(CutRound unplugged, CutPurpose served) {
    Map<Integer, ImageReport> images = new TreeMap<>();
    for (int original : originals.stream().toArray()) {
      ImageReport image = unplugged.imageOf(original);
      if (image != null) {
        images.put(original, image);
      }
    }
    Map<Integer, Integer> originByCopy = served.conclude(images, processes.nowMillis);
    if (originByCopy != null) {
      round = null;
      coordinator.beginNextView(rejoinOf.apply(coordinator.nextView(originByCopy)));
    }
  }
}
