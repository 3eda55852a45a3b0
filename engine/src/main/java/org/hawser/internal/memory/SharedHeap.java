package org.hawser.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Memory for the program that the job's other processes on this host can map too. A
 * <em>location</em> is an offset into it, and so means the same to them all.
 */
public final class SharedHeap extends Heap {
  /** No block has this location. */
  public static final long NOWHERE = 0;

  private static final long FEWEST_BYTES_TO_COLLECT = 256 << 20;

  private final HeapFile file;
  private long collectAt = FEWEST_BYTES_TO_COLLECT;

  private SharedHeap(HeapFile file, MemorySegment memory) {
    super(memory);
    this.file = file;
  }

  /** Null if this process cannot have one. */
  public static @Nullable SharedHeap create() {
    HeapFile file = HeapFile.create();
    MemorySegment memory = file == null ? null : file.map();
    return file == null || memory == null ? null : new SharedHeap(file, memory);
  }

  public HeapFile file() {
    return file;
  }

  /** Like {@link #allocate}, for a block that is freed once nothing refers to it. */
  @SuppressWarnings("restricted") // Without native access there is no heap.
  public @Nullable MemorySegment allocateCollected(long bytes) {
    if (isCollectionDue(bytes)) {
      // The collector knows nothing of this memory, and a small heap may never fill.
      System.gc();
    }
    MemorySegment block = allocate(bytes);
    return block == null ? null : block.reinterpret(Arena.ofAuto(), gone -> free(gone.address()));
  }

  private synchronized boolean isCollectionDue(long bytes) {
    if (bytesInUse() <= collectAt) {
      return false;
    }
    collectAt = 2 * bytesInUse() + bytes;
    return true;
  }

  @Override
  public synchronized boolean free(long address) {
    boolean wasBlock = super.free(address);
    collectAt = Math.clamp(2 * bytesInUse(), FEWEST_BYTES_TO_COLLECT, collectAt);
    return wasBlock;
  }

  /** The location of these bytes, or {@link #NOWHERE} unless they are in this heap. */
  public long locationOf(Object buffer, long origin, long bytes) {
    if (buffer instanceof MemorySegment segment && segment.isNative()) {
      long location = segment.address() + origin - memory().address();
      return location > 0 && location <= memory().byteSize() - bytes ? location : NOWHERE;
    }
    return NOWHERE;
  }

  @Override
  boolean lengthen(long usable, long bytes) {
    return file.lengthen(memory().address(), bytes);
  }

  @Override
  boolean discard(MemorySegment pages) {
    return HeapFile.discard(pages);
  }
}
