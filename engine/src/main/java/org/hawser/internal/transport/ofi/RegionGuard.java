package org.hawser.internal.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * A lock around one endpoint's region of the shm provider, which can be tried and given up. The
 * provider has spin locks in its regions, on which a survivor would wait for ever if their holder
 * were killed. A dead holder of this one only makes the region silent.
 *
 * <p>Its file is handled through {@link Libfabric#call}, so that a replica's journal does not take
 * it for the program's.
 */
final class RegionGuard {
  private static final VarHandle WORD = JAVA_INT.varHandle();
  private static final int TRIES = 64;
  private static final String FOLDER = "/dev/shm/";
  private static final String SUFFIX = ".guard";

  // As on Linux for x86-64 and AArch64.
  private static final int O_RDWR = 2;
  private static final int O_CREAT_EXCL = 0x40 | 0x80;
  private static final int O_CLOEXEC = 0x80000;
  private static final int OWNER_ONLY = 0x180;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_SHARED = 1;

  private final Libfabric library;
  private final String region;
  private final MemorySegment word;
  private boolean isHeld;

  /** The owner of the region {@code creates} it. */
  RegionGuard(Libfabric library, String region, boolean creates) throws FabricException {
    this.library = library;
    this.region = region;
    int file = onFile("open", region + SUFFIX, O_RDWR | O_CLOEXEC | (creates ? O_CREAT_EXCL : 0));
    // A full file system must give an error now, and not a SIGBUS later.
    boolean hasRoom = file >= 0 && (int) libc("posix_fallocate", file, 0, Integer.BYTES) == 0;
    long address =
        hasRoom ? libc("mmap", 0, Integer.BYTES, PROT_READ_WRITE, MAP_SHARED, file, 0) : -1;
    if (file >= 0) {
      libc("close", file);
    }
    if (address < 0) {
      throw new FabricException("provider shm cannot share memory in " + FOLDER);
    }
    word = Pointers.segment(address, Integer.BYTES);
  }

  boolean tryEnter() {
    for (int i = 0; i < TRIES && !isHeld; i++) {
      isHeld = (int) WORD.getOpaque(word, 0L) == 0 && WORD.compareAndSet(word, 0L, 0, 1);
      if (!isHeld) {
        Thread.onSpinWait();
      }
    }
    return isHeld;
  }

  /** If it was entered. */
  void leave() {
    if (isHeld) {
      isHeld = false;
      WORD.setRelease(word, 0L, 0);
    }
  }

  /** It may not be entered again. */
  void unmap() {
    libc("munmap", word.address(), Integer.BYTES);
  }

  /** Once the region's owner has closed it, or is dead. */
  void deleteFiles() {
    onFile("unlink", region + SUFFIX, 0);
    onFile("unlink", region, 0);
  }

  private int onFile(String function, String name, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      return (int) libc(function, arena.allocateFrom(FOLDER + name).address(), flags, OWNER_ONLY);
    }
  }

  private long libc(String function, long... arguments) {
    return library.call(Libfabric.libc(function), arguments);
  }
}
