package org.hawser.internal.core.match;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.job.JobView;
import org.hawser.internal.replication.stream.EngineJournalCarrier;
import org.hawser.internal.replication.stream.Streams;
import org.hawser.internal.transport.Network;
import org.jspecify.annotations.Nullable;

/**
 * An engine's part in a cut: the program is kept out, the links fall quiet, and the engine goes on
 * in the next view. In between it depends on nothing outside its process, so an image of it can
 * stand for any replica. One thread gives the orders, and the progress thread does the work.
 */
public final class Cut {
  /** Hears, under the engine's lock, how far a cut has come. */
  public interface Listener {
    /** The program does nothing that only a leader may, and will not until the cut is over. */
    void onHalted();

    /** Nothing is left to send. It is said again whenever frames have moved since. */
    void onDrained(long frameBalance);

    /** The process is on its way out of the job, or has links to another, and cannot take part. */
    void onLeaving();
  }

  private enum Stage {
    NONE,
    HALTING,
    HALTED,
    DRAINING,
    UNPLUGGED
  }

  /** Set under the lock. */
  boolean isLeaving;

  private final Streams streams;
  private final Matcher matcher;
  private final Progress progress;
  private final EngineLock lock;
  private final EngineHost host;
  private Stage stage = Stage.NONE;
  private @Nullable Listener listener;
  private @Nullable Long balanceTold;

  Cut(Streams streams, Matcher matcher, Progress progress, EngineLock lock, EngineHost host) {
    this.streams = streams;
    this.matcher = matcher;
    this.progress = progress;
    this.lock = lock;
    this.host = host;
  }

  /** For a leader that is to be copied, while the rest of the job runs on. */
  public void halt(Listener told) {
    submit(() -> begin(Stage.HALTING, EngineLock.Gate.AJAR, told));
  }

  /** For every process, once those that are to be copied have halted. */
  public void drain(Listener told) {
    submit(() -> begin(Stage.DRAINING, EngineLock.Gate.SHUT, told));
  }

  /** Calls it off, at any time before {@link #unplug}. */
  public void goOn() {
    submit(this::end);
  }

  /** Once all have drained. The network is not used again when this returns. */
  public void unplug() {
    lock.lockPastGate();
    try {
      assert stage == Stage.DRAINING;
      stage = Stage.UNPLUGGED;
    } finally {
      lock.unlock();
    }
  }

  /** Goes on as {@code self}, which in a copy is another process than before. */
  public void rejoin(JobView view, int self, Network network) {
    lock.lockPastGate();
    try {
      assert stage == Stage.UNPLUGGED;
      streams.enter(view, self, network);
      matcher.stepDownIfDue();
      end();
    } finally {
      lock.unlock();
    }
  }

  boolean isUnderWay() {
    return stage != Stage.NONE;
  }

  /** Takes the place of a tick while it {@link #isUnderWay}. */
  void advance() {
    EngineJournalCarrier journal = streams.decisions().journal();
    if (stage == Stage.UNPLUGGED) {
      return;
    }
    while (progress.poll() && stage == Stage.DRAINING) {
      // No program adds to the frames any more.
    }
    if (stage == Stage.HALTING
        && lock.actions == 0
        && (journal == null || journal.library().halt())) {
      stage = Stage.HALTED;
      requireNonNull(listener).onHalted();
    } else if (stage == Stage.DRAINING && streams.drain() && !progress.poll()) {
      tellBalance();
    }
  }

  private void tellBalance() {
    Long balance = streams.frameBalance();
    if (!balance.equals(balanceTold)) {
      balanceTold = balance;
      requireNonNull(listener).onDrained(balance);
    }
  }

  private void submit(Runnable order) {
    progress.submit(order);
    host.onBacklog();
  }

  private void begin(Stage next, EngineLock.Gate gate, Listener told) {
    if (isLeaving || streams.welcomesGuests()) {
      told.onLeaving();
      return;
    }
    stage = next;
    lock.gate = gate;
    listener = told;
    balanceTold = null;
    host.onBacklog();
  }

  private void end() {
    stage = Stage.NONE;
    lock.gate = EngineLock.Gate.OPEN;
    streams.endDrain();
    EngineJournalCarrier journal = streams.decisions().journal();
    if (journal != null) {
      journal.library().goOn();
    }
  }
}
