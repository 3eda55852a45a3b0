package org.hawser.internal.replication.stream;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.job.JobView;
import org.hawser.internal.replication.journal.JournalMemory;
import org.hawser.internal.transport.Frame;
import org.jspecify.annotations.Nullable;

/**
 * The log of decisions that the replicas of one rank share. The most senior live one leads. Each
 * replica passes the log on to the next live one, so that whoever leads next holds all that any
 * other does. A decision is <em>committed</em> here once every live junior holds it; only then may
 * its consequences leave this process.
 */
public final class Decisions extends BlockedWriters.Writer {
  /** The bound on the data of one decision; it fits a frame of any link. */
  public static final int MAX_DATA_BYTES = 4096;

  /** What a junior last reported. */
  private static final class Follower {
    final int process;

    long held;
    long replayed;
    long vote;
    long journalTail;
    long journalArrived;

    Follower(int process, long held) {
      this.process = process;
      this.held = held;
    }
  }

  private final Peers peers;
  private final CallTrace trace;
  private final Streams.Listener listener;

  // This replica's twins in the view, live or not, in the order in which they would lead.
  private int[] seniors = {};
  private Follower[] juniors = {};

  /** Uncommitted decisions. {@link Limits#leadDecisions} and the windows bound them. */
  private final LongMap<Decision> uncommitted = new LongMap<>();

  /** Decisions that this follower's program has not reached; {@link Limits#leadDecisions}. */
  private final ArrayDeque<Decision> toReplay = new ArrayDeque<>();

  private boolean isLeader;
  private @Nullable Peer successor;
  private long held;
  private long forwarded;
  private long committed;
  private long slowestReplayed;
  private long cancels;
  private long vote;
  private long heldAtReport;
  private long replayedAtReport;
  private @Nullable EngineJournalCarrier journal;

  /** The count of decisions up to the last that is the engine's own. */
  private long heldOfEngine;

  /** Failed polls that the leader has not logged, or that a follower has replayed of the next. */
  private int failedPolls;

  Decisions(Peers peers, CallTrace trace, Streams.Listener listener) {
    this.peers = peers;
    this.trace = trace;
    this.listener = listener;
    takePlaceIn(peers.membership.view());
    onVerdict();
  }

  private void takePlaceIn(JobView view) {
    int[] chain = view.chainOf(peers.rank);
    int place = 0;
    while (chain[place] != peers.self) {
      place++;
    }
    Follower[] younger = new Follower[chain.length - place - 1];
    for (int i = 0; i < younger.length; i++) {
      int twin = chain[place + 1 + i];
      younger[i] =
          view.number() == 0 || view.copies().get(twin) ? new Follower(twin, held) : junior(twin);
    }
    seniors = Arrays.copyOf(chain, place);
    juniors = younger;
  }

  /** At the cut all twins held the whole log, and so does each copy. */
  void enter(JobView view) {
    boolean hadNoHeir = successor == null || view.copies().get(peers.self);
    takePlaceIn(view);
    for (long number : uncommitted.sortedKeys()) {
      uncommitted.remove(number);
    }
    committed = held;
    successor = null;
    if (journal != null) {
      journal.enter(hadNoHeir);
    }
    onVerdict();
    report();
  }

  /** While it is held, what the program logs meanwhile stays here, so that the links fall quiet. */
  void holdJournal(boolean isHeld) {
    if (journal != null) {
      journal.isHeld = isHeld;
    }
  }

  /** Whether this replica leads, and has replayed all that it inherited. */
  public boolean mayDecide() {
    return isLeader && toReplay.isEmpty();
  }

  /** Whether the leader must let its twins catch up before it decides more. */
  public boolean isTooFarAhead() {
    return successor != null && held - slowestReplayed >= peers.limits.leadDecisions();
  }

  public void record(int kind, long call, long value) {
    record(kind, call, value, Decision.NO_DATA);
  }

  public void record(int kind, long call, long value, byte[] data) {
    assert isLeader : "only the leader decides";
    if (successor != null) {
      takeJournal();
      closeFailedPolls();
      append(new Decision(held, kind, call, value, data));
    }
  }

