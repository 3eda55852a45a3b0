package org.hawser.internal.core.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.hawser.internal.collection.TagQueue;
import org.hawser.internal.inspect.PendingMessage.Role;
import org.hawser.internal.replication.stream.Incoming;
import org.jspecify.annotations.Nullable;

/**
 * The unmatched messages and receives of one context. They are queued by source and indexed by tag,
 * so that a search never walks past those of others.
 */
final class Mailbox {
  private static final class Source {
    final TagQueue<Incoming> waiting = new TagQueue<>();
    final TagQueue<Posting> posted = new TagQueue<>();
  }

  /** Counts the messages and receives in all of a matcher's mailboxes. */
  static final class Census {
    int waiting;
    int posted;
  }

  final long context;

  /** Some message here may fit some receive here, although they must not match yet. */
  boolean isContested;

  /** Null unless every receive here fails, and every message is dropped. */
  Closures.@Nullable Closure closure;

  private @Nullable Source[] sources;
  private final List<Source> sourcesInUse = new ArrayList<>();

  /** A wildcard stays here after its source is decided, which keeps its place in the order. */
  private final TagQueue<Posting> wildcards = new TagQueue<>();

  private final Census census;
  private int waitingCount;
  private int postedCount;

  /** The order of the latest posting that named a tag. */
  private long lastWithTag = -1;

  Mailbox(long context, int ranks, Census census) {
    this.census = census;
    this.context = context;
    this.sources = new Source[ranks];
  }

  boolean isEmpty() {
    return waitingCount == 0 && postedCount == 0;
  }

  void add(Incoming message) {
    source(message.source()).waiting.add(message);
    waitingCount++;
    census.waiting++;
  }

  void remove(Incoming message) {
    source(message.source()).waiting.remove(message);
    waitingCount--;
    census.waiting--;
  }

  void add(Posting posting) {
    assert posting.mailbox == null : "a receive waits in one mailbox, once";
    queueOf(posting).add(posting);
    posting.mailbox = this;
    if (posting.tag() != Engine.ANY_TAG) {
      lastWithTag = posting.order;
    }
    postedCount++;
    census.posted++;
  }

  void remove(Posting posting) {
    queueOf(posting).remove(posting);
    posting.mailbox = null;
    postedCount--;
    census.posted--;
  }

  /** The oldest waiting message that fits. Either argument may be a wildcard. */
  @Nullable Incoming firstWaiting(int source, int tag) {
    if (waitingCount == 0) {
      return null;
    }
    if (source != Engine.ANY_SOURCE) {
      return firstWaiting(source(source), tag);
    }
    Incoming oldest = null;
    for (int i = 0; i < sourcesInUse.size(); i++) {
      Incoming message = firstWaiting(sourcesInUse.get(i), tag);
      if (message != null && (oldest == null || message.arrival() < oldest.arrival())) {
        oldest = message;
      }
    }
    return oldest;
  }

  /** How many sources {@link #firstWaitingOf} knows. */
  int sourceCount() {
    return sourcesInUse.size();
  }

  /** The oldest waiting message with a tag, which may be a wildcard, of the source at an index. */
  @Nullable Incoming firstWaitingOf(int index, int tag) {
    return firstWaiting(sourcesInUse.get(index), tag);
  }

  /** Whether {@code posting} may have stood in the way of later ones with all sorts of tags. */
  boolean mayHoldUpAnyTag(Posting posting) {
    return posting.tag() == Engine.ANY_TAG && posting.order < lastWithTag;
  }

  /** Whether either side is empty, so that nothing can be contested. */
  boolean isOneSided() {
    return waitingCount == 0 || postedCount == 0;
  }

  /** The oldest posted receive that {@code message} fits. */
  @Nullable Posting firstPosted(Incoming message) {
    return firstPosted(message.source(), message.tag());
  }

  @Nullable Posting firstPosted(int source, int tag) {
    if (postedCount == 0) {
      return null;
    }
    Posting named = firstPosted(source(source).posted, source, tag);
    return wildcards.first() == null ? named : older(named, firstPosted(wildcards, source, tag));
  }

  boolean isClear(int rank, int tag) {
    if (isEmpty()) {
      return true;
    } else if (tag != Engine.ANY_TAG) {
      return firstWaiting(rank, tag) == null && firstPosted(rank, tag) == null;
    }
    Source source = source(rank);
    return source.waiting.first() == null
        && source.posted.first() == null
        && wildcards.first() == null;
  }

  boolean expects(int source) {
    return postedCount > 0 && source(source).posted.first() != null;
  }

  /** Adds each source's oldest waiting message, and the next with another tag. */
  void describeWaiting(WaiterQuery.Transfers transfers) {
    for (Source source : sourcesInUse) {
      Incoming oldest = source.waiting.first();
      if (oldest != null) {
        transfers.add(Role.UNRECEIVED, context, oldest.source(), oldest.tag());
        Incoming other = oldest;
        while (other != null && other.tag() == oldest.tag()) {
          other = source.waiting.next(other);
        }
        if (other != null) {
          transfers.add(Role.UNRECEIVED, context, other.source(), other.tag());
        }
      }
    }
  }

  List<Posting> postedInOrder() {
    List<Posting> all = new ArrayList<>(postedCount);
    collect(wildcards, all);
    for (Source source : sourcesInUse) {
      collect(source.posted, all);
    }
    if (all.size() > 1) {
      all.sort(Comparator.comparingLong(posting -> posting.order));
    }
    return all;
  }

  private static @Nullable Incoming firstWaiting(Source source, int tag) {
    return tag == Engine.ANY_TAG ? source.waiting.first() : source.waiting.firstWithTag(tag);
  }

  private static @Nullable Posting firstPosted(TagQueue<Posting> queue, int source, int tag) {
    Posting oldest = queue.first();
    if (oldest == null || oldest.fits(source, tag)) {
      return oldest;
    }
    return older(firstWithTag(queue, tag, source), firstWithTag(queue, Engine.ANY_TAG, source));
  }

  private static @Nullable Posting firstWithTag(TagQueue<Posting> queue, int tag, int source) {
    Posting posting = queue.firstWithTag(tag);
    while (posting != null && !posting.takesFrom(source)) {
      posting = queue.nextWithTag(posting);
    }
    return posting;
  }

  private static @Nullable Posting older(@Nullable Posting one, @Nullable Posting other) {
    return one == null || (other != null && other.order < one.order) ? other : one;
  }

  private static void collect(TagQueue<Posting> queue, List<Posting> all) {
    for (Posting posting = queue.first(); posting != null; posting = queue.next(posting)) {
      all.add(posting);
    }
  }

  private TagQueue<Posting> queueOf(Posting posting) {
    return posting.isWildcard ? wildcards : source(posting.source).posted;
  }

  private Source source(int rank) {
    Source source = rank < sources.length ? sources[rank] : null;
    if (source == null) {
      sources = rank < sources.length ? sources : Arrays.copyOf(sources, 2 * rank);
      source = new Source();
      sources[rank] = source;
      sourcesInUse.add(source);
    }
    return source;
  }
}
