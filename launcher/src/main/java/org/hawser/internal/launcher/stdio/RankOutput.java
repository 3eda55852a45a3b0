package org.hawser.internal.launcher.stdio;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Makes one stream of the same stream of a rank's replicas.
 *
 * <p>The highest live replica is the speaker, whose lines are forwarded: it acts only on decisions
 * that all its twins know, so any of them can continue what it has said. The twins' lines are held
 * until the speaker passes them. Places are line and column, not byte offsets, because twins may
 * print different text, such as a time, on the same line.
 */
final class RankOutput {
  /** How long a line without its end is kept back. */
  static final long PROMPT_DELAY_NANOS = 200_000_000;

  private static final class Place {
    long line;
    long column;

    void pass(byte b) {
      if (b == '\n') {
        line++;
        column = 0;
      } else {
        column++;
      }
    }
  }

  private static final class Replica {
    final Spool held;
    final Place heldFrom = new Place();
    @Nullable OutputEnd end;

    Replica(Path spoolDirectory) {
      held = new Spool(spoolDirectory);
    }
  }

  private final LineSink.Writer writer;
  private final Replica[] replicas;
  private final Place forwarded = new Place();

  /** The speaker's unfinished line. It is forwarded anyway from {@code LONG_PIECE_BYTES} on. */
  private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();

  private long unfinishedSinceNanos;

  /** Negative once the stream has ended. */
  private int speaker;

  RankOutput(int replicaCount, LineSink.Writer writer, Path spoolDirectory) {
    this.writer = writer;
    replicas = new Replica[replicaCount];
    for (int replica = 0; replica < replicaCount; replica++) {
      replicas[replica] = new Replica(spoolDirectory);
    }
    speaker = replicaCount - 1;
  }

  /** Takes the next bytes of {@code replica}, from a buffer with an array. */
  synchronized void accept(int replica, ByteBuffer bytes) throws IOException, InterruptedException {
    Replica source = replicas[replica];
    if (replica > speaker || source.end != null) {
      return;
    }
    if (replica == speaker) {
      speak(bytes);
      dropPassedLines();
    } else {
      if (!source.held.head().hasRemaining()) {
        skipForwarded(source, bytes);
      }
      source.held.append(bytes);
    }
  }

  /** No more bytes of {@code replica} will come. Only the first call for it counts. */
  synchronized void end(int replica, OutputEnd end) throws IOException, InterruptedException {
    if (replica > speaker || replicas[replica].end != null) {
      return;
    }
    replicas[replica].end = end;
    if (end == OutputEnd.SUPERSEDED) {
      replicas[replica].held.clear();
    }
    while (speaker >= 0 && replicas[speaker].end != null) {
      handOver();
    }
  }

  private void handOver() throws IOException, InterruptedException {
    OutputEnd end = replicas[speaker].end;
    if (end == OutputEnd.SUPERSEDED) {
      unfinished.reset();
    } else {
      forwardUnfinished();
    }
    speaker = end == OutputEnd.COMPLETE ? -1 : speaker - 1;
    if (speaker < 0) {
      writer.close();
      for (Replica replica : replicas) {
        replica.held.clear();
      }
      return;
    }
    Spool held = replicas[speaker].held;
    for (ByteBuffer bytes = held.head(); bytes.hasRemaining(); bytes = held.head()) {
      speak(bytes);
    }
    dropPassedLines();
  }

  /** Forwards an unfinished line that has waited long enough: it may be a prompt. */
  synchronized void forwardPrompt(long nowNanos) throws InterruptedException {
    if (nowNanos - unfinishedSinceNanos >= PROMPT_DELAY_NANOS) {
      forwardUnfinished();
    }
  }

  private void speak(ByteBuffer bytes) throws InterruptedException {
    skipForwarded(replicas[speaker], bytes);
    byte[] array = bytes.array();
    int start = bytes.arrayOffset() + bytes.position();
    int end = start + bytes.remaining();
    bytes.position(bytes.limit());
    int linesEnd = end;
    while (linesEnd > start && array[linesEnd - 1] != '\n') {
      linesEnd--;
    }
    if (linesEnd > start) {
      unfinished.write(array, start, linesEnd - start);
      forwardUnfinished();
    }
    if (unfinished.size() == 0) {
      unfinishedSinceNanos = System.nanoTime();
    }
    unfinished.write(array, linesEnd, end - linesEnd);
    if (unfinished.size() >= LineSink.LONG_PIECE_BYTES) {
      forwardUnfinished();
    }
  }

  private void forwardUnfinished() throws InterruptedException {
    if (unfinished.size() == 0) {
      return;
    }
    byte[] bytes = unfinished.toByteArray();
    unfinished.reset();
    if (speaker > 0) { // Only a successor needs the place.
      for (byte b : bytes) {
        forwarded.pass(b);
      }
      replicas[speaker].heldFrom.line = forwarded.line;
      replicas[speaker].heldFrom.column = forwarded.column;
    }
    writer.write(bytes, 0, bytes.length);
  }

  private void dropPassedLines() throws IOException {
    for (int twin = 0; twin < speaker; twin++) {
      Replica replica = replicas[twin];
      ByteBuffer bytes = replica.held.head();
      while (bytes.hasRemaining() && !skipForwarded(replica, bytes)) {
        bytes = replica.held.head();
      }
    }
  }

  /** Consumes what an earlier speaker has said already, and returns whether anything is left. */
  private boolean skipForwarded(Replica replica, ByteBuffer bytes) {
    Place place = replica.heldFrom;
    for (; bytes.hasRemaining(); place.pass(bytes.get())) {
      if (place.line == forwarded.line
          && (place.column >= forwarded.column || bytes.get(bytes.position()) == '\n')) {
        place.column = forwarded.column; // This twin's line may be the shorter.
        return true;
      }
    }
    return false;
  }
}
