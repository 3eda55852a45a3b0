package org.hawser.internal.replication.stream;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.error.FailureHandler;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.inspect.MessageTap;
import org.hawser.internal.inspect.Snapshot.Standstill;
import org.hawser.internal.job.JobShape;
import org.hawser.internal.job.JobView;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.GuestBook;
import org.hawser.internal.transport.Lane;
import org.hawser.internal.transport.Network;
import org.jspecify.annotations.Nullable;

/**
 * The streams of one process to and from every rank. Nothing here waits: the caller drives it with
 * {@link #progress}, from one thread at a time.
 */
public final class Streams {
  /** The layer above. It is called from {@link #progress}, and may match but not send. */
  public interface Listener {
    /** Messages of one source arrive in the order in which they were sent. */
    void onArrival(Incoming message);

    /**
     * Offers a message of primitives that is whole in {@code frame}, in place of {@link
     * #onArrival}. Returns whether a receive has taken it.
     */
    boolean takeNow(int source, long context, int tag, int machineWord, Frame frame);

    /** Whether a receive names that source. */
    boolean expects(int source, long context);

    /** The leader's wildcard receive of that {@linkplain CallTrace#count call} took a source. */
    void onWildcardDecided(long call, int source);
  }

  private static final int MOST_FRAMES_IN_A_ROW = 64;

  private final Peers peers;
  private final Listener listener;
  private final CallTrace trace;
  private final Decisions decisions;
  private final boolean hasTwins;
  private @Nullable Outbox[] outboxes;
  private @Nullable Inbox[] inboxes;
  private final List<Inbox> inboxesInUse = new ArrayList<>();
  private final Pool<Outgoing> outgoingPool = new Pool<>();
  private final Pool<Incoming> incomingPool = new Pool<>();

  private int ranksLeft;

  /** In a job that survives ranks: those whose streams have ended for good. */
  private final BitSet lostRanks = new BitSet();

  private int lostCount;

  // A digest is output too: a leader that dies may have made calls that its heir never will.
  private long digestSent;
  private long digestHeld;
  private long digestStamp;

  public Streams(
      JobShape shape,
      int self,
      Network network,
      Limits limits,
      boolean checksPayloads,
      FailureHandler failures,
      Listener listener) {
    this.peers = new Peers(shape, self, network, limits, checksPayloads, failures);
    this.listener = listener;
    this.hasTwins = peers.hasTwins;
    this.trace = peers.trace;
    this.decisions = new Decisions(peers, trace, listener);
    this.outboxes = new Outbox[shape.ranks()];
    this.inboxes = new Inbox[shape.ranks()];
  }

  public int rank() {
    return peers.rank;
  }

  public boolean hasTwins() {
    return hasTwins;
  }

  /** That of the current view. */
  public Network network() {
    return peers.network;
  }

  public void tap(MessageTap tap) {
    peers.tap = tap;
  }

  /** Before the first frame. */
  public void carry(EngineJournalCarrier journal) {
    // The library may have taken over already, so what the lower twins have left must go unread.
    for (int twin = 0; journal.leads() && twin < peers.shape.replicaOf(peers.self); twin++) {
      remove(peers.shape.process(peers.rank, twin));
    }
    decisions.carry(journal);
  }

  public Decisions decisions() {
    return decisions;
  }

  public CallTrace trace() {
    return trace;
  }

  public boolean isLive(int process) {
    return peers.membership.isLive(process);
  }

  /** Whether every process of a rank has left. */
  public boolean hasLeft(int rank) {
    return peers.isGuest(rank)
        ? peers.guests.get(rank).hasLeft(peers.network)
        : peers.membership.leaderOf(rank) == Membership.NOBODY;
  }

  /** Before the first address is given to another job. */
  public void welcome(GuestBook book) {
    peers.guests.welcome(book);
  }

  /** Whether other jobs may send to this process. Any thread may ask. */
  public boolean welcomesGuests() {
    return peers.guests.areWelcome();
  }

  /** The number of another job's rank, or {@link Membership#NOBODY} until the leader has said. */
  public int admit(byte[] address) {
    Guest guest = peers.guests.enter(address, decisions);
    if (guest == null) {
      return Membership.NOBODY;
    }
    guest.isAdmitted = true;
    return guest.rank;
  }

  /** How many of this job's ranks {@linkplain #hasLeft have left}. */
  public int ranksLeft() {
    return ranksLeft;
  }

  /** Enters a call in the trace that twins compare. */
  public void recordCall(CallTrace.Call call, long context, int peer, int tag) {
    if (hasTwins) {
      decisions.closeFailedPolls();
      trace.record(call, context, peer, tag);
      decisions.showCalls();
    }
  }

