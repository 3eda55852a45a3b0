package org.hawser.internal.runtime.stdio;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.hawser.internal.runtime.checkpoint.Checkpoint;
import org.hawser.internal.runtime.checkpoint.CheckpointFolder;
import org.jspecify.annotations.Nullable;

/** What the standard streams of a job with checkpoints keep from one of its runs to the next. */
public final class ResumableStreams implements Closeable {
  private static final int MAX_REPEAT_BYTES = 64 << 20;

  private final CheckpointFolder folder;
  private final List<RepeatFilter> filters = new ArrayList<>();
  private @Nullable KeptInput input;

  public ResumableStreams(CheckpointFolder folder, int ranks) {
    this.folder = folder;
    while (filters.size() < 2 * ranks) {
      filters.add(new RepeatFilter(Math.clamp(MAX_REPEAT_BYTES / 2 / ranks, 1 << 10, 4 << 20)));
    }
  }

  /** Whether the job has printed before, perhaps under another launcher. */
  boolean isResumed() {
    return folder.latest().number() > 0;
  }

  long inputStart() {
    return folder.latest().input().usedBytes();
  }

  /** {@code source} counts only the first time. */
  synchronized InputStream input(InputStream source) throws IOException {
    if (input == null) {
      input = new KeptInput(source, folder.input(), folder.latest().input());
    }
    return input.from(inputStart());
  }

  public Checkpoint.InputState syncInput(long usedBytes) throws IOException {
    return requireNonNull(input).sync(usedBytes);
  }

  /** For a run that begins. */
  RepeatFilter rewound(int rank, GroupStreams.Stream stream) {
    RepeatFilter filter = filters.get(2 * rank + (stream == GroupStreams.Stream.OUTPUT ? 0 : 1));
    filter.rewind();
    return filter;
  }

  @Override
  public synchronized void close() throws IOException {
    if (input != null) {
      input.close();
    }
  }
}
