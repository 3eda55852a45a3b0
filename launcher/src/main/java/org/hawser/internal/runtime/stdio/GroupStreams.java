package org.hawser.internal.runtime.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.hawser.internal.runtime.Seconds;
import org.hawser.internal.runtime.spec.StreamSpec;
import org.jspecify.annotations.Nullable;

/** What a group keeps of its standard streams, and of the launcher's words. Thread-safe. */
public final class GroupStreams {
  /** A process's streams. */
  public enum Stream {
    INPUT,
    OUTPUT,
    ERROR
  }

  /** Of a longer report, the oldest lines go. */
  static final int MAX_REPORT_CHARS = 1 << 20;

  /** Those of the rank that has spawned the group, which take all its output. */
  final @Nullable RankSinks parent;

  private final StreamSpec options;
  private final Path directory;
  private final Map<Integer, Map<Stream, Capture>> capturesByRank = new HashMap<>();
  private final Set<String> used = new HashSet<>();
  private final BitSet endedRanks = new BitSet();
  private final StringBuilder report = new StringBuilder();
  private boolean hasEnded;
  private boolean isDiscarded;

  /** What is too long for memory goes to {@code directory}. */
  public GroupStreams(StreamSpec options, Path directory, @Nullable RankSinks parent) {
    this.parent = parent;
    this.options = options;
    this.directory = directory;
  }

  public StreamSpec options() {
    return options;
  }

  synchronized Capture capture(int rank, Stream stream) {
    Capture capture =
        capturesByRank
            .computeIfAbsent(rank, _ -> new HashMap<>())
            .computeIfAbsent(stream, _ -> new Capture(directory));
    if (isDiscarded) {
      capture.discard();
    } else if (hasEnded || endedRanks.get(rank)) {
      capture.close();
    }
    return capture;
  }

  /** A process that is restarted must not erase what it wrote before. */
  synchronized boolean isFirstUse(int rank, Stream stream) {
    return used.add(stream.name().concat(Integer.toString(rank)));
  }

  public InputStream reader(int rank, Stream stream) {
    return capture(rank, stream).reader();
  }

  /** Closing it ends the rank's input. */
  public OutputStream input(int rank) {
    Capture capture = capture(rank, Stream.INPUT);
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!capture.isOpen()) {
          throw new IOException("the input of rank " + rank + " is closed");
        }
        capture.write(ByteBuffer.wrap(bytes, offset, length));
      }

      @Override
      public void close() {
        capture.close();
      }
    };
  }

  /** The rank will never run again. */
  public synchronized void end(int rank) {
    endedRanks.set(rank);
    capturesByRank.getOrDefault(rank, Map.of()).values().forEach(Capture::close);
  }

  public synchronized void endAll() {
    hasEnded = true;
    capturesByRank.values().forEach(captures -> captures.values().forEach(Capture::close));
  }

  public synchronized void discard() {
    isDiscarded = true;
    capturesByRank.values().forEach(captures -> captures.values().forEach(Capture::discard));
  }

  /** Says something outside any job, which may wait for the reader of standard error. */
  public void notice(String text) {
    record(text);
    if (options.inherited()) {
      Console.complain(lineOf(text));
    } else if (parent != null) {
      parent.notice(text);
    }
  }

  /** Says at that interval that a {@code task} goes on, to somebody who is watching. */
  public Future<?> showProgress(String task, Duration interval) {
    FutureTask<Void> showing =
        new FutureTask<>(() -> {
          for (long n = 1; options.inherited() && Console.errorIsTerminal(); n++) {
            Thread.sleep(interval);
            Console.complain(
                lineOf(task + ", for " + Seconds.of(interval.multipliedBy(n)) + " now"));
          }
          return null;
        });
    Thread.ofPlatform().daemon().name("progress").start(showing);
    return showing;
  }

  synchronized void record(String text) {
    report.append(report.isEmpty() ? "" : "\n").append(text.stripTrailing());
    if (report.length() > MAX_REPORT_CHARS) {
      report.delete(0, report.indexOf("\n", report.length() - MAX_REPORT_CHARS / 2) + 1);
    }
  }

  static byte[] lineOf(String text) {
    return ("hawser: " + text.stripTrailing() + "\n").getBytes(UTF_8);
  }

  public synchronized String report() {
    return report.toString();
  }
}