  /** Sends a standard-mode message at once, if it is small and nothing stands in its way. */
  public boolean trySendNow(
      int destination,
      long context,
      int tag,
      Object buffer,
      long origin,
      Layout layout,
      long bytes) {
    return outbox(destination).trySendNow(context, tag, buffer, origin, layout, bytes);
  }

  /**
   * Receives the source's next frame, if it comes within {@code looks} and is a whole message that
   * fits. Any fits a tag below 0. Returns a {@link Taken}.
   */
  public long tryReceiveNow(
      int source,
      long context,
      int tag,
      Object buffer,
      long origin,
      Layout layout,
      long room,
      int looks) {
    Inbox inbox = directInbox(source);
    return inbox != null
        ? inbox.tryReceiveNow(context, tag, buffer, origin, layout, room, looks)
        : Taken.NOTHING;
  }

  /** Like {@link #progress} for the link of one source. Returns whether it held a frame. */
  public boolean readFrom(int source) {
    Inbox inbox = directInbox(source);
    return inbox != null && read(inbox.feeder());
  }

  /** See {@link Network#prepare}. */
  public boolean prepare() {
    return peers.backlog.isEmpty() && peers.network.prepare();
  }

  public Limits limits() {
    return peers.limits;
  }

  /** Whether a message needs no more than its frames: no log, and no report. */
  public boolean canLend() {
    return !peers.shape.isProtected() && peers.tap == null;
  }

  /**
   * Fills in a {@link Lane} for each rank that this one has dealt with, from {@code start} on.
   * Returns false if anything is under way.
   */
  public boolean lend(long[] table, int start) {
    boolean isAtRest = canLend() && ranksLeft == 0 && !hasBacklog();
    for (int rank = 0; rank < outboxes.length && isAtRest; rank++) {
      Peer peer = peers.find(peers.shape.process(rank, 0));
      if (peer != null) {
        Lane lane = new Lane(table, start + rank * Lane.WORDS);
        isAtRest = !peer.isMuted() && outbox(rank).lend(lane) && inbox(rank).lend(lane);
        if (rank != peers.rank) {
          peer.link.lend(lane, peer.hasCalled);
        } else if (peer.framesSent != peer.framesReceived) {
          isAtRest = false;
        }
      }
    }
    return isAtRest;
  }

  /** Goes on from where the borrower of those lanes has stopped. */
  public void reclaim(long[] table, int start) {
    for (int rank = 0; rank < outboxes.length; rank++) {
      if (table[start + rank * Lane.WORDS + Lane.IS_CHANGED] != 0) {
        Lane lane = new Lane(table, start + rank * Lane.WORDS);
        Peer peer = peers.get(rank, 0);
        peer.link.reclaim(lane, peer);
        outbox(rank).reclaim(lane);
        inbox(rank).reclaim(lane);
      }
    }
  }

  public Outgoing newMessage() {
    Outgoing message = outgoingPool.take();
    return message == null ? new Outgoing(peers.copies) : message;
  }

  public void send(int destination, Outgoing message) {
    if (hasTwins) {
      decisions.closeFailedPolls();
      trace.recordSend(destination, message);
      decisions.showCalls();
      message.stamp = destination == peers.rank ? 0 : decisions.stamp();
    }
    outbox(destination).send(message);
  }

  /** Reads a logged message's buffer for the last time. Its send completes when it would have. */
  public void copyPayload(int destination, Outgoing message) {
    outbox(destination).copyPayload(message);
  }

  /** Asks every replica of the destination to take a message that is in the log. */
  public void urge(int destination, Outgoing message) {
    for (int replica = 0; replica < peers.replicas(destination); replica++) {
      peers.get(destination, replica).tell(StreamFrames.URGE, message.number);
    }
  }

  /**
   * Moves frames, and returns whether any moved. It takes no more from a link than a receive waits
   * for, or else one frame, so that a later message stays where its own receive will find it.
   */
  public boolean progress() {
    long before = peers.framesMoved;
    for (Peer peer : peers.callers()) {
      read(peer);
    }
    if (peers.guests.areAnyStrangers()) {
      peers.guests.placeStrangers(decisions);
    }
    if (hasTwins) {
      decisions.reportIfHoldingMore();
    }
    if (!peers.backlog.isEmpty()) {
      peers.backlog.retry();
    }
    return peers.framesMoved != before;
  }

  /** Whether frames wait for room in a link, or for the output commit. */
  public boolean hasBacklog() {
    return !peers.backlog.isEmpty() || peers.network.hasBacklog();
  }

