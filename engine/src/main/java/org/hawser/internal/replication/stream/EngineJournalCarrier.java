package org.hawser.internal.replication.stream;

import static org.hawser.internal.replication.journal.JournalMemory.ENGINE;

import java.lang.invoke.VarHandle;
import org.hawser.internal.replication.journal.JournalMemory;

/**
 * The engine as a carrier of the rank's journal. Records travel as {@link Decisions}, so the two
 * logs are one: what an heir holds of them is a past that its leader really had.
 */
public final class EngineJournalCarrier {
  /** The library that writes and replays the records. */
  public interface Library {
    /** Wakes the threads that wait for a twin. */
    void wake();

    /** Runs what only this replica does, and keeps it out of the journal. */
    void runAsOwnWork(Runnable work);

    /** Lets no thread begin a step or a reading. Returns whether none is in the middle of one. */
    boolean halt();

    void goOn();
  }

  private final JournalMemory memory;
  private final Library library;

  /** See {@link Decisions#holdJournal}. */
  boolean isHeld;

  private boolean isCarrying = true;
  private boolean isHandedBackByLeader;
  private long sent;
  private long decisions;
  private long tailAtReport;
  private long arrivedAtReport;

  public EngineJournalCarrier(JournalMemory memory, Library library) {
    this.memory = memory;
    this.library = library;
    memory.set(JournalMemory.CARRIED_FROM, 1 + memory.head());
    memory.set(JournalMemory.MAY_DELIVER, 1);
    VarHandle.fullFence(); // The library reads that word after LEADS, and this reads LEADS next.
  }

  public Library library() {
    return library;
  }

  /** From any thread: whether the program waits, outside MPI, for a twin to get as far. */
  public boolean isWaitingForTwin() {
    return memory.get(JournalMemory.WAITING_SINCE_NANOS) != 0;
  }

  /** From any thread: whether any thread does. */
  public boolean hasWaiters() {
    return memory.get(JournalMemory.WAITERS) > 0;
  }

  /** While the library is halted. */
  public void keepChangesUnder(int undoEpoch) {
    memory.set(JournalMemory.UNDO_EPOCH, undoEpoch);
  }

  /** The count of calls no longer tells where the main thread is. */
  public void onOtherThread() {
    memory.set(JournalMemory.HAS_SEVERAL_CALLERS, 1);
  }

  /** Whether the launcher has said that all its seniors have ended. */
  boolean leads() {
    return memory.get(JournalMemory.LEADS) != 0;
  }

  boolean hasUnsent() {
    return isCarrying && !isHeld && memory.get(JournalMemory.OWN_HEAD) > sent;
  }

  long unsentFrom() {
    return Math.max(sent, Math.max(memory.deliveredBy(ENGINE), memory.committed()));
  }

  /** The next records, which are none if the twins have them all by other ways. */
  byte[] takeUnsent(long from) {
    long end = memory.get(JournalMemory.OWN_HEAD);
    byte[] records = memory.read(from, end, Decisions.MAX_DATA_BYTES);
    // With no twin left, all counts as held. A later copy needs what comes after the end, though.
    sent = Math.min(from + records.length, end);
    return records;
  }

  void deliver(long offset, byte[] records) {
    isHandedBackByLeader = records.length == 0;
    if (records.length > 0 && memory.get(JournalMemory.MAY_DELIVER) != 0) {
      memory.deliver(ENGINE, offset, records);
      wake();
    }
  }

  boolean isHandedBackByLeader() {
    return isHandedBackByLeader;
  }

  void onTick() {
    memory.set(JournalMemory.TICKS, memory.get(JournalMemory.TICKS) + 1);
  }

  void onOwnDecision() {
    memory.set(JournalMemory.DECISIONS, ++decisions);
  }

  void onCalls(long count, boolean isOvertaken) {
    memory.set(JournalMemory.CALLS, count);
    memory.set(JournalMemory.IS_OVERTAKEN, isOvertaken ? 1 : 0);
  }

  void commit(long offset) {
    memory.commit(ENGINE, offset);
    wake();
  }

  void release(long tail, long arrived) {
    memory.release(ENGINE, tail, arrived);
    wake();
  }

  /** Tells the seniors how far the program has replayed, if they may be waiting for that. */
  void reportReplay(Peers peers, int[] seniors) {
    if (isHeld) {
      return;
    }
    long tail = memory.get(JournalMemory.TAIL);
    long arrived = memory.get(JournalMemory.ARRIVED);
    if (arrived != arrivedAtReport || tail - tailAtReport >= JournalMemory.RING_BYTES / 16) {
      tailAtReport = tail;
      arrivedAtReport = arrived;
      for (int twin : seniors) {
        peers.get(twin).tell(StreamFrames.REPLAYED, tail, arrived, 0);
      }
    }
  }

  /**
   * A view begins. If this replica {@code hadNoHeir}, any that it has now is a copy and holds all.
   */
  void enter(boolean hadNoHeir) {
    isHeld = false;
    arrivedAtReport = -1;
    if (hadNoHeir) {
      memory.commit(ENGINE, memory.head());
    }
  }

  /** Returns whether it was carrying. */
  boolean stopCarrying() {
    boolean wasCarrying = isCarrying;
    isCarrying = false;
    return wasCarrying;
  }

  /** Once the engine's own decisions are committed: the launcher carries what is left. */
  public void handBack() {
    memory.set(JournalMemory.CARRIED_FROM, 0);
  }

  /** From now on the library may take over as soon as the launcher says so. */
  public void stopDelivering() {
    memory.set(JournalMemory.MAY_DELIVER, 0);
    wake();
  }

  private void wake() {
    VarHandle.fullFence(); // A waiter counts itself before it looks again.
    if (hasWaiters()) {
      library.wake();
    }
  }
}
