package org.hawser.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Where typed messages from unlike machines lie that were received as {@code PACKED}. Only the
 * calls that unpack them know their types, so they wait in their senders' representation.
 */
public final class ForeignPacks {
  /** Beyond this many, the oldest is forgotten. */
  private static final int MOST = 4096;

  /** Stands for the array behind native memory. */
  private static final Object ADDRESS_SPACE = new Object();

  /** The representation of some packed bytes, and who sent them. */
  public record Sender(Representation representation, int rank) {}

  private record Pack(WeakReference<Object> base, long start, long end, Sender sender) {
    boolean overlaps(Object memory, long at, long bytes) {
      long first = addressOf(memory, at);
      return base.refersTo(baseOf(memory)) && first < end && first + bytes > start;
    }
  }

  private final ArrayDeque<Pack> packs = new ArrayDeque<>(1);

  public synchronized void note(Object memory, long at, long bytes, Sender sender) {
    forget(memory, at, bytes);
    if (packs.size() == MOST) {
      packs.removeFirst();
    }
    long start = addressOf(memory, at);
    packs.add(new Pack(new WeakReference<>(baseOf(memory)), start, start + bytes, sender));
  }

  /** That range gets other packed bytes. */
  public synchronized void forget(Object memory, long at, long bytes) {
    if (!packs.isEmpty()) {
      packs.removeIf(pack -> pack.base.refersTo(null) || pack.overlaps(memory, at, bytes));
    }
  }

  public synchronized @Nullable Sender find(Object memory, long at) {
    if (packs.isEmpty()) {
      return null;
    }
    for (Pack pack : packs) {
      if (pack.overlaps(memory, at, 1)) {
        return pack.sender;
      }
    }
    return null;
  }

  private static Object baseOf(Object memory) {
    Object plain = Reversed.unwrap(memory);
    return plain instanceof MemorySegment segment
        ? segment.heapBase().orElse(ADDRESS_SPACE)
        : plain;
  }

  private static long addressOf(Object memory, long at) {
    return Reversed.unwrap(memory) instanceof MemorySegment segment ? segment.address() + at : at;
  }
}