  /** Sends the acknowledgements, decisions and digests that were being saved up. */
  public void flush() {
    for (int i = 0; i < inboxesInUse.size(); i++) {
      inboxesInUse.get(i).flush();
    }
    decisions.flush();
    shareDigest();
  }

  /** Applies the launcher's verdict that {@code process} has left. */
  public void remove(int process) {
    assert process != peers.self;
    if (!isLive(process)) {
      return;
    }
    int rank = peers.shape.rankOf(process);
    if ((hasTwins || survivesRanks()) && rank != peers.rank) {
      readLastWords(process);
    }
    // An inbox made later would not know that its first feeder was another.
    Inbox inbox = rank != peers.rank && peers.shape.replicas(rank) > 1 ? inbox(rank) : null;
    peers.remove(process);
    ranksLeft += hasLeft(rank) ? 1 : 0;
    if (survivesRanks() && hasLeft(rank)) {
      lose(peers.get(process));
    }
    if (rank == peers.rank) {
      decisions.onVerdict();
      peers.guests.onTwinGone(process);
      return;
    }
    Outbox outbox = outboxes[rank];
    if (outbox != null) {
      outbox.onVerdict();
    }
    if (inbox != null) {
      inbox.onVerdict();
    }
  }

  /** A process of another job could not be reached within the patience. */
  public void onGuestMissed(int process, String cause) {
    Guest guest = peers.guests.ofProcess(process);
    if (guest == null) {
      return;
    }
    Peer missed = peers.guests.peerOf(guest, process);
    readLastWords(process);
    if (guest.isGone(missed.replica)) {
      return;
    } else if (guest.hasSaidGoodbye(peers.network)) {
      removeOfGuest(missed); // Its twin has finished, and so can no longer tell of its death.
    } else if (!guest.awaitsVerdictAfterMiss(missed.replica)) {
      if (guest.isAdmitted && !survivesRanks()) {
        throw peers.failures.fail(peers.guests.describe(guest) + " has gone (" + cause + ")");
      }
      guest.peers.forEach(this::removeOfGuest);
      if (survivesRanks()) {
        lose(missed);
      }
    }
  }

  private void onGone(Peer teller, long replica) {
    if (replica < 0 || replica >= peers.replicas(teller.rank) || replica == teller.replica) {
      throw peers.garbage(teller.rank, "a verdict on replica " + replica);
    }
    removeOfGuest(peers.get(teller.rank, (int) replica));
  }

  private void removeOfGuest(Peer replica) {
    Inbox inbox = inbox(replica.rank); // It must know its first feeder.
    peers.guests.get(replica.rank).remove(replica.replica);
    replica.mute();
    replica.isIgnored = true;
    peers.network.forget(replica.process);
    outbox(replica.rank).onVerdict();
    inbox.onVerdict();
  }

  /** {@code last} stands for a rank that has no replica left. */
  private void lose(Peer last) {
    last.isIgnored = true;
    lostCount += isLost(last.rank) ? 0 : 1;
    lostRanks.set(last.rank);
  }

  public boolean survivesRanks() {
    return peers.survivesRanks;
  }

  /** From now on a rank that has left counts as lost, and so do those that have already. */
  public void surviveRanks() {
    peers.survivesRanks = true;
    peers.network.outlivePeers();
    for (int rank = 0; rank < peers.shape.ranks(); rank++) {
      if (hasLeft(rank) && !isLost(rank)) {
        for (int replica = 0; replica < peers.replicas(rank); replica++) {
          readLastWords(peers.shape.process(rank, replica));
        }
        lose(peers.get(rank, 0));
      }
    }
  }

  /** Begins new streams with a lost rank, in a job without replicas. */
  public void renew(int rank) {
    assert isLost(rank) && !peers.shape.isProtected();
    inboxesInUse.remove(inboxes[rank]);
    inboxes[rank] = null;
    outboxes[rank] = null;
    peers.renew(rank);
    lostRanks.clear(rank);
    lostCount--;
    ranksLeft--;
  }

  /** Whether the rank has failed, and all that will ever come from it is here. */
  public boolean isLost(int rank) {
    return lostRanks.get(rank);
  }

  public int lostCount() {
    return lostCount;
  }

  /** The first that {@link #isLost} from {@code from} on, or -1. */
  public int nextLost(int from) {
    return lostRanks.nextSetBit(from);
  }

  /** The same on twins that have had the same from a lost rank. */
  public int fingerprintOf(int lostRank) {
    return inbox(lostRank).fingerprint();
  }

