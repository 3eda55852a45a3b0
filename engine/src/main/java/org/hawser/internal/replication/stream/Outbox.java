package org.hawser.internal.replication.stream;

import org.hawser.internal.collection.LongMap;
import org.hawser.internal.collection.LongQueue;
import org.hawser.internal.collection.Pool;
import org.hawser.internal.datatype.Layout;
import org.hawser.internal.error.JobFailure;
import org.hawser.internal.job.JobView;
import org.hawser.internal.transport.Frame;
import org.hawser.internal.transport.Lane;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of the stream to one rank. A message stays in the log until every live replica of
 * that rank has its payload, since any of them may yet turn to this process for it.
 *
 * <p>An eager message is <em>pushed</em> once it is inside the window, and its send then completes.
 * Any other is pulled from the user's buffer when it is matched. Both conditions rest on notices
 * that go to all twins and never turn false again, so a send that completes on one twin will on
 * all: a follower can always go where its leader went.
 */
final class Outbox {
  /** Whether receivers acknowledge. A sender without twins needs no log beyond the link. */
  final boolean isAcknowledged;

  private final Peers peers;
  private final Pool<Outgoing> pool;
  private final Decisions decisions;
  private final int destination;
  private final LongMap<Outgoing> log = new LongMap<>();
  private final boolean isLoopback;

  private Feed[] feeds;
  private int largestSentNow;

  /** Eager messages beyond the window. Each is a send that the program still waits for. */
  private final LongQueue throttled = new LongQueue();

  /** False once the program has let go of a buffer early, since it will again. */
  boolean exposes = true;

  private long nextNumber;
  private long weightSent;
  private long weightLimit;
  private int pushedInLog;

  Outbox(Peers peers, Decisions decisions, Pool<Outgoing> pool, int destination) {
    this.peers = peers;
    this.pool = pool;
    this.isLoopback = destination == peers.rank;
    this.isAcknowledged = !isLoopback && peers.mayHandOver(destination);
    this.decisions = decisions;
    this.destination = destination;
    this.feeds = newFeeds();
    limitSendsNow();
    moveWindow();
  }

  private Feed[] newFeeds() {
    if (isLoopback) {
      return new Feed[] {new Feed(this, peers.get(peers.self), decisions, true)};
    }
    Feed[] all = new Feed[peers.replicas(destination)];
    for (int replica = 0; replica < all.length; replica++) {
      Peer peer = peers.get(destination, replica);
      // Later feeders wait to be asked, so that a receiver never hears two at once.
      all[replica] = new Feed(this, peer, decisions, peers.feedsFirst(peer));
    }
    return all;
  }

  private void limitSendsNow() {
    largestSentNow =
        peers.hasTwins || feeds.length > 1 || peers.tap != null
            ? -1
            : Math.min(feeds[0].peer.link.pieceAt(0), peers.limits.eagerBytes());
  }

  /** Each replica of the destination has what its origin had at the cut. */
  void enter(JobView view) {
    Feed[] before = feeds;
    feeds = newFeeds();
    limitSendsNow();
    for (Feed feed : feeds) {
      int process = feed.peer.process;
      if (view.has(process)) {
        feed.inherit(before[isLoopback ? 0 : peers.shape.replicaOf(view.origins()[process])]);
      }
    }
    for (Feed feed : feeds) {
      feed.feedIfFirst();
    }
    onVerdict();
  }

  long nextNumber() {
    return nextNumber;
  }

  @Nullable Outgoing find(long number) {
    return log.get(number);
  }

  Feed feed(int replica) {
    return feeds[isLoopback ? 0 : replica];
  }

  /** Whether a send has completed whose payload some receiver may still lack. */
  boolean owesPayload() {
    return pushedInLog > 0;
  }

  boolean isOutrun() {
    for (Feed feed : feeds) {
      if (feed.isAhead()) {
        return true;
      }
    }
    return false;
  }

  /** Returns false if a message is under way. */
  boolean lend(Lane lane) {
    lane.set(Lane.MESSAGES_SENT, nextNumber);
    lane.set(Lane.WEIGHT_SENT, weightSent);
    lane.set(Lane.WEIGHT_CONSUMED_THERE, feeds[0].weightConsumed);
    return log.isEmpty();
  }

  void reclaim(Lane lane) {
    nextNumber = lane.get(Lane.MESSAGES_SENT);
    weightSent = lane.get(Lane.WEIGHT_SENT);
    feeds[0].skipTo(nextNumber);
    feeds[0].weightConsumed = lane.get(Lane.WEIGHT_CONSUMED_THERE);
    moveWindow();
  }

