package org.hawser.internal.core.match;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.collection.LongMap;
import org.hawser.internal.collection.LongQueue;
import org.hawser.internal.replication.stream.Decision;
import org.hawser.internal.replication.stream.Decisions;
import org.hawser.internal.replication.stream.Incoming;
import org.hawser.internal.replication.stream.Streams;
import org.hawser.internal.transport.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with receives. A pair matches when each is the oldest that fits the other, and the
 * receive is free to. On a follower a wildcard is not free until the leader has named its source;
 * until then it reserves every message that fits it, also against later receives.
 */
final class Matcher implements Streams.Listener {
  private static final int MAILBOXES_BEFORE_SWEEP = 64;

  /** Takes a message on a closed context. */
  private static final Incoming.Receiver DROP =
      new Incoming.Receiver() {
        @Override
        public boolean takesAsItIs(int machineWord) {
          return true;
        }

        @Override
        public Incoming.Sink sinkFor(Incoming message) {
          return this;
        }

        @Override
        public void accept(long position, Object packed, long offset, long bytes) {}

        @Override
        public void onReceived(Incoming message) {}

        @Override
        public void onLost(int source) {}
      };

  final Closures closures = new Closures();

  /** Null only while the engine is being made. */
  @Nullable Incidents incidents;

  private final int ranks;
  private final LongMap<Mailbox> mailboxes = new LongMap<>();
  private final Mailbox.Census census = new Mailbox.Census();
  private Mailbox lastUsed;
  private int sweepAt = MAILBOXES_BEFORE_SWEEP;
  private long postings;

  /** Null for a rank without twins. */
  private @Nullable Decisions decisions;

  private boolean decidesWildcards = true;

  // On a follower, by call: wildcards that await their decision, and decisions their wildcard.
  private final LongMap<Posting> undecided = new LongMap<>();
  private final LongMap<Integer> decidedEarly = new LongMap<>();

  /** Used only within {@link #rematchBehind}. */
  private final LongQueue tagsToRetry = new LongQueue();

  Matcher(int ranks) {
    this.ranks = ranks;
    this.lastUsed = new Mailbox(0, ranks, census);
    mailboxes.put(0, lastUsed);
  }

  /** Whether no message waits for a receive, and no receive for a message. */
  boolean isEmpty() {
    return census.waiting == 0 && census.posted == 0;
  }

  int waitingMessages() {
    return census.waiting;
  }

  int postedReceives() {
    return census.posted;
  }

  void shareDecisions(Decisions shared) {
    decisions = shared;
    decidesWildcards = shared.mayDecide();
  }

  @Override
  public boolean takeNow(int source, long context, int tag, int machineWord, Frame frame) {
    Mailbox mailbox = mailbox(context);
    // Only twins contest or freeze a posting.
    Posting posting = decisions == null ? mailbox.firstPosted(source, tag) : null;
    if (posting == null || !posting.receive.takeNow(source, tag, machineWord, frame)) {
      return false;
    }
    mailbox.remove(posting);
    posting.source = source;
    return true;
  }

  @Override
  public boolean expects(int source, long context) {
    return mailbox(context).expects(source);
  }

  @Override
  public void onArrival(Incoming message) {
    if (message.context() == Incidents.CONTEXT) {
      requireNonNull(incidents).onBulletin(message);
      return;
    }
    Mailbox mailbox = mailbox(message.context());
    if (mailbox.closure != null) {
      message.deliverTo(DROP);
      return;
    }
    Posting posting = mailbox.firstPosted(message);
    if (posting != null
        && isFree(posting)
        && (!mailbox.isContested
            || mailbox.firstWaiting(message.source(), posting.tag()) == null)) {
      mailbox.remove(posting);
      match(posting, message);
    } else {
      mailbox.add(message);
      mailbox.isContested |= posting != null;
    }
  }

  void post(long context, Posting posting, long call) {
    posting.order = postings++;
    posting.call = call;
    if (posting.isWildcard && !decidesWildcards) {
      Integer source = decidedEarly.remove(call);
      if (source == null) {
        undecided.put(call, posting);
      } else {
        posting.source = source;
      }
    }
    Mailbox mailbox = mailbox(context);
    Incoming message = mailbox.firstWaiting(posting.source, posting.tag());
    if (message != null && isFree(posting) && !isReserved(mailbox, message)) {
      mailbox.remove(message);
      match(posting, message);
    } else {
      mailbox.add(posting);
      mailbox.isContested |= message != null;
      if (isAnyIncident()) {
        failIfHopeless(mailbox, posting);
      }
    }
  }

