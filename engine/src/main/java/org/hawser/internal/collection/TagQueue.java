package org.hawser.internal.collection;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * An intrusive queue that finds the oldest item with a tag. Short queues are scanned. The first
 * long scan builds an index by tag, which lasts until the queue is empty.
 */
public final class TagQueue<T extends TagQueue.Item<T>> {
  private static final int LONGEST_SCAN = 16;

  /** An item is in at most one queue, and keeps its tag while it is. */
  public abstract static class Item<T extends Item<T>> {
    protected int tag;
    @Nullable T previous;
    @Nullable T next;
    @Nullable T previousWithTag;
    @Nullable T nextWithTag;

    public final int tag() {
      return tag;
    }
  }

  private static final class Chain<T> {
    @Nullable T first;
    @Nullable T last;
  }

  private @Nullable T first;
  private @Nullable T last;
  private @Nullable LongMap<Chain<T>> index;

  public @Nullable T first() {
    return first;
  }

  public @Nullable T next(T item) {
    return item.next;
  }

  public @Nullable T firstWithTag(int tag) {
    if (index == null) {
      int scanned = 0;
      T item = first;
      while (item != null && item.tag != tag && ++scanned < LONGEST_SCAN) {
        item = item.next;
      }
      if (scanned < LONGEST_SCAN) {
        return item;
      }
    }
    Chain<T> chain = index().get(tag);
    return chain == null ? null : chain.first;
  }

  public @Nullable T nextWithTag(T item) {
    index();
    return item.nextWithTag;
  }

  public void add(T item) {
    item.previous = last;
    if (last == null) {
      first = item;
    } else {
      last.next = item;
    }
    last = item;
    if (index != null) {
      addToIndex(index, item);
    }
  }

  public void remove(T item) {
    if (item.previous == null) {
      first = item.next;
    } else {
      item.previous.next = item.next;
    }
    if (item.next == null) {
      last = item.previous;
    } else {
      item.next.previous = item.previous;
    }
    item.previous = null;
    item.next = null;
    if (index != null) {
      removeFromIndex(index, item);
      if (first == null) {
        index = null;
      }
    }
  }

  private LongMap<Chain<T>> index() {
    if (index == null) {
      index = new LongMap<>();
      for (T item = first; item != null; item = item.next) {
        addToIndex(index, item);
      }
    }
    return index;
  }

  private void addToIndex(LongMap<Chain<T>> chains, T item) {
    Chain<T> chain = chains.get(item.tag);
    if (chain == null) {
      chain = new Chain<>();
      chains.put(item.tag, chain);
    }
    item.previousWithTag = chain.last;
    if (chain.last == null) {
      chain.first = item;
    } else {
      chain.last.nextWithTag = item;
    }
    chain.last = item;
  }

  private void removeFromIndex(LongMap<Chain<T>> chains, T item) {
    Chain<T> chain = requireNonNull(chains.get(item.tag));
    if (item.previousWithTag == null) {
      chain.first = item.nextWithTag;
    } else {
      item.previousWithTag.nextWithTag = item.nextWithTag;
    }
    if (item.nextWithTag == null) {
      chain.last = item.previousWithTag;
    } else {
      item.nextWithTag.previousWithTag = item.previousWithTag;
    }
    item.previousWithTag = null;
    item.nextWithTag = null;
    if (chain.first == null) {
      chains.remove(item.tag);
    }
  }
}