  /** Fails the receives, now and later, of a lost rank's messages that are not whole. */
  public void loseOpenMessagesOf(int lostRank) {
    inbox(lostRank).loseOpenMessages();
  }

  /**
   * At a cut: moves frames, and says all that was being saved up. Returns whether nothing is left
   * to send until another frame comes.
   */
  public boolean drain() {
    long before = peers.framesMoved;
    flush();
    decisions.holdJournal(true);
    return !progress() && peers.framesMoved == before && !hasBacklog();
  }

  /** A cut is called off. */
  public void endDrain() {
    decisions.holdJournal(false);
  }

  /** See {@link Peers#frameBalance}. */
  public long frameBalance() {
    return peers.frameBalance();
  }

  /** After a cut at which all frames had arrived: goes on as {@code self} of the next view. */
  public void enter(JobView view, int self, Network network) {
    assert peers.backlog.isEmpty() && !peers.hasNotices() : "the links were drained";
    peers.enter(view, self, network);
    decisions.enter(view);
    ranksLeft = 0;
    for (int rank = 0; rank < outboxes.length; rank++) {
      ranksLeft += hasLeft(rank) ? 1 : 0;
      if (survivesRanks() && hasLeft(rank)) {
        lose(peers.get(rank, 0));
      }
      Outbox outbox = outboxes[rank];
      if (outbox != null) {
        outbox.enter(view);
      }
    }
    inboxesInUse.forEach(Inbox::enter);
  }

  /** Whether the job could do without this process, had its program ended here. */
  public boolean owesNothing() {
    return owesNothingFrom(0) && decisions.isCommitted(decisions.stamp());
  }

  /** Whether other jobs could. */
  public boolean owesGuestsNothing() {
    return owesNothingFrom(peers.shape.ranks());
  }

  private boolean owesNothingFrom(int firstRank) {
    for (int rank = firstRank; rank < outboxes.length; rank++) {
      Outbox outbox = outboxes[rank];
      if (outbox != null && rank != peers.rank && outbox.owesPayload() && !hasLeft(rank)) {
        return false;
      }
    }
    return true;
  }

  /** After {@link Network#sayGoodbye}: whether every peer has all that was sent to it. */
  public boolean isDelivered() {
    peers.guests.dismissStrangers();
    return peers.network.isFlushed(Network.EVERYONE);
  }

  /** Whether a receiver has had more messages from a twin than this process has sent. */
  public boolean isOutrun() {
    for (Outbox outbox : outboxes) {
      if (outbox != null && outbox.isOutrun()) {
        return true;
      }
    }
    return false;
  }

  /** Whether all that {@link #flush} had to say is in the links. */
  public boolean isFlushed() {
    return !peers.hasNotices();
  }

  /** Sends no frame from now on. */
  public void silence() {
    peers.silence();
    EngineJournalCarrier journal = decisions.journal();
    if (journal != null) {
      journal.stopDelivering();
    }
  }

  public Standstill standstill(long waits) {
    return peers.standstill(waits);
  }

  public long messagesSent() {
    long sent = 0;
    for (Outbox outbox : outboxes) {
      sent += outbox == null ? 0 : outbox.nextNumber();
    }
    return sent;
  }

  public long messagesArrived() {
    return inboxesInUse.stream().mapToLong(Inbox::arrived).sum();
  }

  public long processesGone() {
    return Arrays.stream(peers.shape.processes()).filter(process -> !isLive(process)).count();
  }

  /** Those that this rank is meant to have. */
  public int replicas() {
    return peers.shape.replicas(peers.rank);
  }

  public FrameCounts frameCounts() {
    return peers.frameCounts();
  }

  /** A receiver's last acknowledgement may be all that shows what a dead twin sent it. */
  private void readLastWords(int process) {
    for (Peer peer : peers.callers()) {
      while (peer.process == process && read(peer)) {
        // Each pass takes at least one frame.
      }
    }
  }

  /** Reads on for as long as each frame leaves a receive waiting for the next. */
  private boolean read(Peer peer) {
    int count = 0;
    for (Frame frame = peer.link.peek(); frame != null; frame = peer.link.peek()) {
      peers.framesMoved++;
      peer.framesReceived++;
      boolean isMoreAwaited = !peer.isIgnored && dispatch(peer, frame);
      peer.link.consume();
      if (++count == MOST_FRAMES_IN_A_ROW || !isMoreAwaited) {
        break;
      }
    }
    return count > 0;
  }

