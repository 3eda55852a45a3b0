package org.hawser.internal.replication.stream;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.hawser.internal.collection.LongMap;
import org.hawser.internal.collection.LongQueue;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.datatype.MachineWord;
import org.hawser.internal.datatype.Taken;
import org.hawser.internal.membership.Membership;
import org.hawser.internal.transport.BulkTransfer;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.Lane;
import org.hawser.internal.transport.Link;
import org.hawser.internal.transport.RemoteReads.Fetch;
import org.hawser.internal.transport.RemoteReads.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of the stream from one rank. One replica of that rank, the feeder, sends it;
 * all of them hear the acknowledgements, so that any can take over.
 *
 * <p>A message is acknowledged when it arrives, not when it is matched: the program may match it
 * only after messages that a full log would hold back.
 */
final class Inbox {
  /** Acknowledging this often keeps the senders' logs short without a frame for each message. */
  private static final int MESSAGES_PER_ACK = 64;

  private static final int BYTES_PER_ACK = 256 << 10;

  /** The two halves of a bulk transfer part no element. */
  private static final int SHARE_STEP_BYTES = 4096;

  final int source;

  private final Peers peers;
  private final Pool<Incoming> pool;
  private final Streams.Listener listener;
  private final boolean isLoopback;
  private final boolean acknowledges;
  private final long weightPerAck;

  /** Messages that lack part of their payload. Each is a send that is still in a log. */
  private final LongMap<Incoming> open = new LongMap<>();

  /** Messages that were urged before their envelopes came. Each is a send that is in a log. */
  private final LongMap<Boolean> urgedEarly = new LongMap<>();

  private final LongQueue openedSinceAck = new LongQueue();
  private Peer feeder;
  private long arrived;
  private long weightConsumed;
  private long lastMark;
  private long arrivedInEarlierViews;
  private long arrivedAtAck;
  private long weightAtAck;
  private long bytesSinceAck;

  Inbox(Peers peers, Pool<Incoming> pool, Streams.Listener listener, int source) {
    this.peers = peers;
    this.pool = pool;
    this.listener = listener;
    this.source = source;
    this.isLoopback = source == peers.rank;
    this.acknowledges = !isLoopback && peers.mayChangeFeeder(source);
    // Another job may have a smaller window.
    this.weightPerAck =
        peers.isGuest(source) ? Limits.SMALLEST_WINDOW_BYTES / 4 : peers.limits.weightPerAck();
    this.feeder = currentFeeder();
  }

  private Peer currentFeeder() {
    int chosen =
        isLoopback ? peers.self : acknowledges ? peers.feederOf(source) : Membership.NOBODY;
    return chosen == Membership.NOBODY ? peers.get(source, 0) : peers.get(chosen);
  }

  /** The next view's first feeder goes on by itself, but knows of no request for a payload. */
  void enter() {
    feeder = currentFeeder();
    arrivedInEarlierViews = arrived;
    askAgain();
  }

  /** Whether frames may be taken past the queues. Until its first, the link may not be read. */
  boolean isDirect() {
    return !acknowledges && arrived > arrivedInEarlierViews && !feeder.isIgnored;
  }

  /** Returns false if a payload is under way. */
  boolean lend(Lane lane) {
    lane.set(Lane.MESSAGES_ARRIVED, arrived);
    lane.set(Lane.WEIGHT_CONSUMED, weightConsumed);
    lane.set(Lane.WEIGHT_ACKNOWLEDGED, weightAtAck);
    return open.isEmpty() && urgedEarly.isEmpty();
  }

  void reclaim(Lane lane) {
    arrived = lane.get(Lane.MESSAGES_ARRIVED);
    weightConsumed = lane.get(Lane.WEIGHT_CONSUMED);
    weightAtAck = lane.get(Lane.WEIGHT_ACKNOWLEDGED);
  }

  long arrived() {
    return arrived;
  }

  boolean isMixed() {
    return peers.isMixed;
  }

  Peer feeder() {
    return feeder;
  }

  long tryReceiveNow(
      long context, int tag, Object buffer, long origin, Layout layout, long room, int looks) {
    Peer peer = feeder;
    Frame frame = peer.link.peek();
    if (frame == null) {
      frame = awaitFrame(peer.link, looks - 1);
    }
    if (frame == null || !isWholeMessage(frame)) {
      return Taken.NOTHING;
    }
    int bytes = frame.payloadBytes();
    long label = frame.word(2);
    int sentTag = StreamFrames.tagOf(label);
    if (frame.word(0) != context
        || bytes > room
        || !MachineWord.needsNoConversion(StreamFrames.contentsOf(label), layout.machineWord())
        || (tag >= 0 && tag != sentTag)) {
      return Taken.NOTHING;
    }
    frame.drain(buffer, origin, layout);
    peer.link.consume();
    peer.framesReceived++;
    onTaken(bytes);
    return Taken.of(sentTag, bytes);
  }

