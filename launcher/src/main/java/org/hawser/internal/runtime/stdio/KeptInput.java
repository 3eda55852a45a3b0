package org.hawser.internal.runtime.stdio;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hawser.internal.runtime.checkpoint.Checkpoint.InputState;

/**
 * A job's standard input, with a copy in a file, so that a run that goes on from a checkpoint can
 * read on from there. Thread-safe.
 */
public final class KeptInput implements Closeable {
  private static final int CHUNK_BYTES = 32 << 10;

  private final RandomAccessFile file;
  private final InputState atStart;

  /** Held while the source is read, which may take for ever. */
  private final Object reading = new Object();

  private InputStream source;
  private boolean hasPassedKept;
  private volatile boolean isWaiting;
  private volatile boolean hasEnded;
  private volatile long keptBytes;

  /** {@code atStart} says what an earlier launcher has left in the file. */
  public KeptInput(InputStream source, Path path, InputState atStart) throws IOException {
    this.source = source;
    this.atStart = atStart;
    file = new RandomAccessFile(path.toFile(), "rw");
    keptBytes = atStart.keptBytes();
    hasEnded = atStart.hasEnded();
    if (file.length() < keptBytes) {
      file.close();
      throw new IOException(path + " is damaged");
    }
  }

  /** For a checkpoint, at which the program has read that much. */
  public synchronized InputState sync(long usedBytes) throws IOException {
    boolean wasEnded = hasEnded;
    InputState state =
        new InputState(
            usedBytes,
            keptBytes,
            wasEnded,
            !wasEnded && (!isWaiting || (!hasPassedKept && atStart.hasMore())));
    file.getFD().sync();
    return state;
  }

  InputStream from(long start) {
    return Channels.newInputStream(
        new ReadableByteChannel() {
          private long position = start;

          @Override
          public int read(ByteBuffer into) throws IOException {
            while (position >= keptBytes) {
              if (!keepMore(position)) {
                return -1;
              }
            }
            byte[] bytes = readKept(position, into.remaining());
            into.put(bytes);
            position += bytes.length;
            return bytes.length;
          }

          @Override
          public boolean isOpen() {
            return true;
          }

          @Override
          public void close() {}
        });
  }

  private synchronized byte[] readKept(long position, int most) throws IOException {
    byte[] bytes = new byte[(int) Math.min(most, keptBytes - position)];
    file.seek(position);
    file.readFully(bytes);
    return bytes;
  }

  /** Returns false if nothing will ever follow that position. */
  private boolean keepMore(long position) throws IOException {
    synchronized (reading) {
      if (position >= keptBytes && !hasEnded) {
        isWaiting = true;
        try {
          passKept();
          byte[] chunk = new byte[CHUNK_BYTES];
          append(chunk, source.read(chunk));
        } finally {
          isWaiting = false;
        }
      }
      return position < keptBytes || !hasEnded;
    }
  }

  private synchronized void append(byte[] chunk, int length) throws IOException {
    hasEnded = length < 0;
    if (length > 0) {
      file.seek(keptBytes);
      file.write(chunk, 0, length);
      keptBytes = file.getFilePointer();
    }
  }

  /** The same input again is skipped as far as it was kept. Another continues what was typed. */
  private void passKept() throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    for (long same = 0; !hasPassedKept && same < keptBytes; ) {
      int length = source.read(chunk, 0, (int) Math.min(chunk.length, keptBytes - same));
      byte[] got = Arrays.copyOf(chunk, Math.max(0, length));
      if (length >= 0 && Arrays.equals(got, readKept(same, length))) {
        same += length;
      } else if (atStart.hasMore() || same > CHUNK_BYTES) {
        throw new IOException(
            "the job had not read all of it at its checkpoint, so give it the same again");
      } else {
        List<InputStream> parts =
            List.of(
                new ByteArrayInputStream(readKept(0, (int) same)),
                new ByteArrayInputStream(got),
                source);
        source = new SequenceInputStream(Collections.enumeration(parts));
        break;
      }
    }
    hasPassedKept = true;
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }
}