  /** The message that a receive posted now would take, if that is certain yet. */
  @Nullable Incoming probe(long context, int source, int tag) {
    Mailbox mailbox = mailbox(context);
    Incoming message = mailbox.firstWaiting(source, tag);
    return message == null || isReserved(mailbox, message) ? null : message;
  }

  /**
   * Whether the source's next message, if it fits {@code tag}, would go to a receive posted now.
   */
  boolean isClear(long context, int source, int tag) {
    return mailbox(context).isClear(source, tag);
  }

  /** Whether a fitting message is here, reserved or not. */
  boolean isWaiting(long context, int source, int tag) {
    return mailbox(context).firstWaiting(source, tag) != null;
  }

  void describeWaiting(WaiterQuery.Transfers transfers) {
    lastUsed.describeWaiting(transfers);
    for (long context : mailboxes.sortedKeys()) {
      if (context != lastUsed.context) {
        requireNonNull(mailboxes.get(context)).describeWaiting(transfers);
      }
    }
  }

  /** Fails the receives of those contexts and drops their messages, now and from now on. */
  void close(Closures.Closure closure) {
    for (long context : mailboxes.sortedKeys()) {
      Mailbox mailbox = requireNonNull(mailboxes.get(context));
      if (closure.covers(context)) {
        mailbox.closure = closure;
        failHopeless(mailbox);
        for (Incoming message;
            (message = mailbox.firstWaiting(Engine.ANY_SOURCE, Engine.ANY_TAG)) != null; ) {
          mailbox.remove(message);
          message.deliverTo(DROP);
        }
      }
    }
  }

  /** A rank has failed. */
  void onFailure() {
    for (long context : mailboxes.sortedKeys()) {
      failHopeless(requireNonNull(mailboxes.get(context)));
    }
  }

  private boolean isAnyIncident() {
    return incidents != null && incidents.isAny();
  }

  private void failHopeless(Mailbox mailbox) {
    if (isAnyIncident()) {
      for (Posting posting : mailbox.postedInOrder()) {
        failIfHopeless(mailbox, posting);
        posting.receive.alertWatch();
      }
    }
  }

  /** On a follower, a failed rank's message may wait for a wildcard to be decided. */
  private void failIfHopeless(Mailbox mailbox, Posting posting) {
    Closures.Closure closure = mailbox.closure;
    if (closure != null
        || (requireNonNull(incidents).hasFailed(posting.source)
            && mailbox.firstWaiting(posting.source, posting.tag()) == null)) {
      mailbox.remove(posting);
      undecided.remove(posting.call);
      posting.isFrozen = false;
      posting.receive.fail(closure == null ? Incidents.failureOfSource() : closure.error());
    }
  }

  /** Takes a probed message out of matching. */
  void claim(Incoming message) {
    mailbox(message.context()).remove(message);
  }

  /** Ends a posting's freeze by cancelling its receive, or by letting it match again. */
  void thaw(Posting posting, boolean cancels) {
    Mailbox mailbox = requireNonNull(posting.mailbox);
    posting.isFrozen = false;
    if (cancels) {
      mailbox.remove(posting);
      undecided.remove(posting.call);
      posting.receive.cancel();
    }
    rematch(mailbox);
    failHopeless(mailbox);
  }

  @Override
  public void onWildcardDecided(long call, int source) {
    Posting posting = undecided.remove(call);
    if (posting == null) {
      decidedEarly.put(call, source);
    } else {
      posting.source = source;
      Mailbox mailbox = requireNonNull(posting.mailbox);
      boolean wasContested = mailbox.isContested;
      rematchBehind(mailbox, posting);
      if (wasContested) {
        failHopeless(mailbox);
      }
    }
  }

  /**
   * A new leader starts to decide wildcards once it has used every decision that it inherited.
   * Returns whether it did so now.
   */
  boolean takeOverIfDue() {
    if (decidesWildcards || !decidedEarly.isEmpty() || !requireNonNull(decisions).mayDecide()) {
      return false;
    }
    decidesWildcards = true;
    for (long call : undecided.sortedKeys()) {
      undecided.remove(call);
    }
    for (long context : mailboxes.sortedKeys()) {
      rematch(requireNonNull(mailboxes.get(context)));
    }
    onFailure();
    return true;
  }

