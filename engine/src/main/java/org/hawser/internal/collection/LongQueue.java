package org.hawser.internal.collection;

/** A first-in, first-out queue of {@code long}s. */
public final class LongQueue {
  private long[] items = new long[4];
  private int head;
  private int size;

  public boolean isEmpty() {
    return size == 0;
  }

  public void add(long item) {
    if (size == items.length) {
      long[] larger = new long[size * 2];
      System.arraycopy(items, head, larger, 0, size - head);
      System.arraycopy(items, 0, larger, size - head, head);
      items = larger;
      head = 0;
    }
    items[(head + size++) & (items.length - 1)] = item;
  }

  /** The oldest item of a queue that is not empty. */
  public long peek() {
    return items[head];
  }

  /** Takes the oldest item of a queue that is not empty. */
  public long remove() {
    long item = items[head];
    head = (head + 1) & (items.length - 1);
    size--;
    return item;
  }
}
