package org.hawser.internal.collection;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A hash map with {@code long} keys, by linear probing. It shrinks again once it is empty. */
public final class LongMap<V> {
  private static final int INITIAL_SLOTS = 8;
  private static final int SLOTS_KEPT_WHEN_EMPTY = 1024;

  private long[] keys = new long[INITIAL_SLOTS];
  private @Nullable Object[] values = new Object[INITIAL_SLOTS];
  private int size;

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public boolean containsKey(long key) {
    return size != 0 && values[slotOf(key)] != null;
  }

  public @Nullable V get(long key) {
    return valueAt(slotOf(key));
  }

  public void put(long key, V value) {
    int slot = slotOf(key);
    boolean added = values[slot] == null;
    keys[slot] = key;
    values[slot] = value;
    if (added && ++size * 2 > keys.length) {
      resize(keys.length * 2);
    }
  }

  public @Nullable V remove(long key) {
    if (size == 0) {
      return null;
    }
    int slot = slotOf(key);
    V removed = valueAt(slot);
    if (removed != null) {
      closeGap(slot);
      if (--size == 0 && keys.length > SLOTS_KEPT_WHEN_EMPTY) {
        resize(INITIAL_SLOTS);
      }
    }
    return removed;
  }

  /** A copy of the keys, so that the caller may change the map while it walks them. */
  public long[] sortedKeys() {
    long[] sorted = new long[size];
    int count = 0;
    for (int slot = 0; slot < keys.length; slot++) {
      if (values[slot] != null) {
        sorted[count++] = keys[slot];
      }
    }
    Arrays.sort(sorted);
    return sorted;
  }

  @SuppressWarnings("unchecked") // Only put stores values.
  private @Nullable V valueAt(int slot) {
    return (V) values[slot];
  }

  private int homeOf(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(keys.length - 1L));
  }

  private int slotOf(long key) {
    int slot = homeOf(key);
    while (values[slot] != null && keys[slot] != key) {
      slot = (slot + 1) & (keys.length - 1);
    }
    return slot;
  }

  /** Moves later entries back, so that no probe stops early at the emptied slot. */
  private void closeGap(int emptied) {
    int mask = keys.length - 1;
    int gap = emptied;
    for (int slot = (gap + 1) & mask; values[slot] != null; slot = (slot + 1) & mask) {
      if (((slot - homeOf(keys[slot])) & mask) >= ((slot - gap) & mask)) {
        keys[gap] = keys[slot];
        values[gap] = values[slot];
        gap = slot;
      }
    }
    values[gap] = null;
  }

  private void resize(int slots) {
    long[] oldKeys = keys;
    @Nullable Object[] oldValues = values;
    keys = new long[slots];
    values = new Object[slots];
    for (int old = 0; old < oldKeys.length; old++) {
      if (oldValues[old] != null) {
        int slot = slotOf(oldKeys[old]);
        keys[slot] = oldKeys[old];
        values[slot] = oldValues[old];
      }
    }
  }
}
