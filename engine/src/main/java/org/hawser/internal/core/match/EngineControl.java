package org.hawser.internal.core.match;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.hawser.internal.inspect.PendingMessage;
import org.hawser.internal.replication.stream.CallTrace.Call;
import org.hawser.internal.replication.stream.Decisions;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.hawser.internal.replication.stream.FrameCounts;
import org.hawser.internal.replication.stream.Streams;
import org.hawser.internal.transport.GuestBook;
import org.jspecify.annotations.Nullable;

/** An engine's side towards its process: verdicts, background progress, and the end. */
public final class EngineControl {
  /** A tick ends after this many frames from one link, so that the program gets its turn. */
  private static final int PASSES_PER_TICK = 1024;

  private record Applied(int victim, Runnable confirmation) {}

  private final Streams streams;
  private final Cut cut;
  private final Progress progress;
  private final Arbiter arbiter;
  private final Callers callers;
  private final ProgramPosition position;
  private final EngineLock lock;
  private final EngineHost host;
  private final Runnable flush;

  /** Verdicts whose victims, or earlier ones, have yet to take the frames on their way to them. */
  private final ArrayDeque<Applied> unconfirmed = new ArrayDeque<>();

  private volatile boolean isFlushDue;
  private volatile @Nullable Supplier<List<Operation>> bufferedSends;
  private volatile boolean hasProgressThread;
  private boolean hasProgramEnded;

  EngineControl(
      Streams streams,
      Cut cut,
      Progress progress,
      Arbiter arbiter,
      Callers callers,
      EngineLock lock,
      EngineHost host) {
    this.streams = streams;
    this.cut = cut;
    this.progress = progress;
    this.arbiter = arbiter;
    this.callers = callers;
    this.position = new ProgramPosition(streams.trace(), callers, progress);
    this.lock = lock;
    this.host = host;
    this.flush =
        new Runnable() {
          @Override
          public void run() {
            isFlushDue = false;
            streams.flush();
            confirmVerdicts();
          }
        };
  }

  /**
   * From any thread, in order: applies a verdict inside the engine. The confirmation runs once the
   * victim, if it {@code isRetiring}, has all that was sent to it.
   */
  public void submitVerdict(int victim, boolean isRetiring, Runnable confirmation) {
    progress.submit(() -> {
      streams.remove(victim);
      if (!isRetiring) {
        streams.network().forget(victim);
      }
      unconfirmed.add(new Applied(victim, confirmation));
      confirmVerdicts();
    });
  }

  /** From any thread: a process of another job could not be reached. */
  public void submitMissOfGuest(int process, String cause) {
    progress.submit(() -> streams.onGuestMissed(process, cause));
  }

  /** Lets other jobs call. No cut succeeds after this, since their links could not be closed. */
  public void welcome(GuestBook book) {
    lock.lock();
    try {
      streams.welcome(book);
    } finally {
      lock.unlock();
    }
  }

  /**
   * After {@link #endProgram}: another job's replica may yet turn to this process for a message.
   */
  public void handOverToGuests() {
    serveTasksUntil(streams::owesGuestsNothing);
  }

  private void confirmVerdicts() {
    while (!unconfirmed.isEmpty() && streams.network().isFlushed(unconfirmed.element().victim)) {
      unconfirmed.remove().confirmation.run();
    }
  }

  /**
   * From any thread: the threads that wait will answer {@code waiterQuery}, until it is replaced.
   */
  public void ask(@Nullable WaiterQuery waiterQuery) {
    progress.waiterQuery = waiterQuery;
  }

  public Cut cut() {
    return cut;
  }

  public ProgramPosition position() {
    return position;
  }

  public void nameContexts(WaiterQuery.ContextNames names) {
    progress.names = names;
  }

  /** What a message with that context and the tag 0 is to the program. */
  public PendingMessage describe(long context) {
    WaiterQuery.ContextNames names = progress.names;
    return names == null
        ? new PendingMessage(PendingMessage.Role.SEND, 0, 0, "")
        : names.describe(PendingMessage.Role.SEND, context, 0, 0);
  }