  public void recordFailedPoll() {
    assert isLeader : "only the leader decides";
    if (successor == null) {
      return;
    }
    takeJournal();
    if (failedPolls == 0 && journal != null) {
      journal.onOwnDecision();
    }
    if (++failedPolls == peers.limits.pollsPerDecision()) {
      closeFailedPolls();
    }
  }

  /** Logs the failed polls so far, for which the twins are waiting. */
  public void closeFailedPolls() {
    if (failedPolls > 0 && mayDecide()) {
      int count = failedPolls;
      failedPolls = 0;
      append(new Decision(held, Decision.FAILED_POLLS, trace.count(), count, Decision.NO_DATA));
    }
  }

  /** The decision that this replica's program must follow next, if it has arrived. */
  public @Nullable Decision next() {
    return toReplay.peek();
  }

  /** Whether a thread must begin a call before this replica can follow any further. */
  public boolean awaitsEntry() {
    Decision next = next();
    return next != null && next.kind == Decision.ENTRY;
  }

  /** The program has followed {@link #next}, or one of the failed polls that it counts. */
  public void onReplayed() {
    Decision decision = toReplay.element();
    if (decision.kind == Decision.FAILED_POLLS && ++failedPolls < decision.value) {
      return;
    }
    failedPolls = 0;
    toReplay.remove();
    if (replayed() - replayedAtReport >= peers.limits.leadDecisions() / 4) {
      report();
    }
  }

  /** What must be committed before anything that the program does now may be seen. */
  public long stamp() {
    takeJournal();
    closeFailedPolls();
    return held;
  }

  public boolean isCommitted(long stamp) {
    return successor == null || stamp <= committed;
  }

  /** Tells the seniors whether the receive that the program now cancels is matched here. */
  public void voteOnCancel(boolean isMatched) {
    vote = ++cancels * 2 + (isMatched ? 1 : 0);
    report();
  }

  /** Whether every live junior has voted on the latest cancel. */
  public boolean haveAllTwinsVoted() {
    for (Follower twin : juniors) {
      if (isLive(twin) && twin.vote / 2 != cancels) {
        return false;
      }
    }
    return true;
  }

  public boolean isMatchedOnAnyTwin() {
    for (Follower twin : juniors) {
      if (isLive(twin) && twin.vote == cancels * 2 + 1) {
        return true;
      }
    }
    return false;
  }

  void onDecision(Frame frame) {
    // A new predecessor starts from what it last heard, which may be less than is held.
    if (frame.word(0) == held) {
      Decision decision = Decision.read(frame);
      append(decision);
      if (decision.kind == Decision.WILDCARD) {
        listener.onWildcardDecided(decision.call, (int) decision.value);
      } else if (decision.kind == Decision.GUEST) {
        Guest _ = peers.guests.add(decision.data);
      } else if (decision.kind == Decision.JOURNAL) {
        requireNonNull(journal).deliver(decision.value, decision.data);
      } else {
        toReplay.add(decision);
      }
    }
  }

  void onHeld(Peer twin, Frame frame) {
    Follower follower = junior(twin.process);
    follower.held = frame.word(0);
    follower.replayed = frame.word(1);
    follower.vote = frame.word(2);
    advanceCommit();
  }

  void onJournalReplayed(Peer twin, Frame frame) {
    junior(twin.process).journalTail = frame.word(0);
    junior(twin.process).journalArrived = frame.word(1);
    releaseJournal();
  }

  /** Before the first frame. */
  void carry(EngineJournalCarrier opened) {
    journal = opened;
    onVerdict();
  }

  public @Nullable EngineJournalCarrier journal() {
    return journal;
  }

  /**
   * Logs the journal's last records, and returns the stamp that must be committed before another
   * carrier goes on.
   */
  public long endJournal() {
    takeJournal();
    closeFailedPolls();
    if (journal != null && journal.stopCarrying() && isLeader && successor != null) {
      append(new Decision(held, Decision.JOURNAL, 0, -1, Decision.NO_DATA));
    }
    return heldOfEngine;
  }

  /** Whether a senior may still send records that belong before this point. */
  public boolean awaitsJournal() {
    return journal != null && !isLeader && !journal.isHandedBackByLeader() && !trace.isOvertaken();
  }

