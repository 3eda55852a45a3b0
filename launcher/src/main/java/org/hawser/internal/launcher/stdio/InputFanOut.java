package org.hawser.internal.launcher.stdio;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Gives every twin the same input. The twin that is furthest sets the pace of reading, and the
 * others' shares wait in spools, so a stopped twin holds nobody up.
 */
final class InputFanOut {
  private static final int CHUNK_BYTES = 32 << 10;
  private static final long BACKGROUND_RETRY_MILLIS = 200;

  private final InputStream source;
  private final boolean isTerminal;

  /** Null for a twin that takes no more. */
  private final @Nullable Spool[] shares;

  private boolean reading;
  private boolean ended;

  InputFanOut(InputStream source, boolean isTerminal, int twins, Path spoolDirectory) {
    this.source = source;
    this.isTerminal = isTerminal;
    shares = new Spool[twins];
    for (int twin = 0; twin < twins; twin++) {
      shares[twin] = new Spool(spoolDirectory);
    }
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
    } finally {
      drop(twin);
      try {
        pipe.close();
      } catch (IOException e) {
        // The process has gone without reading it all, which is its right.
      }
    }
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
    for (Spool share = shares[twin]; share != null; share = shares[twin]) {
      ByteBuffer head = share.head();
      if (head.hasRemaining()) {
        int length = Math.min(head.remaining(), chunk.length);
        head.get(chunk, 0, length);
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

  private int read(byte[] chunk) throws InterruptedException {
    while (true) {
      try {
        return source.read(chunk);
      } catch (IOException e) {
        if (!isTerminal) {
          return -1; // Such as the unreadable descriptor that nohup leaves.
        }
        Thread.sleep(BACKGROUND_RETRY_MILLIS); // Until the job is in the foreground again.
      }
    }
  }

  private synchronized void share(byte[] chunk, int length) throws IOException {
    reading = false;
    ended = length < 0;
    notifyAll();
    for (Spool share : shares) {
      if (share != null && !ended) {
        share.append(ByteBuffer.wrap(chunk, 0, length));
      }
    }
  }

  private synchronized void drop(int twin) throws IOException {
    Spool share = shares[twin];
    shares[twin] = null;
    if (share != null) {
      share.clear();
    }
  }
}