  /** The path of nearly every small message without replicas: one frame, and no log. */
  boolean trySendNow(long context, int tag, Object buffer, long origin, Layout layout, long bytes) {
    Feed feed = feeds[0];
    long weightEnd = weightSent + peers.limits.weigh(0, bytes);
    if (bytes > largestSentNow || !feed.isCaughtUp() || weightEnd > weightLimit) {
      return false;
    }
    Frame frame = feed.peer.claim(StreamFrames.MESSAGE | StreamFrames.PUSHED, (int) bytes);
    if (frame == null) {
      return false;
    }
    frame.fill(buffer, origin, layout, 0);
    frame.setWord(0, context);
    frame.setWord(1, bytes);
    frame.setWord(2, StreamFrames.label(layout.machineWord(), tag));
    feed.peer.publish();
    weightSent = weightEnd;
    feed.skipTo(++nextNumber);
    return true;
  }

  void send(Outgoing message) {
    long number = nextNumber++;
    if (peers.tap != null) {
      int tag = StreamFrames.tagOf(message.label);
      peers.tap.onSend(feeds[0].peer.rank, number, message.context, tag, message.bytes);
    }
    message.number = number;
    weightSent += peers.limits.weigh(message.flags, message.bytes);
    message.weightEnd = weightSent;
    log.put(number, message);
    for (int i = 0; isAcknowledged && i < feeds.length; i++) {
      feeds[i].compare(message, peers.trace);
    }
    // Nobody else can receive what a process sends to itself, so waiting would only deadlock.
    if (!peers.limits.isEager(message.flags, isLoopback ? 0 : message.bytes)) {
      offer(message);
    } else if (weightSent <= weightLimit) {
      push(message);
    } else {
      throttled.add(number);
      offer(message);
    }
  }

  /** Drops a message from the log if every live replica of the destination has it. */
  void settle(long number) {
    for (Feed feed : feeds) {
      if (!feed.peer.isMuted() && !feed.has(number)) {
        return;
      }
    }
    Outgoing message = log.remove(number);
    if (message != null) {
      for (Feed feed : feeds) {
        feed.revoke(number);
      }
      pushedInLog -= message.isPushed() ? 1 : 0;
      assert pushedInLog >= 0 && pushedInLog <= log.size();
      message.finish();
      pool.give(message);
    }
  }

  /** A receiver without twins has the payload before the program can know that it has. */
  void copyPayload(Outgoing message) {
    message.copyPayload();
    for (int i = 0; i < feeds.length && peers.shape.isProtected(); i++) {
      exposes &= !feeds[i].revoke(message.number);
    }
  }

  /** See {@link StreamFrames}. */
  boolean confirmsReads() {
    return peers.shape.isProtected();
  }

  /** A replica of the destination has died, so what only it lacked is settled. */
  void onVerdict() {
    for (long number : log.sortedKeys()) {
      settle(number);
    }
    moveWindow();
  }

  /** Follows the slowest live replica of the destination, and pushes what now fits. */
  void moveWindow() {
    weightLimit = Long.MAX_VALUE;
    for (Feed feed : feeds) {
      if (!isLoopback && !feed.peer.isMuted()) {
        weightLimit = Math.min(weightLimit, feed.weightConsumed + peers.limits.windowBytes());
      }
    }
    while (!throttled.isEmpty()) {
      Outgoing message = log.get(throttled.peek());
      if (message != null && message.weightEnd > weightLimit) {
        return;
      }
      throttled.remove();
      if (message != null) {
        push(message);
      }
    }
  }

  /** A rank without twins can be mixed by a guest, which concerns no other rank of its job. */
  boolean passesOnMixing() {
    return peers.isMixed && peers.shape.isProtected();
  }

  JobFailure garbage(Peer from, String what) {
    return peers.garbage(from.rank, what);
  }

  void wake(Feed feed) {
    peers.backlog.run(feed);
  }

  private void push(Outgoing message) {
    assert !message.isPushed() && message.weightEnd <= weightLimit : "pushed once, in the window";
    long number = message.number;
    message.flags |= StreamFrames.PUSHED;
    pushedInLog++;
    offer(message);
    if (isAcknowledged && log.containsKey(number)) {
      message.detach();
    }
  }

  private void offer(Outgoing message) {
    long number = message.number;
    boolean pushed = message.isPushed();
    for (Feed feed : feeds) {
      feed.offer(number, pushed);
    }
    // Acknowledgements may have run ahead of this twin.
    settle(number);
  }
}
