package org.hawser.internal.runtime.host;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.hawser.internal.replication.journal.JournalMemory.LAUNCHER;

import java.util.function.Consumer;
import org.hawser.internal.replication.journal.JournalMemory;
import org.hawser.internal.runtime.host.JournalUpdate.GiveUp;
import org.hawser.internal.runtime.host.JournalUpdate.Lead;
import org.hawser.internal.runtime.host.JournalUpdate.Progress;
import org.hawser.internal.runtime.host.JournalUpdate.Records;
import org.hawser.internal.runtime.host.JournalUpdate.Split;
import org.hawser.internal.runtime.host.JournalUpdate.Stale;
import org.hawser.internal.runtime.host.JournalUpdate.Waiting;

/** The launcher as a carrier, at the journal of one replica on this host. */
final class LauncherJournalCarrier {
  private static final int PIECE_BYTES = 128 << 10;
  private static final long WAIT_REPORT_NANOS = 250_000_000;

  final JournalMemory memory;
  private long sent;
  private long heldAtReport;
  private long tailAtReport;
  private long arrivedAtReport;
  private long waitingToldNanos;
  private int splitKinds;
  private boolean hasGivenUp;
  private boolean isAlone;

  LauncherJournalCarrier(JournalMemory memory, boolean leads) {
    this.memory = memory;
    memory.set(JournalMemory.LEADS, leads ? 1 : 0);
  }

  void accept(JournalUpdate update) {
    switch (update) {
      case Records(long offset, byte[] bytes) -> memory.deliver(LAUNCHER, offset, bytes);
      case Progress(long held, long tail, long arrived) -> {
        memory.commit(LAUNCHER, held);
        memory.release(LAUNCHER, tail, arrived);
      }
      case Stale(int kinds) ->
          memory.set(JournalMemory.STALE_KINDS, memory.get(JournalMemory.STALE_KINDS) | kinds);
      case Lead _ -> memory.set(JournalMemory.LEADS, 1);
      default -> {}
    }
  }

  boolean hasEnded() {
    return memory.get(JournalMemory.HAS_ENDED) != 0;
  }

  /** Whether somebody may be waiting for this carrier. */
  boolean isNeeded() {
    long carriedFrom = memory.get(JournalMemory.CARRIED_FROM);
    long end = carriedFrom == 0 ? JournalMemory.NO_TWIN : carriedFrom - 1;
    return leads() ? memory.committed() < end : carriedFrom == 0;
  }

  /** Returns whether the journal has moved. */
  boolean poll(Consumer<JournalUpdate> launcher) {
    String reason = hasGivenUp ? "" : memory.reasonToGiveUp();
    if (!reason.isEmpty()) {
      hasGivenUp = true;
      launcher.accept(new GiveUp(reason));
    }
    String unshared = isAlone ? "" : memory.unshared();
    if (!unshared.isEmpty()) {
      isAlone = true;
      launcher.accept(new JournalUpdate.Alone(unshared));
    }
    if (memory.get(JournalMemory.SPLIT_KINDS) != splitKinds) {
      splitKinds = (int) memory.get(JournalMemory.SPLIT_KINDS);
      launcher.accept(new Split(splitKinds));
    }
    reportLongWait(launcher);
    return leads() ? sendRecords(launcher) : reportProgress(launcher);
  }

  private boolean leads() {
    return memory.get(JournalMemory.LEADS) != 0;
  }

  private boolean sendRecords(Consumer<JournalUpdate> launcher) {
    // In this order, or a record could overtake a decision of the engine that it depends on.
    long end = memory.head();
    long carriedFrom = memory.get(JournalMemory.CARRIED_FROM);
    end = carriedFrom == 0 ? end : carriedFrom - 1;
    long from = Math.max(sent, Math.max(memory.committed(), memory.deliveredBy(LAUNCHER)));
    boolean hasNew = from < end;
    while (from < end) {
      Records piece = new Records(from, memory.read(from, end, PIECE_BYTES));
      from += piece.bytes().length;
      sent = from;
      launcher.accept(piece);
    }
    return hasNew;
  }

  /** Of what the engine has brought, the engine reports. */
  private boolean reportProgress(Consumer<JournalUpdate> launcher) {
    long held =
        memory.get(JournalMemory.CARRIED_FROM) == 0 ? memory.head() : memory.deliveredBy(LAUNCHER);
    held = Math.max(held, heldAtReport);
    long tail = Math.min(memory.get(JournalMemory.TAIL), held);
    long arrived = Math.min(memory.get(JournalMemory.ARRIVED), held);
    if (held == heldAtReport && tail == tailAtReport && arrived == arrivedAtReport) {
      return false;
    }
    heldAtReport = held;
    tailAtReport = tail;
    arrivedAtReport = arrived;
    launcher.accept(new Progress(held, tail, arrived));
    return true;
  }

  private void reportLongWait(Consumer<JournalUpdate> launcher) {
    long sinceNanos = memory.get(JournalMemory.WAITING_SINCE_NANOS);
    long nowNanos = System.nanoTime();
    if (sinceNanos != 0 && nowNanos - Math.max(sinceNanos, waitingToldNanos) > WAIT_REPORT_NANOS) {
      waitingToldNanos = nowNanos;
      launcher.accept(
          new Waiting(
              NANOSECONDS.toMillis(nowNanos - sinceNanos),
              NANOSECONDS.toMillis(memory.get(JournalMemory.WORKED_NANOS))));
    }
  }
}
