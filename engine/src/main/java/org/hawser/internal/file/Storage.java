package org.hawser.internal.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one file, which is opened at the first use: a follower may become leader at any
 * point. An interrupt would close a {@code FileChannel}, so this uses an asynchronous channel whose
 * executor is the calling thread.
 */
final class Storage {
  private static final long FIRST_LOCK_PAUSE_NANOS = 20_000;
  private static final long LONGEST_LOCK_PAUSE_NANOS = 2_000_000;
  private static final int PREALLOCATION_PIECE_BYTES = 1 << 20;

  /** Types of file system that no other host can share. */
  private static final List<String> LOCAL_TYPES =
      List.of("ext4", "xfs", "btrfs", "zfs", "tmpfs", "overlay", "apfs");

  private final Path path;
  private final AccessMode mode;
  private final boolean createsFile;
  private final boolean hasTwins;
  private @Nullable AsynchronousFileChannel channel;
  private volatile boolean isReadable = true;

  /** A lock on a range of bytes, or none if the file system has no locks. */
  record Hold(@Nullable FileLock lock, @Nullable IOException refusal) implements AutoCloseable {
    static final Hold NONE = new Hold(null, null);

    /** For a caller that cannot do without the lock. */
    void require() throws IOException {
      if (refusal != null) {
        throw new IOException("the file system refuses locks: " + refusal.getMessage(), refusal);
      }
    }

    @Override
    public void close() throws IOException {
      if (lock != null) {
        lock.release();
      }
    }
  }

  /** Unless it {@code createsFile}, opening fails on a file that has gone, whatever the mode. */
  Storage(Path path, AccessMode mode, boolean createsFile, boolean hasTwins) {
    this.hasTwins = hasTwins;
    this.path = path;
    this.mode = mode;
    this.createsFile = createsFile;
  }

  synchronized AsynchronousFileChannel open() throws IOException {
    if (channel == null) {
      channel = openChannel();
    }
    return channel;
  }

  private AsynchronousFileChannel openChannel() throws IOException {
    if (createsFile) {
      return openWith(READ, WRITE, CREATE);
    }
    Names.checkNotDirectory(path);
    if (mode.has(AccessMode.READ_ONLY)) {
      return openWith(READ);
    }
    try {
      // Writing across holes needs to read them, so a writer too asks for both.
      return openWith(READ, WRITE);
    } catch (AccessDeniedException e) {
      if (!mode.has(AccessMode.WRITE_ONLY)) {
        throw e;
      }
      isReadable = false;
      return openWith(WRITE);
    }
  }

  private AsynchronousFileChannel openWith(OpenOption... options) throws IOException {
    Set<OpenOption> all = new HashSet<>(List.of(options));
    // Twins take a write as done, so it must not be lost with the cache of the leader's host.
    if (hasTwins
        && !LOCAL_TYPES.contains(
            Files.getFileStore(path.toAbsolutePath().resolveSibling("")).type())) {
      all.add(StandardOpenOption.DSYNC);
    }
    return AsynchronousFileChannel.open(path, all, new CallerRuns());
  }

  /** Known once the file is open. */
  boolean isReadable() {
    return isReadable;
  }

  synchronized void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }

  long size() throws IOException {
    return open().size();
  }

  /** Fills what remains of {@code into}, and stops early only at the end of the file. */
  void read(ByteBuffer into, long offset) throws IOException {
    long start = offset - into.position();
    for (int got = 0; got >= 0 && into.hasRemaining(); ) {
      got = result(open().read(into, start + into.position()));
    }
  }

  void write(ByteBuffer from, long offset) throws IOException {
    for (long at = offset; from.hasRemaining(); ) {
      at += result(open().write(from, at));
    }
  }

  void sync() throws IOException {
    open().force(true);
  }

  void resize(long size) throws IOException {
    if (size > size()) {
      write(ByteBuffer.allocate(1), size - 1);
    } else {
      open().truncate(size);
    }
  }

  /** Gives the first {@code size} bytes storage, holes too, by writing them as they are. */
  void preallocate(long size) throws IOException {
    long first = isReadable ? 0 : size();
    for (long at = first; at < size; at += PREALLOCATION_PIECE_BYTES) {
      ByteBuffer piece = ByteBuffer.allocate((int) Math.min(PREALLOCATION_PIECE_BYTES, size - at));
      try (Hold _ = lock(at, piece.capacity(), false)) {
        if (isReadable) {
          read(piece, at);
        }
        write(piece.clear(), at);
      }
    }
  }

  /** Waits for a lock by polling, because the JDK does not let threads of one JVM wait. */
  Hold lock(long offset, long bytes, boolean shared) throws IOException {
    AsynchronousFileChannel file = open();
    boolean wasInterrupted = Thread.interrupted();
    try {
      for (long pause = FIRST_LOCK_PAUSE_NANOS;
          ;
          pause = Math.min(2 * pause, LONGEST_LOCK_PAUSE_NANOS)) {
        FileLock lock = tryLock(file, offset, bytes, shared);
        if (lock != null) {
          return new Hold(lock, null);
        }
        LockSupport.parkNanos(pause);
      }
    } catch (IOException e) {
      return new Hold(null, e);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static @Nullable FileLock tryLock(
      AsynchronousFileChannel file, long offset, long bytes, boolean shared) throws IOException {
    try {
      return file.tryLock(offset, bytes, shared);
    } catch (OverlappingFileLockException _) {
      return null;
    }
  }

  private static int result(Future<Integer> finished) throws IOException {
    if (finished.state() == Future.State.SUCCESS) {
      return finished.resultNow();
    }
    Throwable cause = finished.exceptionNow();
    throw cause instanceof IOException known ? known : new IOException(cause);
  }
}