  /** Lets the library place its records between the program's calls. */
  void showCalls() {
    if (journal != null) {
      journal.onCalls(trace.count(), trace.isOvertaken());
    }
  }

  /** Comes before whatever the program did after those records. */
  private void takeJournal() {
    while (journal != null && successor != null && journal.hasUnsent()) {
      long from = journal.unsentFrom();
      byte[] records = journal.takeUnsent(from);
      if (records.length > 0) {
        closeFailedPolls();
        append(new Decision(held, Decision.JOURNAL, 0, from, records));
      }
    }
  }

  private void releaseJournal() {
    long tail = JournalMemory.NO_TWIN;
    long arrived = JournalMemory.NO_TWIN;
    for (Follower twin : juniors) {
      if (isLive(twin)) {
        tail = Math.min(tail, twin.journalTail);
        arrived = Math.min(arrived, twin.journalArrived);
      }
    }
    requireNonNull(journal).release(tail, arrived);
  }

  void onVerdict() {
    isLeader = peers.membership.leaderOf(peers.rank) == peers.self;
    Follower next = null;
    for (int i = juniors.length - 1; i >= 0; i--) {
      next = isLive(juniors[i]) ? juniors[i] : next;
    }
    if (next == null) {
      successor = null;
      if (mayDecide()) {
        failedPolls = 0;
      }
    } else if (successor == null || successor.process != next.process) {
      successor = peers.get(next.process);
      forwarded = next.held;
    }
    advanceCommit();
    peers.backlog.run(this);
    if (journal != null) {
      releaseJournal();
      if (successor == null) {
        journal.commit(JournalMemory.NO_TWIN);
      }
      if (isLeader) {
        journal.stopDelivering();
      }
    }
  }

  /** Tells the seniors of new decisions held, which their output waits for. */
  void reportIfHoldingMore() {
    if (held != heldAtReport && !isLeader) {
      report();
    }
    if (journal != null && !isLeader) {
      showCalls();
      journal.reportReplay(peers, seniors);
    }
  }

  void flush() {
    if (journal != null) {
      journal.onTick();
    }
    takeJournal();
    closeFailedPolls();
    if (replayed() != replayedAtReport) {
      report();
    }
  }

  @Override
  boolean write() {
    while (successor != null && !successor.isMuted() && forwarded < held) {
      Decision decision = requireNonNull(uncommitted.get(forwarded));
      Frame frame = successor.claim(StreamFrames.DECISION, decision.data.length);
      if (frame == null) {
        return false;
      }
      decision.write(frame);
      successor.publish();
      forwarded++;
    }
    return true;
  }

  private void append(Decision decision) {
    assert decision.number == held : "the log has no gaps";
    held++;
    if (journal != null && decision.kind != Decision.JOURNAL) {
      heldOfEngine = held;
      journal.onOwnDecision();
    }
    if (successor != null) {
      uncommitted.put(decision.number, decision);
      peers.backlog.run(this);
    }
  }

  private void advanceCommit() {
    long heldByAll = held;
    slowestReplayed = held;
    for (Follower twin : juniors) {
      if (isLive(twin)) {
        heldByAll = Math.min(heldByAll, twin.held);
        slowestReplayed = Math.min(slowestReplayed, twin.replayed);
      }
    }
    while (committed < heldByAll && !uncommitted.isEmpty()) {
      Decision safe = uncommitted.remove(committed++);
      if (journal != null && safe != null && safe.kind == Decision.JOURNAL && safe.value >= 0) {
        journal.commit(safe.value + safe.data.length);
      }
    }
    forwarded = Math.max(forwarded, committed);
    assert successor == null || uncommitted.size() == held - committed;
  }

  private long replayed() {
    Decision next = toReplay.peek();
    return next == null ? held : next.number;
  }

  private void report() {
    heldAtReport = held;
    replayedAtReport = replayed();
    for (int twin : seniors) {
      peers.get(twin).tell(StreamFrames.HELD, held, replayedAtReport, vote);
    }
  }

  private Follower junior(int process) {
    for (Follower twin : juniors) {
      if (twin.process == process) {
        return twin;
      }
    }
    throw peers.garbage(peers.rank, "a report that only a junior would make");
  }

  private boolean isLive(Follower twin) {
    return peers.membership.isLive(twin.process);
  }
}
