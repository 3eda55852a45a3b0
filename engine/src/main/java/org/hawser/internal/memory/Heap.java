package org.hawser.internal.memory;

import java.lang.foreign.MemorySegment;
import org.hawser.internal.collection.LongMap;
import org.jspecify.annotations.Nullable;

/**
 * Hands out blocks of one stretch of addresses. The same calls give the same offsets. Thread-safe.
 */
public abstract class Heap {
  private static final int LINE_BYTES = 64;
  private static final long LENGTH_STEP_BYTES = 1 << 20;

  /** Fewer free bytes are cleared sooner than their pages are given back and faulted in again. */
  private static final long FEWEST_DISCARDED_BYTES = 128 << 10;

  private final MemorySegment memory;
  private final long pageBytes = HeapFile.pageBytes();
  private final FreeRanges free;
  private final LongMap<Long> sizes = new LongMap<>();
  private long usableBytes;
  private long bytesInUse;

  Heap(MemorySegment memory) {
    this.memory = memory;
    this.free = new FreeRanges(pageBytes, memory.byteSize());
  }

  /** Makes the first {@code bytes} usable, of which some are, and returns whether it could. */
  abstract boolean lengthen(long usable, long bytes);

  /** Gives whole pages back to the system, after which they read as zeros. */
  abstract boolean discard(MemorySegment pages);

  public final MemorySegment memory() {
    return memory;
  }

  final synchronized long bytesInUse() {
    return bytesInUse;
  }

  /** Zeros that start a cache line and stay until they are freed, or null if there is no room. */
  public final synchronized @Nullable MemorySegment allocate(long bytes) {
    if (bytes > memory.byteSize()) {
      return null;
    }
    long size = roundedUp(Math.max(bytes, 1), LINE_BYTES);
    long offset = free.take(size);
    if (offset == FreeRanges.NONE) {
      return null;
    } else if (offset + size > usableBytes) {
      long length = roundedUp(offset + size, LENGTH_STEP_BYTES);
      if (!lengthen(usableBytes, length)) {
        free.give(offset, size);
        return null;
      }
      usableBytes = length;
    }
    sizes.put(offset, size);
    bytesInUse += size;
    return memory.asSlice(offset, bytes);
  }

  /** Returns whether a block started at that address. */
  public synchronized boolean free(long address) {
    long offset = address - memory.address();
    Long size = sizes.remove(offset);
    if (size == null) {
      return false;
    }
    bytesInUse -= size;
    clear(offset, offset + size, free.give(offset, size));
    return true;
  }

  /** Free memory holds zeros. Its pages go back to the system in aligned runs. */
  private void clear(long start, long end, FreeRanges.Range around) {
    long run = Math.max(FEWEST_DISCARDED_BYTES, pageBytes);
    long first = Math.max(roundedUp(around.start(), run), start / run * run);
    long last = Math.min(around.end() / run * run, roundedUp(end, run));
    if (first < last && discard(memory.asSlice(first, last - first))) {
      fillWithZeros(start, first);
      fillWithZeros(last, end);
    } else {
      fillWithZeros(start, end);
    }
  }

  private void fillWithZeros(long start, long end) {
    if (start < end) {
      memory.asSlice(start, end - start).fill((byte) 0);
    }
  }

  private static long roundedUp(long bytes, long step) {
    return Math.ceilDiv(bytes, step) * step;
  }
}
