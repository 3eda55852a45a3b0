package org.hawser.internal.bindings.c;

import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.hawser.internal.memory.CFunctions;
import org.hawser.internal.memory.Heap;
import org.hawser.internal.memory.MirroredHeap;
import org.hawser.internal.memory.SharedHeap;
import org.hawser.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * The memory of {@code MPI_Alloc_mem} and of allocated windows, from the shared heap if there is
 * one, and in a rank with twins from the mirrored one. It is zeroed, so twins agree.
 */
final class CMemory {
  private static final Set<Long> live = ConcurrentHashMap.newKeySet();

  private static volatile @Nullable Heap usedHeap;

  private CMemory() {}

  static void allocateInto(long bytes, long destination) {
    Native.setLong(Native.nonNull(destination, "base"), allocate(bytes));
  }

  static long allocate(long bytes) {
    if (bytes < 0) {
      throw new MpiError(ErrorClass.ARG, "the size " + bytes + " is negative");
    }
    Engine engine = Session.current().engine();
    Heap heap = heapOf(engine);
    long block = heap == null ? 0 : inOrder(engine, () -> addressOf(heap.allocate(bytes)));
    if (block != 0) {
      return block;
    }
    long address = CFunctions.call("calloc", Math.max(bytes, 1), 1);
    if (address == 0) {
      throw new MpiError(ErrorClass.NO_MEM, "there is no room for " + bytes + " bytes");
    }
    live.add(address);
    return address;
  }

  static void free(long address) {
    if (live.remove(address)) {
      CFunctions.call("free", address);
    } else if (address != 0 && !freeInHeap(address)) {
      throw new MpiError(ErrorClass.BASE, "the address is not one that MPI_Alloc_mem gave");
    }
  }

  private static boolean freeInHeap(long address) {
    Heap heap = usedHeap;
    if (heap == null || !Session.current().isRunning()) {
      return heap != null && heap.free(address);
    }
    return inOrder(Session.current().engine(), () -> heap.free(address));
  }

  /** Twins get the same addresses only if their threads allocate in the same order. */
  private static <T> T inOrder(Engine engine, Supplier<T> change) {
    return engine.hasTwins() ? engine.inOrder(change) : change.get();
  }

  private static long addressOf(@Nullable MemorySegment block) {
    return block == null ? 0 : block.address();
  }

  private static synchronized @Nullable Heap heapOf(Engine engine) {
    SharedHeap heap = engine.heaps().own();
    if (engine.hasTwins() && usedHeap == null) {
      usedHeap = new MirroredHeap();
    } else if (heap != null && usedHeap == null) {
      CFunctions.call(Native.copyHeapOnFork, heap.memory().address(), heap.file().descriptor());
      usedHeap = heap;
    }
    return usedHeap;
  }
}