  /** Here and below, returns whether a receive waits for more from the source. */
  boolean onMessage(Frame frame) {
    if (!acknowledges && peers.tap == null && !peers.isMixed && isWholeMessage(frame)) {
      long context = frame.word(0);
      long label = frame.word(2);
      if (listener.takeNow(
          source, context, StreamFrames.tagOf(label), StreamFrames.contentsOf(label), frame)) {
        onTaken(frame.payloadBytes());
        return listener.expects(source, context);
      }
    }
    onEnvelope(frame);
    return false;
  }

  private @Nullable Frame awaitFrame(Link link, int looks) {
    Frame frame = null;
    for (int look = 0; frame == null && look < looks; look++) {
      if (!peers.network.prepare()) {
        Thread.onSpinWait();
      }
      frame = link.peek();
    }
    return frame;
  }

  private static boolean isWholeMessage(Frame frame) {
    return frame.kind() == (StreamFrames.MESSAGE | StreamFrames.PUSHED)
        && frame.word(1) == frame.payloadBytes();
  }

  private void onTaken(int bytes) {
    arrived++;
    onConsumed(peers.limits.weigh(0, bytes));
  }

  private void onEnvelope(Frame frame) {
    checkSizes(frame, frame.kind(), (frame.kind() & StreamFrames.PUSHED) != 0, 0, frame.word(1));
    if ((frame.kind() & StreamFrames.EXPOSED) != 0 && frame.payloadBytes() != Ticket.BYTES) {
      throw peers.garbage(source, "a ticket of " + frame.payloadBytes() + " bytes");
    }
    Incoming message = pool.take();
    if (message == null) {
      message = new Incoming(peers.copies);
    }
    long number = arrived++;
    peers.isMixed |= (frame.kind() & StreamFrames.MIXED) != 0;
    message.open(this, number, peers.framesMoved, frame);
    long bytes = message.bytes();
    boolean pushed = message.expectsPush;
    if (!pushed || frame.payloadBytes() < bytes) {
      open.put(number, message);
      if (acknowledges) {
        openedSinceAck.add(number);
      }
    }
    if (acknowledges) {
      lastMark = frame.word(3);
      peers.trace.onArrival(lastMark);
    }
    if (!pushed) {
      widenWindowIfHeld(message);
    }
    if (!urgedEarly.isEmpty() && urgedEarly.remove(number) != null) {
      message.urge();
    }
    listener.onArrival(message);
    if (pushed && message.accept(frame, bytes)) {
      message.finishIfMatched();
    }
    if (acknowledges) {
      acknowledgeIfDue(frame);
    }
  }

  boolean onPiece(Frame frame) {
    long number = frame.word(0);
    long total = frame.word(1);
    Incoming message = open.get(number);
    if (message == null || frame.word(2) != message.received()) {
      throw peers.garbage(source, "a piece that belongs to no message");
    }
    checkSizes(frame, message.flags, !message.isWanted(), message.received(), total);
    if (total != message.bytes() && !message.holdsObjects()) {
      throw peers.trace.diverged(source, "sent messages of different sizes");
    }
    boolean isLast = message.accept(frame, total);
    if (isLast) {
      onWhole(message);
    }
    if (acknowledges) {
      acknowledgeIfDue(frame);
    }
    return !isLast && message.isMatched();
  }

  private void onWhole(Incoming message) {
    open.remove(message.number);
    if (acknowledges && message.number < arrivedAtAck) {
      tellAll(StreamFrames.SETTLED, message.number, 0, 0);
    } else if (acknowledges && (message.flags & StreamFrames.PUSHED) == 0) {
      // The senders' programs wait for this one.
      acknowledge();
    }
    message.finishIfMatched();
  }

  void onUrge(long number) {
    Incoming message = open.get(number);
    if (message != null) {
      message.urge();
    } else if (number >= arrived) {
      urgedEarly.put(number, true);
    }
  }

  void onMatched(Incoming message) {
    onConsumed(peers.limits.weigh(message.flags, message.bytes()));
  }

  private void onConsumed(long weight) {
    weightConsumed += weight;
    if (weightConsumed - weightAtAck >= weightPerAck && !isLoopback) {
      acknowledge();
    }
  }

  /** Gets a payload that does not come unasked. */
  void pull(Incoming message) {
    Fetch fetch = message.startFetch(feeder.link);
    if (fetch != null) {
      peers.backlog.run(new Fetching(message, fetch));
      return;
    }
    BulkTransfer bulk = feeder.bulk;
    if (bulk == null
        || !message.isMatched()
        || !peers.limits.suitsBulk(message.flags, message.bytes())) {
      feeder.tell(StreamFrames.PULL, message.number);
      return;
    }
    long bytes = message.bytes();
    long ownLocation = message.offerLocation(bulk);
    long share = 0;
    if (message.location != BulkTransfer.NOWHERE && bulk.reachesPeer()) {
      share = ownLocation == BulkTransfer.NOWHERE ? bytes : bytes / 2 & -SHARE_STEP_BYTES;
    }
    if (share < bytes) {
      feeder.tell(StreamFrames.PULL, message.number, share, ownLocation);
    }
    if (share > 0) {
      message.read(bulk, share);
      feeder.tell(StreamFrames.TAKEN, message.number);
    }
    if (share == bytes) {
      open.remove(message.number);
      message.finishIfMatched();
    }
  }