  private @Nullable Inbox directInbox(int source) {
    Inbox inbox = source < inboxes.length ? inboxes[source] : null;
    return inbox != null && inbox.isDirect() ? inbox : null;
  }

  private boolean dispatch(Peer peer, Frame frame) {
    int kind = frame.kind() & StreamFrames.KIND_MASK;
    boolean isFromTwin = peer.rank == peers.rank && peer.process != peers.self;
    if (isFromTwin != (kind >= StreamFrames.DECISION)) {
      throw misplaced(peer, kind);
    } else if (kind == StreamFrames.MESSAGE) {
      return inbox(peer.rank).onMessage(frame);
    } else if (kind == StreamFrames.PIECE) {
      return inbox(peer.rank).onPiece(frame) && peers.backlog.isEmpty();
    }
    dispatchNotice(peer, kind, frame);
    return false;
  }

  private void dispatchNotice(Peer peer, int kind, Frame frame) {
    boolean isOfJournal =
        kind == StreamFrames.REPLAYED
            || (kind == StreamFrames.DECISION && (int) frame.word(1) == Decision.JOURNAL);
    boolean isDue =
        switch (kind) {
          case StreamFrames.PULL,
              StreamFrames.ACK,
              StreamFrames.URGE,
              StreamFrames.WRITTEN,
              StreamFrames.TAKEN ->
              true;
          case StreamFrames.INTRODUCTION, StreamFrames.GONE -> peers.isGuest(peer.rank);
          default -> hasTwins;
        };
    if (!isDue || (isOfJournal && decisions.journal() == null)) {
      throw misplaced(peer, kind);
    }
    switch (kind) {
      case StreamFrames.PULL -> feed(peer).onPull(frame.word(0), frame.word(1), frame.word(2));
      case StreamFrames.TAKEN -> feed(peer).onTaken(frame.word(0));
      case StreamFrames.WRITTEN -> inbox(peer.rank).onWritten(frame.word(0));
      case StreamFrames.RESUME -> feed(peer).onResume(frame.word(0));
      case StreamFrames.OPEN -> feed(peer).onOpen(frame.word(0));
      case StreamFrames.SETTLED -> feed(peer).onSettled(frame.word(0));
      case StreamFrames.ACK -> feed(peer).onAck(frame.word(0), frame.word(1), frame.word(2), trace);
      case StreamFrames.URGE -> inbox(peer.rank).onUrge(frame.word(0));
      case StreamFrames.INTRODUCTION -> {}
      case StreamFrames.GONE -> onGone(peer, frame.word(0));
      case StreamFrames.DECISION -> decisions.onDecision(frame);
      case StreamFrames.HELD -> decisions.onHeld(peer, frame);
      case StreamFrames.REPLAYED -> decisions.onJournalReplayed(peer, frame);
      case StreamFrames.DIGEST -> trace.compare(frame.word(0));
      default -> throw misplaced(peer, kind);
    }
  }

  private JobFailure misplaced(Peer peer, int kind) {
    return peers.garbage(peer.rank, "a frame of kind " + kind + ", which is not its to send");
  }

  private void shareDigest() {
    if (digestHeld == digestSent) {
      digestHeld = trace.digest();
      digestStamp = decisions.stamp();
    }
    if (digestHeld != digestSent && decisions.isCommitted(digestStamp)) {
      digestSent = digestHeld;
      for (int replica = 0; replica < peers.shape.replicas(peers.rank); replica++) {
        if (replica != peers.shape.replicaOf(peers.self)) {
          peers.get(peers.rank, replica).tell(StreamFrames.DIGEST, digestSent);
        }
      }
    }
  }

  private void makeRoomFor(int rank) {
    if (rank >= inboxes.length) {
      inboxes = Arrays.copyOf(inboxes, 2 * rank);
      outboxes = Arrays.copyOf(outboxes, 2 * rank);
    }
  }

  private Feed feed(Peer peer) {
    return outbox(peer.rank).feed(peer.replica);
  }

  private Outbox outbox(int rank) {
    Outbox outbox = rank < outboxes.length ? outboxes[rank] : null;
    if (outbox == null) {
      makeRoomFor(rank);
      outbox = new Outbox(peers, decisions, outgoingPool, rank);
      outboxes[rank] = outbox;
    }
    return outbox;
  }

  private Inbox inbox(int rank) {
    Inbox inbox = rank < inboxes.length ? inboxes[rank] : null;
    if (inbox == null) {
      makeRoomFor(rank);
      inbox = new Inbox(peers, incomingPool, listener, rank);
      inboxes[rank] = inbox;
      inboxesInUse.add(inbox);
    }
    return inbox;
  }
}
