package org.hawser.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The {@linkplain SharedHeap shared heaps} that one process can reach. Thread-safe. */
public interface HostHeaps {
  /** For a process that shares memory with no other. */
  HostHeaps NONE = new HostHeaps() {};

  /** Its own, which the first call makes. Null if it cannot have one, or nobody could use it. */
  default @Nullable SharedHeap own() {
    return null;
  }

  /** Zeros in its own heap that last while they are reachable, or null. */
  default @Nullable MemorySegment allocateShared(long bytes) {
    SharedHeap heap = bytes > 0 ? own() : null;
    return heap == null ? null : heap.allocateCollected(bytes);
  }

  /** The same, or else private memory. The kernel and a network card copy whole pages quicker. */
  default MemorySegment allocateForMessages(long bytes) {
    MemorySegment shared = allocateShared(bytes);
    return shared == null ? Arena.ofAuto().allocate(bytes, bytes < 64 << 10 ? 64 : 4096) : shared;
  }

  /** Like {@link SharedHeap#locationOf} in its own, which this does not make. */
  default long locationOf(Object buffer, long origin, long bytes) {
    return SharedHeap.NOWHERE;
  }

  /** The heap of a process that has named a location in it. Null if it cannot be mapped. */
  default @Nullable MemorySegment of(int process) {
    return null;
  }
}
