package org.hawser.internal.runtime.stdio;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Carries one stream of one process to its rank's output, on a thread of its own. */
final class OutputPump {
  private static final int CHUNK_BYTES = 32 << 10;
  private static final long NOT_READING = Long.MIN_VALUE;

  private final InputStream pipe;
  final RankOutput output;
  final RankOutput.Source source;
  private final byte[] markText;

  /** One for each image that has been ordered, and whose mark has yet to come. */
  private final Queue<OutputMark> marks = new ConcurrentLinkedQueue<>();

  /** How much of the mark the last chunk has ended with. Its first byte is nowhere else in it. */
  private int matched;

  private boolean isMuted;
  private final CompletableFuture<OutputEnd> end;
  private volatile boolean isCutOff;
  private volatile long readingSinceNanos = NOT_READING;

  OutputPump(
      InputStream pipe,
      RankOutput output,
      RankOutput.Source source,
      byte[] markText,
      CompletableFuture<OutputEnd> end) {
    this.pipe = pipe;
    this.output = output;
    this.source = source;
    this.markText = markText;
    this.end = end;
  }

  /** Returns when the pipe is empty for good and the process's fate is known. */
  void run() throws IOException, InterruptedException {
    byte[] chunk = new byte[CHUNK_BYTES];
    try (pipe) {
      for (int length = read(chunk); length >= 0; length = read(chunk)) {
        take(chunk, length);
      }
      pass(markText.clone(), 0, matched);
    } catch (CutOffException e) {
      isCutOff = true;
    } finally {
      finish();
    }
  }

  void expect(OutputMark mark) {
    marks.add(mark);
  }

  /** It has not been written. */
  void forget(OutputMark mark) {
    marks.remove(mark);
  }

  private void take(byte[] chunk, int length) throws IOException, InterruptedException {
    int from = 0;
    for (int at = 0; at < length && (matched > 0 || !marks.isEmpty()); at++) {
      if (matched > 0 && chunk[at] != markText[matched]) {
        pass(markText.clone(), 0, matched);
        matched = 0;
      }
      if (chunk[at] == markText[matched]) {
        pass(chunk, from, at);
        from = at + 1;
        matched = (matched + 1) % markText.length;
        OutputMark mark = matched == 0 ? marks.poll() : null;
        isMuted |= mark != null && !mark.reach();
      }
    }
    pass(chunk, from, length);
  }

  private void pass(byte[] bytes, int from, int to) throws IOException, InterruptedException {
    if (from < to && !isMuted) {
      output.accept(source, ByteBuffer.wrap(bytes, from, to - from));
    }
  }

  private int read(byte[] chunk) throws IOException {
    readingSinceNanos = System.nanoTime();
    try {
      return pipe.read(chunk);
    } finally {
      readingSinceNanos = NOT_READING;
    }
  }

  /** Whether it has waited for the pipe since before {@code nanos}, and still does. */
  boolean isIdleSince(long nanos) {
    long since = readingSinceNanos;
    return since != NOT_READING && since - nanos < 0;
  }

  void finish() throws IOException, InterruptedException {
    OutputEnd how = end.join();
    output.end(source, isCutOff && how == OutputEnd.COMPLETE ? OutputEnd.PARTIAL : how);
  }
}
