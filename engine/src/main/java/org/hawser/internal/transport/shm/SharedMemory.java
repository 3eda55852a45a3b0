package org.hawser.internal.transport.shm;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;

/** Zeroed memory that the processes of a job on one host all see. */
public interface SharedMemory {
  MemorySegment segment();

  /**
   * Writes zeros to a range and so gives its pages storage. Touching a page that has none would
   * kill the process when the file system is full.
   */
  void reserve(long offset, int bytes) throws IOException;

  /** Unmaps it. */
  default void release() throws IOException {}

  /** Maps a sparse file. To release it closes the {@code arena}. */
  static SharedMemory ofFile(String path, long bytes, Arena arena) throws IOException {
    // Unlike a channel, this is not closed when the program interrupts a thread that uses it.
    RandomAccessFile file = new RandomAccessFile(path, "rw");
    MemorySegment segment = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
    return new SharedMemory() {
      private static final int LARGEST_WRITE_BYTES = 64 << 10;

      @Override
      public MemorySegment segment() {
        return segment;
      }

      @Override
      public void release() throws IOException {
        arena.close();
        file.close();
      }

      @Override
      public synchronized void reserve(long offset, int length) throws IOException {
        byte[] zeros = new byte[Math.min(length, LARGEST_WRITE_BYTES)];
        file.seek(offset);
        for (int left = length; left > 0; left -= zeros.length) {
          file.write(zeros, 0, Math.min(left, zeros.length));
        }
      }
    };
  }

  /** Memory for a job whose ranks are all in this JVM. */
  static SharedMemory inProcess(long bytes) {
    MemorySegment segment = Arena.ofAuto().allocate(bytes, RingGeometry.LINE_BYTES);
    return new SharedMemory() {
      @Override
      public MemorySegment segment() {
        return segment;
      }

      @Override
      public void reserve(long offset, int length) {
        // Allocation has given it all storage.
      }
    };
  }
}
