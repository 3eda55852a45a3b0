package org.hawser.internal.memory;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.hawser.internal.job.ProcessLimits;
import org.jspecify.annotations.Nullable;

/**
 * The file behind a {@link SharedHeap}. It has no path and does not count against {@code /dev/shm},
 * so it goes with its last user. Others open it through {@code /proc}, which only its owner's user
 * may. Each maps it once, at the size of the host's memory, though it is only as long as needed.
 *
 * @param token is in its name, since after a process's death its id may be another's
 */
public record HeapFile(long pid, int descriptor, long token, long mappedBytes) {
  // Linux's numbers, which are the same on all the processors that the JVM runs on.
  private static final int CLOSE_ON_EXEC = 1;
  private static final int OPEN_READ_WRITE = 2;
  private static final int READ_AND_WRITE = 3;
  private static final int MAP_SHARED = 1;
  private static final int REMOVE_PAGES = 9;
  private static final int OMIT_FROM_CORE = 16;
  private static final int INCLUDE_IN_CORE = 17;
  private static final int PAGE_SIZE = 30;
  private static final int PHYSICAL_PAGES = 85;

  /** So the heaps of 512 processes fit one address space. */
  private static final long MOST_BYTES = 128L << 30;

  /** Null where such a file is impossible, or could harm the program. */
  static @Nullable HeapFile create() {
    if (!CFunctions.areAllowed() || !isUnlimited() || !CFunctions.has("memfd_create")) {
      return null;
    }
    long token = ThreadLocalRandom.current().nextLong();
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(nameOf(token)).address();
      int descriptor = (int) CFunctions.call("memfd_create", name, CLOSE_ON_EXEC);
      long bytes = Math.min(CFunctions.call("sysconf", PHYSICAL_PAGES) * pageBytes(), MOST_BYTES);
      return descriptor < 0
          ? null
          : new HeapFile(ProcessHandle.current().pid(), descriptor, token, bytes);
    }
  }

  /** The mapping would use up a limit, and a strict kernel would answer a store with SIGBUS. */
  private static boolean isUnlimited() {
    try {
      Path overcommit = Path.of("/proc/sys/vm/overcommit_memory");
      return ProcessLimits.fileBytes() == ProcessLimits.NONE
          && ProcessLimits.addressSpaceBytes() == ProcessLimits.NONE
          && !Files.readAllLines(overcommit).contains("2");
    } catch (IOException e) {
      return false;
    }
  }

  private static String nameOf(long token) {
    return "hawser-heap-" + Long.toHexString(token);
  }

  static long pageBytes() {
    return CFunctions.call("sysconf", PAGE_SIZE);
  }

  /** Maps it for the rest of this process's life. Null if it is gone, or out of reach. */
  @SuppressWarnings("restricted") // That is asked first.
  public @Nullable MemorySegment map() {
    if (!CFunctions.areAllowed()) {
      return null;
    }
    String path = "/proc/" + pid + "/fd/" + descriptor;
    if (!isAt(path)) {
      return null;
    }
    try (Arena arena = Arena.ofConfined()) {
      int opened =
          (int) CFunctions.call("open", arena.allocateFrom(path).address(), OPEN_READ_WRITE);
      if (opened < 0) {
        return null;
      }
      long address =
          isAt("/proc/self/fd/" + opened)
              ? CFunctions.call("mmap", 0, mappedBytes, READ_AND_WRITE, MAP_SHARED, opened, 0)
              : -1;
      CFunctions.call("close", opened);
      if (address == -1) {
        return null;
      }
      // A core dump would otherwise be as large as the host's memory, once for each heap.
      CFunctions.call("madvise", address, mappedBytes, OMIT_FROM_CORE);
      return MemorySegment.ofAddress(address).reinterpret(mappedBytes);
    }
  }

  private boolean isAt(String link) {
    try {
      return Files.readSymbolicLink(Path.of(link)).toString().contains(nameOf(token));
    } catch (IOException e) {
      return false;
    }
  }

  /** Only its owner, who has mapped it at {@code address}. Returns whether it worked. */
  boolean lengthen(long address, long bytes) {
    CFunctions.call("madvise", address, Math.min(bytes, mappedBytes), INCLUDE_IN_CORE);
    return (int) CFunctions.call("ftruncate", descriptor, bytes) == 0;
  }

  /** Gives whole pages back to the system, after which they read as zeros. */
  static boolean discard(MemorySegment pages) {
    return (int) CFunctions.call("madvise", pages.address(), pages.byteSize(), REMOVE_PAGES) == 0;
  }
}
