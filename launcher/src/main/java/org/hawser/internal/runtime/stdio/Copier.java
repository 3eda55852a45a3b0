package org.hawser.internal.runtime.stdio;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import org.hawser.internal.transport.tcp.Sockets;

/** Copies one stream on a thread of its own, and closes both ends when either ends. */
public final class Copier {
  private static final int CHUNK_BYTES = 32 << 10;

  private final InputStream source;
  private final OutputStream sink;
  private final Thread thread = Thread.ofPlatform().daemon().name("copier").unstarted(this::copy);
  private boolean isReading;
  private long readingSinceNanos;
  private boolean isAbandoned;

  private Copier(InputStream source, OutputStream sink) {
    this.source = source;
    this.sink = sink;
  }

  public static Copier start(InputStream source, OutputStream sink) {
    Copier copier = new Copier(source, sink);
    copier.thread.start();
    return copier;
  }

  private void copy() {
    byte[] chunk = new byte[CHUNK_BYTES];
    try (source;
        sink) {
      while (setReading(true)) {
        int length = source.read(chunk);
        if (!setReading(false) || length < 0) {
          return;
        }
        sink.write(chunk, 0, length);
        sink.flush();
      }
    } catch (IOException e) {
      // The reader has gone without taking it all, which is its right.
    }
  }

  private synchronized boolean setReading(boolean value) {
    isReading = value;
    readingSinceNanos = System.nanoTime();
    return !isAbandoned;
  }

  /** Says whether it has ended by then. */
  public boolean await(long deadlineNanos) throws InterruptedException {
    return thread.join(Duration.ofNanos(deadlineNanos - System.nanoTime()));
  }

  /** Ends the sink if an escaped descendant has held the source open, and idle, since the job. */
  public synchronized void abandonIfStray(long jobEndNanos) {
    long longAgoNanos = System.nanoTime() - JobStreams.STRAY_PIPE_PATIENCE.toNanos();
    if (isReading && readingSinceNanos - longAgoNanos < 0 && jobEndNanos - longAgoNanos < 0) {
      isReading = false;
      isAbandoned = true;
      Sockets.close(sink);
    }
  }
}
