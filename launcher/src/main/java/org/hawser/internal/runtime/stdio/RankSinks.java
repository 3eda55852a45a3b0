package org.hawser.internal.runtime.stdio;

import org.hawser.internal.runtime.stdio.GroupStreams.Stream;

/** Where the output of a rank goes, and with it that of the jobs that it spawns. */
public final class RankSinks {
  final String tag;
  private final LineSink output;
  private final LineSink error;

  RankSinks(LineSink output, LineSink error, String tag) {
    this.output = output;
    this.error = error;
    this.tag = tag;
  }

  LineSink of(Stream stream) {
    return stream == Stream.OUTPUT ? output : error;
  }

  /** Writes the launcher's own words to standard error, and may wait for its reader. */
  public void notice(String text) {
    byte[] line = GroupStreams.lineOf(text);
    try {
      error.writer(tag).write(line, 0, line.length);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
