package org.hawser.internal.memory;

import java.lang.foreign.MemorySegment;

/** Private memory that lies at the same addresses on every twin, so a program may send those. */
public final class MirroredHeap extends Heap {
  /**
   * Above AddressSanitizer's shadow and the restorer of images, and below where Linux puts programs
   * and libraries.
   */
  private static final long START = 0x3000_0000_0000L;

  private static final long BYTES = 1L << 40;

  // Linux's numbers.
  private static final int READ_AND_WRITE = 3;
  private static final int PRIVATE_AND_ANONYMOUS = 0x22;
  private static final int DROP_PAGES = 4;

  @SuppressWarnings("restricted") // Only native programs use it, and their JVM allows this.
  public MirroredHeap() {
    super(MemorySegment.ofAddress(START).reinterpret(BYTES));
  }

  public static boolean holds(long address) {
    return address >= START && address < START + BYTES;
  }

  /** It grows as it is used, so that it counts against no limit before. */
  @Override
  boolean lengthen(long usable, long bytes) {
    long end = START + usable;
    long more = bytes - usable;
    long mapped = CFunctions.call("mmap", end, more, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0);
    if (mapped != end && mapped != -1) {
      CFunctions.call("munmap", mapped, more);
    }
    return mapped == end;
  }

  @Override
  boolean discard(MemorySegment pages) {
    return (int) CFunctions.call("madvise", pages.address(), pages.byteSize(), DROP_PAGES) == 0;
  }
}
