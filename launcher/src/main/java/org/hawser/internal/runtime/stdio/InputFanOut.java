package org.hawser.internal.runtime.stdio;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gives every twin the same input. The twin that is furthest sets the pace of reading, and the
 * others' shares wait in spools, so a stopped twin holds nobody up.
 *
 * <p>Input that has broken off never ends while the job runs, or the program would take it as
 * whole.
 */
final class InputFanOut {
  private static final int CHUNK_BYTES = 32 << 10;

  /** More than can be between a share and its process: in a pipe, an agent and their buffers. */
  private static final int RECENT_BYTES = 2 << 20;

  /** What a twin has been given last, and may not have read. */
  private static final class Recent {
    final Deque<byte[]> chunks = new ArrayDeque<>();
    long bytes;

    /** The offset in the input of what comes next. */
    long end;

    Recent(long end) {
      this.end = end;
    }

    void add(byte[] chunk) {
      chunks.add(chunk);
      bytes += chunk.length;
      end += chunk.length;
      while (bytes - chunks.getFirst().length >= RECENT_BYTES) {
        bytes -= chunks.removeFirst().length;
      }
    }
  }

  private final InputStream source;
  private final Consumer<String> onFailure;

  private final Path spoolDirectory;

  /** Without an entry for a twin that takes no more. */
  private final Map<Integer, Spool> shares = new HashMap<>();

  private final Map<Integer, Recent> recent = new HashMap<>();
  private int twins;

  private boolean reading;
  private boolean ended;
  private boolean isBroken;
  private boolean isClosed;

  /** The {@code source} begins at that offset of the job's input. */
  InputFanOut(
      InputStream source, long start, int twins, Path spoolDirectory, Consumer<String> onFailure) {
    this.source = source;
    this.onFailure = onFailure;
    this.spoolDirectory = spoolDirectory;
    this.twins = twins;
    for (int twin = 0; twin < twins; twin++) {
      shares.put(twin, new Spool(spoolDirectory));
      recent.put(twin, new Recent(start));
    }
  }

  /**
   * Adds a twin that gets all that {@code original} may not have read yet, and returns its number.
   */
  synchronized int fork(int original) throws IOException {
    Recent given = requireNonNull(recent.get(original));
    Spool copy = new Spool(spoolDirectory);
    for (byte[] chunk : given.chunks) {
      copy.append(ByteBuffer.wrap(chunk));
    }
    Spool waiting = shares.get(original);
    if (waiting != null) {
      Spool same = new Spool(spoolDirectory);
      for (ByteBuffer head = waiting.head(); head.hasRemaining(); head = waiting.head()) {
        copy.append(head.duplicate());
        same.append(head);
      }
      shares.put(original, same);
    }
    shares.put(twins, copy);
    recent.put(twins, new Recent(given.end - given.bytes));
    return twins++;
  }

  /** Before a twin from {@link #fork} is fed: its original had read up to that offset. */
  synchronized void skipTo(int twin, long offset) throws IOException {
    Recent given = requireNonNull(recent.get(twin));
    Spool share = requireNonNull(shares.get(twin));
    for (ByteBuffer head = share.head();
        given.end < offset && head.hasRemaining();
        head = share.head()) {
      int length = (int) Math.min(head.remaining(), offset - given.end);
      head.position(head.position() + length);
      given.end += length;
    }
  }

  /** It will not be copied. */
  synchronized void forget(int twin) throws IOException {
    drop(twin);
    recent.remove(twin);
    notifyAll();
  }

  /** Copies the input to {@code pipe} until either ends. Each twin needs a thread for this. */
  void feed(int twin, OutputStream pipe) throws IOException, InterruptedException {
    byte[] chunk = new byte[CHUNK_BYTES];
    try {
      for (int length = take(twin, chunk); length >= 0; length = take(twin, chunk)) {
        if (length == 0) {
          share(chunk, read(chunk));
        } else if (!write(pipe, chunk, length)) {
          return;
        }
      }
    } catch (IOException e) {
      breakOff(String.valueOf(e.getMessage()));
    } catch (RuntimeException | OutOfMemoryError e) {
      breakOff("cannot copy the job's input: " + e);
    } finally {
      drop(twin);
      try {
        pipe.close();
      } catch (IOException e) {
        // The process has gone without reading it all, which is its right.
      }
    }
  }

  private synchronized void breakOff(String reason) throws InterruptedException {
    if (!isClosed && !isBroken) {
      onFailure.accept(reason);
    }
    isBroken = true;
    while (!isClosed) {
      wait();
    }
  }

  /** The job's processes have gone. */
  synchronized void close() {
    isClosed = true;
    notifyAll();
  }

  private static boolean write(OutputStream pipe, byte[] chunk, int length) {
    try {
      pipe.write(chunk, 0, length);
      pipe.flush();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns a length, -1 at the end, or 0 when it is the caller's turn to read for everyone. */
  private synchronized int take(int twin, byte[] chunk) throws IOException, InterruptedException {
    for (Spool share = shares.get(twin); share != null && !isClosed; share = shares.get(twin)) {
      if (isBroken) {
        wait();
        continue;
      }
      ByteBuffer head = share.head();
      if (head.hasRemaining()) {
        int length = Math.min(head.remaining(), chunk.length);
        head.get(chunk, 0, length);
        if (twins > 1) {
          requireNonNull(recent.get(twin)).add(Arrays.copyOf(chunk, length));
        }
        return length;
      } else if (ended) {
        break;
      } else if (!reading) {
        reading = true;
        return 0;
      }
      wait();
    }
    return -1;
  }

  private int read(byte[] chunk) throws IOException {
    try {
      return source.read(chunk);
    } catch (IOException e) {
      throw new IOException("cannot read standard input: " + e.getMessage(), e);
    }
  }

  /** If it fails, nobody reads on behind the gap. */
  private synchronized void share(byte[] chunk, int length) throws IOException {
    ended = length < 0;
    for (Spool share : shares.values()) {
      if (!ended) {
        share.append(ByteBuffer.wrap(chunk, 0, length));
      }
    }
    reading = false;
    notifyAll();
  }

  private synchronized void drop(int twin) throws IOException {
    Spool share = shares.remove(twin);
    if (share != null) {
      share.clear();
    }
  }
}