  /** In a copy of a leader: the wildcards that wait are its leader's to decide. */
  void stepDownIfDue() {
    if (decisions != null && decidesWildcards && !decisions.mayDecide()) {
      decidesWildcards = false;
      for (long context : mailboxes.sortedKeys()) {
        for (Posting posting : requireNonNull(mailboxes.get(context)).postedInOrder()) {
          if (posting.source == Engine.ANY_SOURCE) {
            undecided.put(posting.call, posting);
          }
        }
      }
    }
  }

  private boolean isFree(Posting posting) {
    return !posting.isFrozen && (decidesWildcards || posting.source != Engine.ANY_SOURCE);
  }

  private static boolean isReserved(Mailbox mailbox, Incoming message) {
    return mailbox.isContested && mailbox.firstPosted(message) != null;
  }

  /**
   * Like {@link #rematch} after one wildcard is decided, without walking past other tags. A change
   * to a receive or a message can free only each source's oldest message, and its oldest with the
   * same tag, unless the receive takes any tag.
   */
  private void rematchBehind(Mailbox mailbox, Posting decided) {
    if (!mailbox.isContested) {
      return;
    }
    boolean needsAll = mailbox.mayHoldUpAnyTag(decided);
    tagsToRetry.add(decided.tag());
    while (!tagsToRetry.isEmpty()) {
      int tag = (int) tagsToRetry.remove();
      for (int index = 0; index < mailbox.sourceCount(); index++) {
        needsAll |= retry(mailbox, mailbox.firstWaitingOf(index, tag));
        needsAll |= retry(mailbox, mailbox.firstWaitingOf(index, Engine.ANY_TAG));
      }
    }
    if (mailbox.isOneSided()) {
      mailbox.isContested = false;
    } else if (needsAll) {
      rematch(mailbox);
    }
  }

  /** Matches a message if it may now. Returns whether that may have freed those of any tag. */
  @SuppressWarnings("ReferenceEquality") // Messages have identity.
  private boolean retry(Mailbox mailbox, @Nullable Incoming message) {
    if (message == null) {
      return false;
    }
    Posting posting = mailbox.firstPosted(message);
    if (posting == null
        || !isFree(posting)
        || mailbox.firstWaiting(posting.source, posting.tag()) != message) {
      return false;
    }
    boolean freesAnyTag = mailbox.mayHoldUpAnyTag(posting);
    tagsToRetry.add(message.tag());
    mailbox.remove(posting);
    mailbox.remove(message);
    match(posting, message);
    return freesAnyTag;
  }

  @SuppressWarnings("ReferenceEquality") // Postings have identity.
  private void rematch(Mailbox mailbox) {
    if (!mailbox.isContested) {
      return;
    }
    mailbox.isContested = false;
    for (Posting posting : mailbox.postedInOrder()) {
      Incoming message = mailbox.firstWaiting(posting.source, posting.tag());
      if (message != null && isFree(posting) && mailbox.firstPosted(message) == posting) {
        mailbox.remove(posting);
        mailbox.remove(message);
        match(posting, message);
      } else {
        mailbox.isContested |= message != null;
      }
    }
  }

  private void match(Posting posting, Incoming message) {
    assert isFree(posting)
        && posting.mailbox == null
        && posting.fits(message.source(), message.tag());
    if (decisions != null && posting.source == Engine.ANY_SOURCE) {
      decisions.record(Decision.WILDCARD, posting.call, message.source());
    }
    posting.source = message.source();
    message.deliverTo(posting.receive);
  }

  private Mailbox mailbox(long context) {
    if (lastUsed.context != context) {
      Mailbox mailbox = mailboxes.get(context);
      lastUsed = mailbox != null ? mailbox : newMailbox(context);
    }
    return lastUsed;
  }

  /** Sweeping out empty mailboxes spares the layers above from saying when a context is over. */
  private Mailbox newMailbox(long context) {
    if (mailboxes.size() >= sweepAt) {
      for (long old : mailboxes.sortedKeys()) {
        if (requireNonNull(mailboxes.get(old)).isEmpty()) {
          mailboxes.remove(old);
        }
      }
      sweepAt = 2 * mailboxes.size() + MAILBOXES_BEFORE_SWEEP;
    }
    Mailbox mailbox = new Mailbox(context, ranks, census);
    mailbox.closure = closures.covering(context);
    mailboxes.put(context, mailbox);
    return mailbox;
  }
}
