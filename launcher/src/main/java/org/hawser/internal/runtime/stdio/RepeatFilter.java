package org.hawser.internal.runtime.stdio;

import java.util.Arrays;

/**
 * Leaves out what a rank prints again after its job has gone back to a checkpoint, for as long as
 * it is the same. Positions count the stream's bytes as if the job had never gone back.
 * Thread-safe.
 */
final class RepeatFilter {
  private final int maxBytes;

  /** The latest bytes that were shown, from {@link #start} on. */
  private byte[] kept = {};

  private int length;
  private long start;
  private long position;
  private long checkpoint;

  RepeatFilter(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized long position() {
    return position;
  }

  synchronized void onCheckpoint(long at) {
    checkpoint = at;
  }

  /** If more has been shown since the checkpoint than was kept, all is shown again. */
  synchronized void rewind() {
    position = checkpoint;
    if (position < start || position > start + length) {
      start = position;
      length = 0;
    }
  }

  /**
   * Takes the next piece, which begins a line unless the last left one open. Returns how much of it
   * is old.
   */
  synchronized int pass(byte[] piece) {
    int at = (int) (position - start);
    int common = Math.min(length - at, piece.length);
    int old = Arrays.mismatch(kept, at, at + common, piece, 0, common);
    boolean differs = old >= 0;
    old = differs ? old : common;
    while (differs && old > 0 && piece[old - 1] != '\n') {
      old--;
    }
    position += piece.length;
    if (old < piece.length) {
      length = at + old;
      keep(piece, old);
    }
    return old;
  }

  private void keep(byte[] piece, int from) {
    int more = piece.length - from;
    if (kept.length < length + more) {
      kept = Arrays.copyOf(kept, Math.max(length + more, Math.min(2 * kept.length, maxBytes)));
    }
    System.arraycopy(piece, from, kept, length, more);
    length += more;
    if (length > maxBytes) {
      int dropped = length - maxBytes / 2;
      kept = Arrays.copyOfRange(kept, dropped, dropped + maxBytes);
      length -= dropped;
      start += dropped;
    }
  }
}