  /** From any thread: a progress thread will call {@link #tick}, and wants to hear of backlogs. */
  public void expectTicks() {
    hasProgressThread = true;
  }

  boolean needsTick() {
    return hasProgressThread && streams.hasBacklog();
  }

  /**
   * For the progress thread: serves the others while the program computes. Returns whether frames
   * moved or still wait to, in which case another tick should follow soon.
   */
  public boolean tick() {
    if (!isFlushDue) {
      isFlushDue = true;
      progress.submit(flush);
    }
    if (!lock.tryLock()) {
      return false;
    }
    try {
      if (cut.isUnderWay()) {
        cut.advance();
        return true;
      }
      // That thread serves anyway, and taking the work from it would only put it to sleep.
      if (progress.hasWaiter()) {
        return false;
      }
      int passes = 0;
      while (passes < PASSES_PER_TICK && progress.poll()) {
        passes++;
      }
      return passes > 0 || streams.hasBacklog();
    } finally {
      lock.unlock();
    }
  }

  /** Serves the other processes until {@code condition}, which is tested under the lock, holds. */
  public void serveUntil(BooleanSupplier condition) {
    lock.lock();
    try {
      for (long idleState = EngineHost.BUSY; !condition.getAsBoolean(); ) {
        idleState = progress.spin(idleState);
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Like {@link #serveUntil}, after {@link #endProgram}. Tasks step too, since other ranks may
   * still be using a window that this one never freed.
   */
  public void serveTasksUntil(BooleanSupplier condition) {
    serveUntil(() -> {
      while (arbiter.stepAfterEnd()) {
        // Each pass takes one step.
      }
      return condition.getAsBoolean();
    });
  }

  /** Only inside the condition of {@link #serveUntil}. */
  public boolean isLive(int process) {
    return streams.isLive(process);
  }

  /** Before the first call: carries the rank's journal between its twins. */
  public void carry(EngineJournalCarrier journal) {
    streams.carry(journal);
  }

  /** Null where twins need not agree on anything but MPI. */
  public @Nullable EngineJournalCarrier journal() {
    return streams.decisions().journal();
  }

  /** Says where to find the buffered sends, which the program takes as complete. */
  public void trackBufferedSends(Supplier<List<Operation>> source) {
    bufferedSends = source;
  }

  /**
   * Before an exit without {@code Finalize}: hands over all that others may still need. The exit
   * may be a failure, so nothing here waits for another rank's program. Its engine must serve,
   * though, which {@code wakeReceivers} sees to.
   */
  public void handOverAtExit(long patienceNanos, Runnable wakeReceivers) {
    Supplier<List<Operation>> source = bufferedSends;

    // Without replicas or sockets there is no progress thread, and a complete send has arrived.
    if ((source == null && !hasProgressThread) || !lockWithin(patienceNanos)) {
      return;
    }
    try {
      acknowledgeAll(deadline(patienceNanos));
      deliver(source == null ? List.of() : source.get(), wakeReceivers);
      handBackJournal(patienceNanos);
      if (streams.hasTwins()) {
        handOver();
      }
      // With a deadline, because a stopped peer must not hold up the news of a failing exit.
      flushNetwork(deadline(patienceNanos));
    } finally {
      lock.unlock();
    }
  }

  /** The program may exit from a callback, and so keep the lock for good. */
  private boolean lockWithin(long patienceNanos) {
    BooleanSupplier isOutOfTime = deadline(patienceNanos);
    for (long idleState = EngineHost.BUSY; !lock.tryLock(); idleState = host.idle(idleState)) {
      if (isOutOfTime.getAsBoolean()) {
        return false;
      }
    }
    if (cut.isUnderWay()) {
      lock.unlock();
      lock.lock();
    }
    cut.isLeaving = true;
    return true;
  }

  private void deliver(List<Operation> sends, Runnable wakeReceivers) {
    for (Operation operation : sends) {
      if (operation instanceof Send send) {
        send.urge(streams);
      }
    }
    if (!sends.stream().allMatch(send -> send.isComplete)) {
      wakeReceivers.run();
    }
    for (Operation send : sends) {
      for (long idleState = EngineHost.BUSY; !send.isComplete; ) {
        idleState = progress.spin(idleState, send);
      }
    }
  }

  /**
   * Leaves the journal to the launcher, since the program's exit handlers may still use it. A
   * follower waits a limited time for its leader to do the same.
   */
  private void handBackJournal(long patienceNanos) {
    EngineJournalCarrier journal = journal();
    if (journal != null) {
      Decisions decisions = streams.decisions();
      BooleanSupplier isOutOfTime = deadline(patienceNanos);
      serveUntil(() -> !decisions.awaitsJournal() || isOutOfTime.getAsBoolean());
      long stamp = decisions.endJournal();
      serveUntil(() -> decisions.isCommitted(stamp));
      journal.handBack();
      journal.stopDelivering();
    }
  }

  private BooleanSupplier deadline(long patienceNanos) {
    long start = host.nanoTime();
    return () -> host.nanoTime() - start >= patienceNanos;
  }

  /** Serves until the job could do without this process. */
  public void handOver() {
    serveUntil(() -> {
      cut.isLeaving = true;
      return streams.owesNothing();
    });
  }

  /**
   * Acknowledges every message, so that its sender's twins can compare it with their own. It waits
   * for room in the links unless {@code isOutOfTime}.
   */
  public void acknowledgeAll(BooleanSupplier isOutOfTime) {
    serveUntil(() -> {
      streams.flush();
      return streams.isFlushed() || isOutOfTime.getAsBoolean();
    });
  }

  /** Whether a receiver has had more messages from a twin than this process has sent. */
  public boolean isOutrun() {
    lock.lock();
    try {
      // Tasks that are left step on after the program's end, and not equally far on all twins.
      return !progress.hasTasks() && !streams.survivesRanks() && streams.isOutrun();
    } finally {
      lock.unlock();
    }
  }

  /** Of all calls so far: their count in the high half, and their hash in the low. */
  public long digest() {
    lock.lock();
    try {
      return streams.trace().digest();
    } finally {
      lock.unlock();
    }
  }

  /**
   * The program has made its last call. Returns a digest of all its calls, for twins to compare.
   */
  public long endProgram() {
    if (streams.hasTwins()) {
      // It never leaves, so that it does not count as stuck while it waits for the others.
      callers.enter(progress);
    } else {
      lock.lock();
    }
    try {
      hasProgramEnded = true;
      streams.recordCall(Call.END, 0, 0, 0);
      streams.flush();
      long _ = streams.decisions().endJournal();
      // The digest is output: a leader that dies now may have made calls that its heir never will.
      progress.awaitCommit();
      EngineJournalCarrier journal = journal();
      if (journal != null) {
        journal.handBack();
      }
      return streams.trace().digest();
    } finally {
      lock.unlock();
    }
  }

  /** Sends no frame from now on, and waits until those that were sent are at their receivers. */
  public void silence() {
    lock.lock();
    try {
      streams.silence();
      flushNetwork(() -> false);
    } finally {
      lock.unlock();
    }
  }

  /** Says goodbye on every link, and waits for the peers to have all. */
  private void flushNetwork(BooleanSupplier isOutOfTime) {
    streams.network().sayGoodbye();
    serveUntil(() -> streams.isDelivered() || isOutOfTime.getAsBoolean());
  }

  /** Reads the last frames, once no more can come, and counts them all. */
  public FrameCounts drain() {
    lock.lock();
    try {
      while (streams.progress()) {
        // Each pass takes one frame from every link.
      }
      // A replica that retires is outrun as a matter of course.
      if (hasProgramEnded && isOutrun()) {
        throw streams.trace().diverged("sent different numbers of messages");
      }
      return streams.frameCounts();
    } finally {
      lock.unlock();
    }
  }
}
