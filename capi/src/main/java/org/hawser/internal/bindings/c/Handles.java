package org.hawser.internal.bindings.c;

import java.util.Arrays;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one category that the program has made. A handle also counts the uses of its slot,
 * so that a stale one is unlikely to name the slot's next object. Looking up takes no lock.
 */
final class Handles<T> {
  private static final int SLOT_BITS = 22;
  private static final int MOST = 1 << SLOT_BITS;
  private static final int USE_MASK = (1 << Category.SHIFT) - MOST;

  /** In no interface has a predefined handle both of these bits, and all above them. */
  private static final int MADE = 0xc0000000;

  private record Slot<T>(int handle, T value) {}

  private final Category category;
  private volatile @Nullable Slot<T>[] slots = newSlots(16);
  private int used;

  /** The last handles of the free slots. */
  private int[] freed = new int[16];

  private int freedCount;

  Handles(Category category) {
    this.category = category;
  }

  @SuppressWarnings("unchecked") // Only this class stores into it.
  private static <T> @Nullable Slot<T>[] newSlots(int length) {
    return (@Nullable Slot<T>[]) new Slot<?>[length];
  }

  synchronized int add(T value) {
    int handle;
    if (freedCount > 0) {
      int last = freed[--freedCount];
      handle = (last & ~USE_MASK) | ((last + MOST) & USE_MASK);
    } else if (used == MOST) {
      throw new MpiError(
          ErrorClass.NO_MEM,
          "the program holds " + MOST + " handles of the kind " + category.noun + "; free some");
    } else {
      if (used == slots.length) {
        grow();
      }
      handle = MADE | category.number << Category.SHIFT | used++;
    }
    slots[handle & (MOST - 1)] = new Slot<>(handle, value);
    return handle;
  }

  private void grow() {
    @Nullable Slot<T>[] longer = newSlots(2 * used);
    System.arraycopy(slots, 0, longer, 0, used);
    slots = longer;
    freed = Arrays.copyOf(freed, 2 * used);
  }

  @Nullable T find(long handle) {
    @Nullable Slot<T>[] known = slots;
    int index = (int) handle & (MOST - 1);
    Slot<T> slot = index < known.length ? known[index] : null;
    return slot != null && slot.handle == handle ? slot.value : null;
  }

  T get(long handle) {
    T value = find(handle);
    if (value == null) {
      throw category.invalid(handle);
    }
    return value;
  }

  synchronized void replace(long handle, T value) {
    T _ = get(handle);
    slots[(int) handle & (MOST - 1)] = new Slot<>((int) handle, value);
  }

  synchronized T remove(long handle) {
    T value = get(handle);
    slots[(int) handle & (MOST - 1)] = null;
    freed[freedCount++] = (int) handle;
    return value;
  }
}