  void onWritten(long number) {
    Incoming message = open.get(number);
    if (message == null || !message.awaitsWritten) {
      throw peers.garbage(source, "word of a bulk transfer that nobody asked for");
    }
    onWhole(message);
  }

  /** Drives the reading of a payload, and then writes what has come of it. */
  private final class Fetching extends BlockedWriters.Writer {
    private final Incoming message;
    private final Fetch fetch;

    Fetching(Incoming message, Fetch fetch) {
      this.message = message;
      this.fetch = fetch;
    }

    @Override
    boolean write() {
      if (!message.isFetchedBy(fetch)) {
        return true;
      }
      Fetch.State state = fetch.advance();
      if (state == Fetch.State.UNDER_WAY) {
        return false;
      }
      message.endFetch();
      peers.framesMoved++;
      if (state == Fetch.State.FAILED) {
        pull(message);
        return true;
      }
      feeder.tell(StreamFrames.TAKEN, message.number);
      if (peers.shape.isProtected()) {
        message.awaitsWritten = true;
      } else {
        onWhole(message);
      }
      return true;
    }
  }

  void recycle(Incoming message) {
    if (peers.tap != null) {
      peers.tap.onReceive(
          source,
          feeder.replica,
          message.number,
          message.context(),
          message.tag(),
          message.bytes());
    }
    pool.give(message);
  }

  /** A replica of the source has died. If it was the feeder, another takes up the stream. */
  void onVerdict() {
    int next = peers.feederOf(source);
    if (isLoopback || next == feeder.process || next == Membership.NOBODY) {
      return;
    }
    assert feeder.isMuted() : "only death ends a feeder's turn";
    feeder = peers.get(next);
    flush();
    feeder.tell(StreamFrames.RESUME, arrived);
    askAgain();
  }

  /** The same on twins that have had the same of the stream. */
  int fingerprint() {
    return 31 * Long.hashCode(arrived) + Arrays.hashCode(open.sortedKeys());
  }

  /** The source has failed. */
  void loseOpenMessages() {
    for (long number : open.sortedKeys()) {
      requireNonNull(open.remove(number)).lose();
    }
  }

  private void askAgain() {
    for (long number : open.sortedKeys()) {
      requireNonNull(open.get(number)).restart();
    }
  }

  /** Sends what the senders have not heard yet. */
  void flush() {
    if (acknowledges && (arrived != arrivedAtAck || weightConsumed != weightAtAck)) {
      acknowledge();
    }
  }

  /** Only an eager payload may come unasked, which bounds what a frame can allocate. */
  private void checkSizes(Frame frame, int flags, boolean isUnasked, long position, long total) {
    long most = (flags & StreamFrames.OBJECTS) != 0 ? Integer.MAX_VALUE : Long.MAX_VALUE;
    if (isUnasked && !isLoopback) {
      most = peers.limits.eagerBytes();
    }
    if (total < position + frame.payloadBytes() || total > most) {
      throw peers.garbage(source, "a message of " + total + " bytes");
    }
  }

  /** An eager message comes without its payload only if the sender thinks the window full. */
  private void widenWindowIfHeld(Incoming message) {
    if (weightConsumed != weightAtAck && peers.limits.isEager(message.flags, message.bytes())) {
      acknowledge();
    }
  }

  private void acknowledgeIfDue(Frame frame) {
    bytesSinceAck += frame.payloadBytes();
    long unacknowledged = arrived - arrivedAtAck;
    if (unacknowledged >= MESSAGES_PER_ACK
        || (unacknowledged > 0 && bytesSinceAck >= BYTES_PER_ACK)) {
      acknowledge();
    }
  }

  private void acknowledge() {
    while (!openedSinceAck.isEmpty()) {
      long number = openedSinceAck.remove();
      if (open.containsKey(number)) {
        tellAll(StreamFrames.OPEN, number, 0, 0);
      }
    }
    tellAll(StreamFrames.ACK, arrived, weightConsumed, lastMark);
    arrivedAtAck = arrived;
    weightAtAck = weightConsumed;
    bytesSinceAck = 0;
  }

  private void tellAll(int kind, long first, long second, long third) {
    for (int replica = 0; replica < peers.replicas(source); replica++) {
      peers.get(source, replica).tell(kind, first, second, third);
    }
  }
}
