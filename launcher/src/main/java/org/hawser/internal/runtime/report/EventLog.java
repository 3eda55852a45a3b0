package org.hawser.internal.runtime.report;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.hawser.internal.job.JobShape;

/**
 * {@code --events}: one line of JSON for each event, as it happens. A thread of its own writes, so
 * that a pipe which nobody reads cannot hold up the job.
 */
public final class EventLog {
  private static final int FORMAT = 1;
  private static final int MAX_UNWRITTEN = 1 << 16;
  private static final String END = "";
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Path file;
  private final JobShape shape;

  private final Consumer<String> notices;
  private final Thread writer;

  /**
   * Beyond three for each process and {@link #MAX_UNWRITTEN}, events that nobody reads are dropped.
   */
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  public EventLog(Path file, JobShape shape, Consumer<String> notices) {
    this.file = file;
    this.shape = shape;

    this.notices = notices;
    this.writer = Thread.ofPlatform().daemon().name("events").start(this::writeAll);
  }

  public void add(JobEvent event, IntFunction<String> hostOfProcess) {
    if (event.kind() == JobEvent.Kind.COPY_START
        || lines.size() >= MAX_UNWRITTEN + 3 * shape.processLimit()) {
      return;
    }
    StringBuilder line = new StringBuilder("{\"time\":\"" + Instant.now() + "\",\"event\":");
    line.append(Json.quote(event.kind().name().toLowerCase(Locale.ROOT).replace('_', '-')));
    if (event.kind() == JobEvent.Kind.JOB_START) {
      line.append(",\"format\":" + FORMAT + ",\"ranks\":" + shape.ranks());
      line.append(",\"processes\":" + shape.processes().length);
    } else if (event.process() != JobEvent.WHOLE_JOB) {
      line.append(",\"rank\":" + shape.rankOf(event.process()));
      line.append(",\"replica\":" + shape.replicaOf(event.process()));
      line.append(",\"host\":" + Json.quote(hostOfProcess.apply(event.process())));
    }
    if (event.number() != null) {
      line.append(event.process() == JobEvent.WHOLE_JOB ? ",\"checkpoint\":" : ",\"pid\":")
          .append(event.number());
    }
    if (event.exitCode() != null) {
      line.append(",\"exitCode\":" + event.exitCode());
    }
    if (!event.cause().isEmpty()) {
      line.append(",\"cause\":" + Json.quote(event.cause()));
    }
    lines.add(line + "}\n");
  }

  public void finish() throws InterruptedException {
    lines.add(END);
    if (!writer.join(PATIENCE)) {
      notices.accept("nobody reads " + file + ", so its last events are lost");
    }
  }

  private void writeAll() {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (String line = lines.take(); !line.equals(END); line = lines.take()) {
        out.write(line);
        out.flush();
      }
    } catch (IOException | InterruptedException e) {
      notices.accept("cannot write events to " + file + ": " + e.getMessage());
    }
  }
}
