package org.hawser.internal.runtime.stdio;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one stream, in whole lines, of the same stream of a rank's replicas. Each replica's is
 * {@link TwinMerge merged} with what its juniors have made of theirs.
 */
final class RankOutput {
  /** How long a line without its end is kept back. */
  static final long PROMPT_DELAY_NANOS = 200_000_000;

  /** Where the stream of one process comes in. */
  static final class Source {
    private Outlet outlet;

    private Source(Outlet outlet) {
      this.outlet = outlet;
    }
  }

  private final LineSink.Writer writer;
  private final @Nullable RepeatFilter repeats;
  private final Path spoolDirectory;
  private final List<Source> firstSources = new ArrayList<>();
  private final List<TwinMerge> merges = new ArrayList<>();

  /** It is forwarded anyway from {@code LONG_PIECE_BYTES} on. */
  private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();

  private long unfinishedSinceNanos;
  private boolean hasEnded;
  private volatile long shown;

  RankOutput(
      int replicaCount,
      LineSink.Writer writer,
      Path spoolDirectory,
      @Nullable RepeatFilter repeats) {
    this.writer = writer;
    this.spoolDirectory = spoolDirectory;
    this.repeats = repeats;
    shown = repeats == null ? 0 : repeats.position();
    firstSources.add(new Source(new Lines()));
    while (firstSources.size() < replicaCount) {
      firstSources.add(fork(firstSources.getLast()));
    }
  }

  /** That of a replica that has been there from the start. */
  Source sourceOf(int replica) {
    return firstSources.get(replica);
  }

  /** Adds a twin whose stream begins where that of {@code senior} now is. */
  synchronized Source fork(Source senior) {
    for (TwinMerge idle = TwinMerge.idleOf(senior.outlet);
        idle != null;
        idle = TwinMerge.idleOf(senior.outlet)) {
      merges.remove(idle);
      senior.outlet = idle.next();
    }
    TwinMerge merge = new TwinMerge(senior.outlet, spoolDirectory);
    merges.add(merge);
    senior.outlet = merge.lower();
    return new Source(merge.higher());
  }

  /** Takes the next bytes of a process, from a buffer with an array. */
  synchronized void accept(Source source, ByteBuffer bytes)
      throws IOException, InterruptedException {
    if (!hasEnded) {
      source.outlet.accept(bytes);
    }
  }

  /** No more bytes of that process count. */
  synchronized void end(Source source, OutputEnd end) throws IOException, InterruptedException {
    source.outlet.end(end);
  }

  /** How far the rank's stream will have come once all that this process has printed is shown. */
  synchronized long positionOf(Source source) {
    return repeats == null
        ? 0
        : repeats.position() + unfinished.size() + TwinMerge.heldOnTheWayFrom(source.outlet);
  }

  /** It does not wait for a reader. */
  boolean hasShown(long position) {
    return shown >= position;
  }

  void onCheckpoint(long position) {
    requireNonNull(repeats).onCheckpoint(position);
  }

  /** Forwards what has waited long enough: lines on which twins differ, or a prompt. */
  synchronized void onTime(long nowNanos) throws IOException, InterruptedException {
    boolean isDisputed = false;
    for (int i = merges.size() - 1; i >= 0; i--) {
      merges.get(i).onTime(nowNanos);
      isDisputed |= merges.get(i).isDisputed();
    }
    if (!isDisputed && nowNanos - unfinishedSinceNanos >= PROMPT_DELAY_NANOS) {
      forwardUnfinished();
    }
  }

  private void forwardUnfinished() throws InterruptedException {
    if (unfinished.size() > 0) {
      byte[] bytes = unfinished.toByteArray();
      unfinished.reset();
      int old = repeats == null ? 0 : repeats.pass(bytes);
      writer.write(bytes, old, bytes.length - old);
      shown = repeats == null ? 0 : repeats.position();
    }
  }

  private final class Lines implements Outlet {
    @Override
    public void accept(ByteBuffer bytes) throws InterruptedException {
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

    @Override
    public void end(OutputEnd how) throws InterruptedException {
      if (!hasEnded) {
        hasEnded = true;
        forwardUnfinished();
        writer.close();
      }
    }
  }
}
